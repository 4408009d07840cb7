import { Extension, type Editor } from '@tiptap/core';
import { closeHistory } from '@tiptap/pm/history';
import { Fragment, Slice } from '@tiptap/pm/model';
import { Plugin } from '@tiptap/pm/state';
import { playerOf, readEmbeds, type Embed } from '../../common/blocks/embeds';
import { embedHtml } from '../../common/blocks/stored-html';
import { OWN } from './markup';
import { placeBlocks } from './place-blocks';
import { readBlock } from './read-block';

export function addEmbeds({ state, view }: Editor, embeds: Embed[], tr = state.tr): void {
  view.dispatch(
    placeBlocks(
      tr,
      tr.selection.to,
      embeds.map((embed) => embedHtml(embed)),
    ),
  );
  view.focus();
}

/** Puts a line with an ordinary link in place of the embed at `position`. */
export function showAsLink(editor: Editor, position: number): void {
  const { schema, doc } = editor.state;
  const embed = doc.nodeAt(position);
  if (!embed) return;
  const { address, title } = embed.attrs as Embed;
  const caption = embed.child(0).children;
  const line = schema.node('paragraph', null, [
    schema.text(title || address, [schema.mark('link', { href: address })]),
    ...(caption.length > 0 ? [schema.text(' '), ...caption] : []),
  ]);
  editor
    .chain()
    .focus()
    .insertContentAt({ from: position, to: position + embed.nodeSize }, line)
    .run();
}

function pasteAsEmbeds(editor: Editor, text: string): boolean {
  const { $from, $to } = editor.state.selection;
  const embeds = $from.parent.type.spec.code || editor.isActive('code') ? [] : readEmbeds(text);
  if (embeds.length === 0) return false;
  if (text.trimStart().startsWith('<')) {
    addEmbeds(editor, embeds);
    return true;
  }
  // In a sentence, a list or a table, an address is meant as a link.
  const isOwnLine =
    $from.sameParent($to) &&
    $from.parent.type.name === 'paragraph' &&
    $from.parent.childCount === 0 &&
    ['doc', 'container'].includes($from.node(-1).type.name);
  if (!isOwnLine) return false;
  // The links go in first, so that they are what Undo leaves.
  const { schema, tr } = editor.state;
  const links = embeds
    .flatMap(({ address }) => [
      schema.node('hardBreak'),
      schema.text(address, [schema.mark('link', { href: address })]),
    ])
    .slice(1);
  editor.view.dispatch(closeHistory(tr).insert($from.pos, links));
  addEmbeds(editor, embeds, editor.state.tr.delete($from.pos, editor.state.selection.to));
  return true;
}

/** In a longer text, the lines that are a video's address. Other addresses there become ordinary links. */
function pasteWithVideos({ state, view }: Editor, slice: Slice): boolean {
  const lines = slice.content.content;
  const isVideo = lines.map((line) => !!playerOf(line.textContent));
  if (lines.length < 2 || !isVideo.includes(true)) return false;
  const blocks = lines.map((line, index) =>
    isVideo[index] ? readBlock(state.schema, embedHtml({ address: line.textContent.trim() })) : line,
  );
  const pasted = new Slice(
    Fragment.from(blocks),
    isVideo[0] ? 0 : slice.openStart,
    isVideo.at(-1) ? 0 : slice.openEnd,
  );
  view.dispatch(state.tr.replaceSelection(pasted).setMeta('uiEvent', 'paste').scrollIntoView());
  return true;
}

/** An address on a line of its own, or embed code anywhere but in code, becomes an embed. */
export const PasteEmbeds = Extension.create({
  name: 'pasteEmbeds',
  // Ahead of links, which also want addresses.
  priority: 1200,
  addProseMirrorPlugins() {
    const { editor } = this;
    function handlePaste(_: unknown, { clipboardData }: ClipboardEvent, slice: Slice) {
      const html = clipboardData?.getData('text/html') ?? '';
      if (!clipboardData || clipboardData.files.length > 0 || html.includes(OWN)) return false;
      return (
        pasteAsEmbeds(editor, clipboardData.getData('text/plain')) ||
        (!html && pasteWithVideos(editor, slice))
      );
    }
    return [new Plugin({ props: { handlePaste } })];
  },
});
