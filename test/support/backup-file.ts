import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { scratchFile } from './scratch';

/** A backup with these lines, in the form that release 0.1.0 wrote. */
export function backupFile(parts: Record<string, unknown>[], cluster = false): string {
  const header = { format: 'rubric-backup', version: 1, cluster, createdAt: '2026-05-01T06:00:00.000Z' };
  const body = [header, ...parts].map((line) => `${JSON.stringify(line)}\n`).join('');
  const keys = parts.filter((part) => 'key' in part).length;
  const seal = JSON.stringify({ keys, sha256: createHash('sha256').update(body).digest('hex') });
  return scratchFile('backup.jsonl.gz', gzipSync(`${body}${seal}\n`));
}
