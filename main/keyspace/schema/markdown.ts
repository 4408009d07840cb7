import { byteSize } from '../../../common/byte-size';
import { counted } from '../../../common/counted';
import type { Pattern, Schema } from './scan-schema';

/** Key names are anyone's text, so they stand in a code span that they cannot close. */
export function code(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [fence, padding] = ['`'.repeat(longest + 1), longest > 0 || text === '' ? ' ' : ''];
  return fence + padding + text + padding + fence;
}

export function markdownTable(heading: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [heading, heading.map(() => '---'), ...rows].map(line).join('\n');
}

export const percent = (part: number, whole: number) => `${Math.round((part / whole) * 100)}%`;

export function summarise({ keys, serverKeys, complete, bytes, patterns }: Schema): string {
  const memory = bytes === null ? 'The server withholds their memory.' : `They take ${byteSize(bytes)}.`;
  const summary = `${counted(keys, 'key')} in ${counted(patterns.length, 'pattern')}. ${memory}`;
  return complete
    ? summary
    : `Partial: the scan stopped before all ${counted(serverKeys, 'key')}. ${summary}`;
}

function section({ pattern, type, count, description, pointsAt, fields, largest, bytes }: Pattern): string[] {
  const sizes = largest.map((key) => `${code(key.name)} (${byteSize(key.bytes)})`);
  const shares = fields?.common.map((field) => `${code(field.name)} ${percent(field.count, fields.sampled)}`);
  const sampled = fields && fields.sampled < count ? `, estimated from ${fields.sampled} keys` : '';
  const facts = [
    pointsAt.length > 0 && `- Points at: ${pointsAt.map(code).join(', ')}`,
    shares && `- Fields${sampled}: ${shares.join(', ')}${fields?.more ? ', and more' : ''}`,
    bytes !== null && `- Largest: ${sizes.join(', ')}`,
  ];
  return [`## ${code(pattern)} (${type})`, description ?? '', facts.filter(Boolean).join('\n')];
}

export function schemaAsMarkdown(schema: Schema): string {
  const rows = schema.patterns.map(({ pattern, type, count, bytes, expiring }) => [
    code(pattern),
    type,
    count.toLocaleString(),
    byteSize(bytes),
    percent(expiring, count),
  ]);
  const blocks = [
    '# Redis schema',
    `Scanned at ${new Date(schema.scannedAt * 1000).toISOString()}. ${summarise(schema)}`,
    markdownTable(['Pattern', 'Type', 'Keys', 'Memory', 'With an expiry'], rows),
    ...schema.patterns.flatMap(section),
  ];
  return blocks.filter(Boolean).join('\n\n');
}
