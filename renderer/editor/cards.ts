// Blocks that are stored as a link, and shown as a card.
import { Node } from '@tiptap/core';
import { playerOf, type Embed as EmbedAttributes } from '../../common/blocks/embeds';
import { captionedView } from './captioned';
import { element, textAttribute } from './dom';
import { OWN } from './markup';

/** The window loads nothing from the network, so a player is only drawn. */
function embedCard({ address, title }: EmbedAttributes): HTMLElement {
  const player = playerOf(address);
  const name = title || (player ? `${player.provider} video` : URL.parse(address)?.host) || 'Link';
  const card = element('div', element('span', name), element('small', address));
  card.dataset.card = player ? 'player' : 'link';
  return card;
}

export const Embed = Node.create({
  name: 'embed',
  group: 'block',
  content: 'caption',
  isolating: true,
  addAttributes: () => ({ address: textAttribute('address'), title: textAttribute('title') }),
  parseHTML: () => [
    { tag: `figure[data-address][${OWN}]`, priority: 60 },
    {
      tag: 'iframe[src]',
      getAttrs(frame) {
        const player = playerOf(frame.getAttribute('src') ?? '');
        return player ? { address: player.page } : false;
      },
      contentElement: () => element('div'),
    },
  ],
  renderHTML: ({ HTMLAttributes }) => ['figure', HTMLAttributes, 0],
  addNodeView: () => (props) => captionedView(embedCard(props.node.attrs as EmbedAttributes), props),
});

export const Download = Node.create({
  name: 'download',
  group: 'block',
  atom: true,
  draggable: true,
  addAttributes: () => ({
    address: textAttribute('address'),
    title: textAttribute('title'),
    details: textAttribute('details'),
  }),
  parseHTML: () => [{ tag: `div[data-card=download][${OWN}]`, priority: 60 }],
  renderHTML: ({ node, HTMLAttributes }) => [
    'div',
    { ...HTMLAttributes, 'data-card': 'download' },
    ['span', node.attrs.title as string],
    ['small', node.attrs.details as string],
  ],
});
