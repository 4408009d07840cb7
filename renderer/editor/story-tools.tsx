import { Autocomplete, Text } from '@mantine/core';
import {
  IconAlertTriangle,
  IconArrowLeft,
  IconArrowRight,
  IconBulb,
  IconExternalLink,
  IconInfoCircle,
  IconLayoutGrid,
  IconLink,
  IconPencil,
  IconPhotoPlus,
  IconSquareOff,
  IconTrash,
  IconViewportWide,
  IconArrowsHorizontal,
  type Icon,
} from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { Editor } from '@tiptap/core';
import type { Node } from '@tiptap/pm/model';
import { CALLOUT_KINDS, type CalloutKind, type Width } from '../../common/blocks/stored-html';
import { AttributeField, setAttribute } from './block-tools';
import { galleryAround } from './captioned';
import { choosePictures } from './add-files';
import { loadHighlighter } from './code-colours';
import { findFootnotes } from './footnote-order';
import { goToNote } from './footnotes';
import { gatherPictures, movePicture, removeBlock } from './gallery';
import { calloutKindOf, classesOf, markupOf, WIDTH_CLASS, widthOf } from './markup';
import { showAsLink } from './paste-embeds';
import { onEnter, Tool } from './tool';

export interface BlockProps {
  editor: Editor;
  node: Node;
  position: number;
}

/** Takes away the block's classes that are `replaced`, and gives it `name`. */
function setClass(
  { editor, node, position }: BlockProps,
  replaced: (name: string) => boolean,
  name?: string,
) {
  const markup = markupOf(node);
  const classes = [...classesOf(markup).filter((other) => !replaced(other)), ...(name ? [name] : [])];
  const attributes = { ...markup.attributes, class: classes.join(' ') || undefined };
  setAttribute(editor, position, 'markup', { ...markup, attributes });
}

const WIDTHS: { width: Width; label: string; icon: Icon }[] = [
  { width: 'wide', label: 'Wide', icon: IconArrowsHorizontal },
  { width: 'full', label: 'Full width', icon: IconViewportWide },
];

/** What is inside another block cannot be wider than that. */
function WidthTools(props: BlockProps) {
  if (props.editor.state.doc.resolve(props.position).depth > 0) return null;
  const current = widthOf(markupOf(props.node));
  return WIDTHS.map(({ width, label, icon }) => (
    <Tool
      key={width}
      label={label}
      icon={icon}
      pressed={width === current}
      onClick={() => setClass(props, (name) => WIDTH_CLASS.test(name), width === current ? undefined : width)}
    />
  ));
}

const RemoveTool = ({ editor, position, label }: BlockProps & { label: string }) => (
  <Tool label={label} icon={IconTrash} onClick={() => removeBlock(editor, position)} />
);

export function PictureTools(props: BlockProps) {
  const { editor, node, position } = props;
  const gallery = galleryAround(editor.state.doc.resolve(position));
  return (
    <>
      <AttributeField editor={editor} position={position} name="alt" label="Alt text" width={280} />
      {gallery && (
        <>
          <Tool
            label="Move earlier"
            icon={IconArrowLeft}
            repeats
            onClick={() => movePicture(editor, position, -1)}
          />
          <Tool
            label="Move later"
            icon={IconArrowRight}
            repeats
            onClick={() => movePicture(editor, position, 1)}
          />
          <Tool label="Add images" icon={IconPhotoPlus} onClick={() => choosePictures(editor)} />
        </>
      )}
      {!gallery && node.isBlock && (
        <>
          <WidthTools {...props} />
          <Tool
            label="Make a gallery"
            icon={IconLayoutGrid}
            onClick={() => gatherPictures(editor, position)}
          />
        </>
      )}
      <RemoveTool {...props} label="Remove image" />
    </>
  );
}

export function GalleryTools(props: BlockProps) {
  const { editor, node, position } = props;
  const addPictures = () => choosePictures(editor, { position: position + node.nodeSize - 2 });
  return (
    <>
      <Tool label="Add images" icon={IconPhotoPlus} onClick={addPictures} />
      <WidthTools {...props} />
      <RemoveTool {...props} label="Remove gallery" />
    </>
  );
}

export function EmbedTools(props: BlockProps) {
  const { editor, node, position } = props;
  return (
    <>
      <AttributeField editor={editor} position={position} name="title" label="Description" width={280} />
      <WidthTools {...props} />
      <Tool
        label="Open link"
        icon={IconExternalLink}
        onClick={() => window.open(node.attrs.address as string)}
      />
      <Tool label="Show as a plain link" icon={IconLink} onClick={() => showAsLink(editor, position)} />
      <RemoveTool {...props} label="Remove embed" />
    </>
  );
}

export const DownloadTools = (props: BlockProps) => (
  <>
    <AttributeField editor={props.editor} position={props.position} name="title" label="Name" width={280} />
    <RemoveTool {...props} label="Remove file" />
  </>
);

const CALLOUTS: Record<CalloutKind, { label: string; icon: Icon }> = {
  note: { label: 'Note', icon: IconInfoCircle },
  tip: { label: 'Tip', icon: IconBulb },
  warning: { label: 'Warning', icon: IconAlertTriangle },
};

export function CalloutTools(props: BlockProps) {
  const { editor, node, position } = props;
  const unwrap = () =>
    editor
      .chain()
      .focus()
      .insertContentAt({ from: position, to: position + node.nodeSize }, node.content)
      .run();
  return (
    <>
      {CALLOUT_KINDS.map((kind) => (
        <Tool
          key={kind}
          {...CALLOUTS[kind]}
          pressed={kind === calloutKindOf(markupOf(node))}
          onClick={() => setClass(props, (name) => Object.hasOwn(CALLOUTS, name), kind)}
        />
      ))}
      <Tool label="Turn into plain text" icon={IconSquareOff} onClick={unwrap} />
    </>
  );
}

export function FootnoteTools(props: BlockProps) {
  const { editor, node } = props;
  const id = node.attrs.note as string;
  const note = findFootnotes(editor.state.doc).notes.get(id)?.node;
  return (
    <>
      <Text size="xs" c="dimmed" truncate maw={320} px={6}>
        {note ? note.textContent || 'This footnote is empty.' : 'This footnote has no note.'}
      </Text>
      {note && <Tool label="Edit footnote" icon={IconPencil} onClick={() => goToNote(editor, id)} />}
      <RemoveTool {...props} label="Remove footnote" />
    </>
  );
}

export function CodeTools({ editor, node, position }: BlockProps) {
  const languages = useQuery({
    queryKey: ['code languages'],
    queryFn: async () => (await loadHighlighter()).LANGUAGES,
  });
  return (
    <Autocomplete
      size="xs"
      w={140}
      aria-label="Language"
      placeholder="Language"
      data={languages.data}
      comboboxProps={{ withinPortal: false, shadow: 'md' }}
      value={(node.attrs.language as string | null) ?? ''}
      onChange={(text) => setAttribute(editor, position, 'language', text.replace(/\s/g, ''))}
      // The list must see this Enter first, in case it chooses a language.
      onKeyDown={onEnter(() => queueMicrotask(() => editor.view.focus()))}
    />
  );
}
