import { byteSize } from '../../../common/byte-size';
import { counted } from '../../../common/counted';
import { describeOtherDatabases } from '../../../common/other-databases';
import type { Pattern, Schema } from './pattern';

/** Key names are anyone's text, so they stand in a code span that they cannot close. */
export function code(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = '`'.repeat(longest + 1);
  const padding = longest > 0 || text === '' ? ' ' : '';
  return fence + padding + text + padding + fence;
}

export function markdownTable(heading: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [heading, heading.map(() => '---'), ...rows].map(line).join('\n');
}

/** 0% is none and 100% is all. */
export function percent(part: number, whole: number): string {
  const rounded = Math.round((part / whole) * 100);
  if (rounded === 0 && part > 0) return '<1%';
  return rounded === 100 && part < whole ? '>99%' : `${rounded}%`;
}

export function summarise({ keys, serverKeys, otherDatabases, complete, bytes, patterns }: Schema): string {
  const lasting = patterns.reduce((sum, { lastingBytes }) => sum + (lastingBytes ?? 0), 0);
  const sentences = [
    !complete && `Partial: the scan stopped before all ${counted(serverKeys, 'key')}.`,
    `${counted(keys, 'key')} in ${counted(patterns.length, 'pattern')}.`,
    bytes === null
      ? 'The server withholds their memory.'
      : `They take ${byteSize(bytes)}, of which ${byteSize(lasting)} never expires.`,
    describeOtherDatabases(otherDatabases),
  ];
  return sentences.filter(Boolean).join(' ');
}

function section({ pattern, type, count, description, pointsAt, fields, largest, bytes }: Pattern): string[] {
  const sizes = largest.map((key) => `${code(key.name)} (${byteSize(key.bytes)})`);
  const shares = fields?.common.map((field) => `${code(field.name)} ${percent(field.count, fields.sampled)}`);
  const sampled = fields && fields.sampled < count ? `, estimated from ${fields.sampled} keys` : '';
  const facts = [
    pointsAt.length > 0 && `- Points at: ${pointsAt.map(code).join(', ')}`,
    shares && `- Fields${sampled}: ${shares.join(', ')}${fields?.more ? ', and more' : ''}`,
    bytes !== null && !(count === 1 && largest[0]?.name === pattern) && `- Largest: ${sizes.join(', ')}`,
  ];
  const blocks = [description ?? '', facts.filter(Boolean).join('\n')];
  return blocks.some(Boolean) ? [`## ${code(pattern)} (${type})`, ...blocks] : [];
}

export function schemaAsMarkdown(schema: Schema): string {
  const rows = schema.patterns.map(({ pattern, type, count, bytes, expiring, lastingBytes }) => [
    code(pattern),
    type,
    count.toLocaleString(),
    byteSize(bytes),
    percent(expiring, count),
    byteSize(lastingBytes),
  ]);
  const blocks = [
    '# Redis schema',
    `Scanned at ${new Date(schema.scannedAt * 1000).toISOString()}. ${summarise(schema)}`,
    markdownTable(['Pattern', 'Type', 'Keys', 'Memory', 'With an expiry', 'Never expires'], rows),
    ...schema.patterns.flatMap(section),
  ];
  return blocks.filter(Boolean).join('\n\n');
}
