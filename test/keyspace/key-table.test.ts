import { expect, test } from 'vitest';
import { layoutOf } from '../../main/keyspace/key-names';
import { code, markdownTable } from '../../main/keyspace/schema/markdown';

const { shapes } = layoutOf({ cluster: false });

function tableOf(base: boolean): string {
  const rows = shapes
    .filter((shape) => (shape.base ?? false) === base)
    .map((shape) => [
      code(shape.template),
      [shape.type, shape.expires && 'expires', shape.private && 'private'].filter(Boolean).join(', '),
      shape.holds,
    ]);
  return markdownTable(['Key', 'Type', 'Holds'], rows);
}

const PAGE = `# Keys

Every key that Rubric reads or writes. \`<name>\` stands for a variable part. Braces mark the hash tag and are written
only on Redis Cluster: \`{article}:header:<id>\` is \`article:header:<id>\` on a single server.

This page is generated from \`main/redis/keys/\`. After a change there, run
\`npm test -- test/keyspace/key-table.test.ts --update\`.

## Base keys

These are the published layout, which other programs may read and write. A database that holds only these works in
every screen and command. Rubric never overwrites or drops a key or field that it does not know.

${tableOf(true)}

## Further keys

Rubric makes these as it needs them. A private key could tell who a visitor was, so [backups](backup.md) leave it out.

${tableOf(false)}
`;

test('the page of keys is what the key module declares', async () => {
  const { format, resolveConfig } = await import('prettier');
  const filepath = 'docs/keys.md';
  await expect(await format(PAGE, { ...(await resolveConfig(filepath)), filepath })).toMatchFileSnapshot(
    `../../${filepath}`,
  );
});

test.each([false, true])(
  'each declared key is recognised as its own declaration (cluster: %s)',
  (cluster) => {
    const layout = layoutOf({ cluster });
    for (const shape of layout.shapes) {
      const isWindow = /^\{?</.test(shape.pattern);
      expect(layout.identify(shape.build('a', isWindow ? '2026:01:31' : 'b', 'c'))?.shape.name).toBe(
        shape.name,
      );
      for (const target of shape.pointsAt ?? []) expect(shapes.map(({ name }) => name)).toContain(target);
    }
  },
);
