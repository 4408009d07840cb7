import path from 'node:path';
import { expect, it } from 'vitest';
import { APP_URL, fileInside, sameOrigin, webLink } from '../../main/desktop/guards';

const folder = path.resolve('/app/renderer');

it('maps an address to a file only inside the folder', () => {
  expect(fileInside(folder, APP_URL)).toBe(path.join(folder, 'index.html'));
  for (const rest of ['..%2frenderer-other/a', '%2e%2e%2fmain/a', '%'])
    expect(fileInside(folder, APP_URL + rest)).toBeUndefined();
});

it("trusts only the page's own origin", () => {
  expect(
    ['rubric://app/x', 'rubric://app.example/', 'https://app/', 'about:srcdoc', ''].map((url) =>
      sameOrigin(url, APP_URL),
    ),
  ).toEqual([true, false, false, false, false]);
});

it('passes only http and https to the browser', () => {
  expect(['HTTPS://Example.com', 'file:///a', 'javascript:1', 'no address'].map(webLink)).toEqual([
    'https://example.com/',
    undefined,
    undefined,
    undefined,
  ]);
});
