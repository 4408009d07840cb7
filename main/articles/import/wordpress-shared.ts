import { reasonOf } from './item-faults';
import { hostOf, originalOf, uploadPathOf, type UploadHosts } from './wordpress-uploads';
import { childText, field, metaOf, type Element, readChannel } from './wordpress-xml';

export interface Attachment {
  address: string;
  title: string;
  alt: string;
  order: number;
  captionHtml: string;
}

/** The items that posts refer to, by their ids. */
export interface SharedItems {
  attachments: Map<string, Attachment>;
  /** By the id of the post to which they were uploaded, in their order. */
  attachedTo: Map<string, Attachment[]>;
  /** Only those that WordPress would show. */
  reusableBlocks: Map<string, string>;
}

function addAttachment({ attachments, attachedTo }: SharedItems, uploads: UploadHosts, element: Element) {
  // A copy, because a piece of a string keeps all of it alive.
  const { id, parent, attachment } = structuredClone({
    id: field(element, 'wp:post_id'),
    parent: field(element, 'wp:post_parent'),
    attachment: {
      address: field(element, 'wp:attachment_url'),
      title: field(element, 'title'),
      alt: metaOf(element).get('_wp_attachment_image_alt')?.[0] ?? '',
      captionHtml: field(element, 'excerpt:encoded'),
      order: Number(field(element, 'wp:menu_order')) || 0,
    },
  });
  attachments.set(id, attachment);
  const siblings = attachedTo.get(parent) ?? [];
  attachedTo.set(parent, siblings);
  siblings.push(attachment);

  const url = URL.parse(attachment.address);
  const below = url && uploadPathOf(url);
  if (!below) return;
  uploads.hosts.add(hostOf(url.href));
  uploads.attachments.add(originalOf(below));
}

/** They may stand after their posts, so this is a pass of its own. It adds to `uploads` what the attachments tell. */
export async function readSharedItems(file: string, uploads: UploadHosts): Promise<SharedItems> {
  const shared: SharedItems = { attachments: new Map(), attachedTo: new Map(), reusableBlocks: new Map() };
  try {
    for await (const { elements } of readChannel(file)) {
      for (const element of elements) {
        const id = field(element, 'wp:post_id');
        if (field(element, 'wp:attachment_url')) {
          addAttachment(shared, uploads, element);
        } else if (
          field(element, 'wp:post_type') === 'wp_block' &&
          field(element, 'wp:status') === 'publish' &&
          !field(element, 'wp:post_password')
        ) {
          shared.reusableBlocks.set(
            structuredClone(id),
            structuredClone(childText(element, 'content:encoded')),
          );
        }
      }
    }
  } catch (error) {
    // The main pass comes upon the same fault, and reports it.
    reasonOf(error);
  }
  for (const files of shared.attachedTo.values()) files.sort((left, right) => left.order - right.order);
  return shared;
}
