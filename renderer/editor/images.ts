import { Node, type NodeViewRendererProps } from '@tiptap/core';
import { captionedView } from './captioned';
import { element } from './dom';
import { OWN } from './markup';

export interface ImageAttributes {
  src: string;
  alt: string | null;
}

/** The window loads nothing from the network, so any image that it does not hold gets a stand-in. */
function picture({ src, alt }: ImageAttributes): HTMLElement {
  const frame = element('span');
  frame.contentEditable = 'false';
  const standIn = () => {
    frame.dataset.picture = 'absent';
    frame.replaceChildren(element('span', alt || 'Image'), element('small', src.slice(0, 300)));
  };
  if (/^(\/media\/|data:image\/)/.test(src)) {
    frame.dataset.picture = 'shown';
    frame.append(Object.assign(element('img'), { src, alt: alt ?? '', onerror: standIn }));
  } else standIn();
  return frame;
}

function imageAttributes(find: (element: HTMLElement) => Element | null) {
  const attribute = (name: string, fallback: string | null) => ({
    default: fallback,
    rendered: false,
    parseHTML: (parsed: HTMLElement) => find(parsed)?.getAttribute(name),
  });
  return { src: attribute('src', ''), alt: attribute('alt', null) };
}

export const InlineImage = Node.create({
  name: 'image',
  group: 'inline',
  inline: true,
  draggable: true,
  addAttributes: () => imageAttributes((image) => image),
  parseHTML: () => [{ tag: 'img[src]' }],
  renderHTML: ({ node, HTMLAttributes }) => [
    'img',
    { ...HTMLAttributes, src: node.attrs.src as string, alt: node.attrs.alt as string | null },
  ],
  addNodeView: () => (props) => ({ dom: picture(props.node.attrs as ImageAttributes) }),
});

/** A gallery gives each picture a share of its row by its shape, so that the row is of one height. */
function figureView(props: NodeViewRendererProps) {
  const frame = picture(props.node.attrs as ImageAttributes);
  const view = captionedView(frame, props);
  const image = frame.querySelector('img');
  image?.addEventListener('load', () => {
    if (view.dom.parentElement?.hasAttribute('data-gallery'))
      view.dom.style.setProperty('--ratio', String(image.naturalWidth / image.naturalHeight));
  });
  return view;
}

/** A caption is one line, so paragraphs in a pasted one are run together. */
function pastedCaption(figure: HTMLElement): HTMLElement {
  const caption = figure.querySelector('figcaption') ?? element('figcaption');
  for (const block of caption.querySelectorAll('p, div')) block.replaceWith(...block.childNodes, ' ');
  return caption;
}

/** One image, with a caption that is written only when it has text. */
export const Figure = Node.create({
  name: 'figure',
  group: 'block',
  content: 'caption',
  isolating: true,
  addAttributes: () => imageAttributes((figure) => figure.querySelector('img')),
  parseHTML: () => [
    { tag: `figure[${OWN}]`, contentElement: (figure) => figure.lastElementChild as HTMLElement },
    {
      tag: 'figure',
      getAttrs: (figure) =>
        figure.querySelectorAll('img[src]').length === 1 &&
        figure.textContent.trim() === (figure.querySelector('figcaption')?.textContent.trim() ?? '') &&
        null,
      contentElement: pastedCaption,
    },
  ],
  renderHTML: ({ node, HTMLAttributes }) => [
    'figure',
    HTMLAttributes,
    ['img', { src: node.attrs.src as string, alt: node.attrs.alt as string | null }],
    ['div', 0],
  ],
  addNodeView: () => figureView,
});
