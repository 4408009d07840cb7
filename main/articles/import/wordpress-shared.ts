import { reasonOf } from './item-faults';
import { childText, field, metaValues, readChannel } from './wordpress-xml';

export interface Attachment {
  address: string;
  alt: string;
  captionHtml: string;
}

/** The items that posts refer to, by their ids. */
export interface SharedItems {
  attachments: Map<string, Attachment>;
  /** Only those that WordPress would show. */
  reusableBlocks: Map<string, string>;
}

/** They may stand after their posts, so this is a pass of its own. */
export async function readSharedItems(file: string): Promise<SharedItems> {
  const shared: SharedItems = { attachments: new Map(), reusableBlocks: new Map() };
  try {
    for await (const { elements } of readChannel(file)) {
      for (const element of elements) {
        const id = field(element, 'wp:post_id');
        const address = field(element, 'wp:attachment_url');
        // Copies, because a piece of a string keeps all of it alive.
        if (address) {
          const [alt = ''] = metaValues(element, '_wp_attachment_image_alt');
          const captionHtml = field(element, 'excerpt:encoded');
          shared.attachments.set(structuredClone(id), structuredClone({ address, alt, captionHtml }));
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
  return shared;
}
