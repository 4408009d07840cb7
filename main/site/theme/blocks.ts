// A stored body is plain HTML. This adds what its blocks need on a page. It reads what the sanitiser wrote, where every
// element is closed, and each attribute is in double quotes and holds no `>`.
import { decodeHTML } from 'entities';
import { playerOf, type Player } from '../../../common/blocks/embeds';
import { withCodeColours } from './code-colours';
import { withFootnoteLinks } from './footnote-links';
import { Markup, markup } from './markup';
import { attributeOf, hasClass } from './tags';

/** The preview can load nothing from the network, so it shows what lies behind the player while that loads. */
function playerHtml({ provider, src }: Player, title: string | undefined, isPreview: boolean): string {
  const name = title || `${provider} video`;
  const frame = markup`<iframe src="${src}" title="${name}" loading="lazy" allowfullscreen referrerpolicy="strict-origin-when-cross-origin" sandbox="allow-scripts allow-same-origin allow-popups allow-popups-to-escape-sandbox allow-presentation"></iframe>`;
  return markup`<span class="player"><span aria-hidden="${String(!isPreview)}">${name}</span>${!isPreview && frame}</span>`
    .text;
}

/** Frames that were written by hand or imported. */
const withFrames = (html: string, isPreview: boolean) =>
  html.replace(/<iframe\b[^>]*><\/iframe>/g, (frame) => {
    const player = playerOf(decodeHTML(attributeOf(frame, 'src') ?? ''));
    if (!player) return attributeOf(frame, 'loading') ? frame : frame.replace('>', ' loading="lazy">');
    const title = decodeHTML(attributeOf(frame, 'title') ?? '');
    return playerHtml(player, title.startsWith('Embedded: ') ? undefined : title, isPreview);
  });

const withEmbeds = (html: string, isPreview: boolean) =>
  html.replace(
    /(<figure [^>]*>)\s*(<a [^>]*>)([^<]*)<\/a>/g,
    (whole, figure: string, link: string, text: string) => {
      const address = decodeHTML(attributeOf(link, 'href') ?? '');
      if (!hasClass(figure, 'embed') || !address) return whole;
      const title = decodeHTML(text) === address ? undefined : decodeHTML(text);
      const player = playerOf(address);
      if (player) return figure + playerHtml(player, title, isPreview);
      return (
        figure +
        link +
        markup`<span>${title ?? URL.parse(address)?.host}</span> <small>${address}</small></a>`.text
      );
    },
  );

/** Each picture of a gallery gets a share of its row by its shape, so that the row is of one height. */
function withGalleryShapes(html: string): string {
  const isGallery: boolean[] = [];
  return html.replace(
    /<\/figure>|(<figure\b[^>]*>)(?=\s*(?:<a [^>]*>\s*)?(<img [^>]*>)|)/g,
    (tag, figure?: string, image = '') => {
      if (!figure) {
        isGallery.pop();
        return tag;
      }
      const ratio =
        Number(attributeOf(image as string, 'width')) / Number(attributeOf(image as string, 'height'));
      const isShaped = isGallery.at(-1) && ratio > 0 && ratio < Infinity && !attributeOf(figure, 'style');
      isGallery.push(hasClass(figure, 'gallery', 'wp-block-gallery'));
      return isShaped ? `${figure.slice(0, -1)} style="--ratio:${ratio.toFixed(3)}">` : tag;
    },
  );
}

const withCalloutRoles = (html: string) =>
  html.replace(/<aside [^>]*>/g, (tag) =>
    hasClass(tag, 'callout') && !attributeOf(tag, 'role') ? `${tag.slice(0, -1)} role="note">` : tag,
  );

/** The preview's page has no address of its own, so a bare `#` would lead out of it. */
const withPreviewAnchors = (html: string) =>
  html.replace(/<a [^>]*>/g, (tag) => tag.replace(' href="#', ' href="about:srcdoc#'));

export async function withBlocks(body: Markup, isPreview = false): Promise<Markup> {
  let html = withEmbeds(withFrames(body.text, isPreview), isPreview);
  html = withFootnoteLinks(withCalloutRoles(withGalleryShapes(html)));
  if (isPreview) html = withPreviewAnchors(html);
  return new Markup(await withCodeColours(html));
}
