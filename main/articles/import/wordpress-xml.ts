import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import sax from 'sax';
import { ARTICLE_LIMITS } from '../../../common/article';
import { RubricError } from '../../../common/errors';

/** An XML element, with names in lower case and without regard to namespaces. */
export interface Element {
  name: string;
  attributes: Record<string, string>;
  text: string;
  children: Element[];
}

const DEEPEST = 32;
/** Text past this is not kept: the field is over its limit anyway, and its article is skipped. */
const LONGEST_TEXT = ARTICLE_LIMITS.bodyBytes + 1;

export const childText = (element: Element, name: string) =>
  element.children.find((child) => child.name === name)?.text ?? '';

export const field = (element: Element, name: string) => childText(element, name).trim();

export const metaValues = (item: Element, key: string) =>
  item.children.flatMap((meta) => (field(meta, 'wp:meta_key') === key ? field(meta, 'wp:meta_value') : []));

/**
 * Streams the children of an RSS channel, each once it is complete, with the share of the file read so far.
 * Entities are not expanded and nothing is fetched. What comes before a fault is handed over before it is thrown.
 */
export async function* readChannel(file: string): AsyncGenerator<{ elements: Element[]; read: number }> {
  const parser = sax.parser(true);
  const open: Element[] = [];
  const complete: Element[] = [];
  let started = false;

  function fail(problem: string): never {
    throw new RubricError('bad-input', `${file}, line ${parser.line + 1}: ${problem}`);
  }
  parser.onerror = ({ message }) => fail(`the XML is broken (${message.split('\n')[0] ?? ''}).`);
  parser.onopentag = ({ name, attributes }) => {
    if (open.length === 0 && name.toLowerCase() !== 'rss') fail('this is not a WordPress export.');
    if (open.length === DEEPEST) fail(`elements nest more than ${DEEPEST} deep.`);
    open.push({
      name: name.toLowerCase(),
      attributes: attributes as Element['attributes'],
      text: '',
      children: [],
    });
    started = true;
  };
  parser.ontext = parser.oncdata = (text) => {
    const element = open.at(-1);
    if (element && open.length > 2 && element.text.length < LONGEST_TEXT) element.text += text;
  };
  parser.onclosetag = () => {
    const element = open.pop() as Element;
    // XML says that every line ends in a line feed, however the file was saved.
    if (element.text.includes('\r')) element.text = element.text.replace(/\r\n?/g, '\n');
    if (open.length >= 2) (open.length === 2 ? complete : open.at(-1)?.children)?.push(element);
  };

  const { size } = await stat(file);
  const stream = createReadStream(file, { highWaterMark: 1 << 18 });
  const decoder = new TextDecoder('utf-8', { fatal: true });
  try {
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      parser.write(decoder.decode(chunk, { stream: true }));
      yield { elements: complete.splice(0), read: stream.bytesRead / size };
    }
    if (open.length > 0) fail('the file ends in the middle. Export it again.');
    if (!(started as boolean)) fail('this is not a WordPress export.');
  } catch (error) {
    yield { elements: complete, read: stream.bytesRead / size };
    if ((error as NodeJS.ErrnoException).code !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;
    fail('the text from about here on is not UTF-8. Save the file as UTF-8.');
  }
}
