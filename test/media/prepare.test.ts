import { describe, expect, it } from 'vitest';
import { nameMedia } from '../../main/media/identify';
import { prepareFile } from '../../main/media/prepare';
import { decoded, encoded, fromPhone, scene, tagsIn, vips, withTags } from '../support/pictures';
import { pngChunk } from '../support/scratch-site';

const prepare = async (bytes, fileName = '') => prepareFile(nameMedia(bytes, fileName), bytes, fileName);
const everyForm = ({ full, forms }) => [full, ...Object.values(forms)];

function colourAt(image, across, down) {
  const bands = image.getpoint(Math.floor(image.width * across), Math.floor(image.height * down)).slice(0, 3);
  return ['red', 'green', 'blue'][bands.indexOf(Math.max(...bands))];
}

describe('metadata', () => {
  it.each(['jpg', 'png', 'webp', 'avif', 'gif'])('is in no form of a %s', async (format) => {
    const original = fromPhone(encoded(scene(600, 200), format), format);
    expect(tagsIn([original])).not.toEqual([]);
    const forms = everyForm(await prepare(original));
    expect(tagsIn(forms)).toEqual([]);
    expect(forms.filter((form) => form.includes('SECRET'))).toEqual([]);
    expect(decoded(forms[0]).width).toBe(600);
  });

  it('that follows the end of a JPEG, as a phone adds a second picture, is dropped too', async () => {
    const small = encoded(scene(64, 64), 'jpg', { Q: 50, interlace: true });
    const { full } = await prepare(Buffer.concat([small, fromPhone(small, 'jpg')]));
    expect(full.includes('SECRET')).toBe(false);
    expect(decoded(full).subtract(decoded(small)).abs().max()).toBe(0);
  });
});

it('turns each of the eight orientations upright', async () => {
  const upright = scene(120, 80);
  const across = (image) => image.flip('horizontal');
  // As a camera stores what is to be shown upright, by the EXIF standard's table.
  const stored = [
    upright,
    across(upright),
    upright.rot180(),
    upright.flip('vertical'),
    across(upright).rot270(),
    upright.rot270(),
    across(upright).rot90(),
    upright.rot90(),
  ];
  for (const [index, image] of stored.entries()) {
    const { full, width, height } = await prepare(
      withTags(encoded(image, 'jpg'), 'jpg', `-Orientation#=${index + 1}`),
    );
    const shown = decoded(full);
    expect(
      [width, height, colourAt(shown, 0.2, 0.2), colourAt(shown, 0.8, 0.2)],
      `orientation ${index + 1}`,
    ).toEqual([120, 80, 'red', 'green']);
  }
});

it('converts other colour spaces to sRGB', async () => {
  for (const profile of ['p3', 'cmyk']) {
    const colour = vips.Image.black(32, 32).add([180, 90, 60]).cast('uchar').copy({ interpretation: 'srgb' });
    const converted = colour.iccTransform(profile, { input_profile: 'srgb' });
    const shown = decoded((await prepare(encoded(converted, 'jpg', { Q: 95 }))).full);
    expect(shown.getTypeof('icc-profile-data')).toBe(0);
    expect(shown.subtract(colour).abs().max(), profile).toBeLessThan(12);
  }
});

it('caps a photograph, makes narrower forms, and leaves its own result as it is', async () => {
  const prepared = await prepare(encoded(scene(3000, 300), 'jpg', { Q: 95 }));
  expect(prepared).toMatchObject({ width: 2560, height: 256 });
  expect(Object.values(prepared.forms).map((form) => decoded(form).width)).toEqual([480, 1080, 1600]);
  expect((await prepare(prepared.full)).full.equals(prepared.full)).toBe(true);
});

it('keeps every pixel of a screenshot, however tall, and its transparency', async () => {
  const screenshot = scene(300, 3000, 0).bandjoin(128);
  const prepared = await prepare(encoded(screenshot, 'png'));
  for (const form of everyForm(prepared)) expect(decoded(form).subtract(screenshot).abs().max()).toBe(0);
});

describe('an animation keeps its frames', () => {
  it.each(['gif', 'webp'])('in a %s', async (format) => {
    const frames = scene(40, 120, 0).copy();
    frames.setInt('page-height', 60);
    frames.setArrayInt('delay', [100, 300]);
    const { full, height } = await prepare(fromPhone(encoded(frames, format), format));
    expect([height, decoded(full, 'n=-1').getArrayInt('delay'), tagsIn([full])]).toEqual([
      60,
      [100, 300],
      [],
    ]);
  });

  it('in an AVIF, whose spare boxes are blanked', async () => {
    const animated = encoded(scene(40, 30), 'avif', { keep: 'none' });
    animated.write('avis', 8);
    const { full, width } = await prepare(Buffer.concat([animated, Buffer.from('\0\0\0\x0euuidSECRET')]));
    expect([width, full.includes(animated), full.includes('SECRET')]).toEqual([40, true, false]);
  });

  it('in a screen recording, however many there are', async () => {
    const gif = encoded(scene(1280, 720, 0), 'gif', { effort: 1 });
    const start = gif.indexOf(Buffer.of(0x21, 0xf9));
    const frames = Array(150).fill(gif.subarray(start, -1));
    const { full } = await prepare(Buffer.concat([gif.subarray(0, start), ...frames, gif.subarray(-1)]));
    expect(decoded(full).getInt('n-pages')).toBe(150);
  });

  it('in a PNG', async () => {
    const still = encoded(scene(3000, 10, 0), 'png', { keep: 'none' });
    const control = pngChunk('acTL', Buffer.from([0, 0, 0, 1, 0, 0, 0, 0]));
    const animated = Buffer.concat([still.subarray(0, 33), control, still.subarray(33)]);
    const { full } = await prepare(fromPhone(animated, 'png'));
    expect([full.includes(control), full.includes('SECRET')]).toEqual([true, false]);
  });
});

it('takes a JPEG with stray bytes between its segments, and a GIF without its last byte', async () => {
  const jpeg = encoded(scene(60, 40), 'jpg');
  const tables = jpeg.indexOf(Buffer.of(0xff, 0xdb));
  const stray = Buffer.concat([jpeg.subarray(0, tables), Buffer.of(0, 7), jpeg.subarray(tables)]);
  for (const bytes of [stray, encoded(scene(60, 40), 'gif').subarray(0, -1)])
    expect(decoded((await prepare(bytes)).full).width).toBe(60);
});

describe('a file is refused by name', () => {
  it('if it is damaged in the middle', async () => {
    const png = encoded(scene(200, 200), 'png').fill(0xff, 20_000, 21_000);
    await expect(prepare(png, 'torn.png')).rejects.toThrow('“torn.png” is damaged');
  });

  it.each(['jpg', 'png', 'webp', 'avif', 'gif'])('if it is a %s that is cut short', async (format) => {
    const whole = encoded(scene(200, 200), format);
    await expect(prepare(whole.subarray(0, whole.length * 0.6), `half.${format}`)).rejects.toThrow(
      `“half.${format}” is damaged`,
    );
  });

  it('past the limits, or in a format that would keep its metadata', async () => {
    const png = encoded(scene(8, 8), 'png');
    const header = Buffer.from(png.subarray(16, 29));
    header.writeUInt32BE(10_001, 0);
    header.writeUInt32BE(10_000, 4);
    const huge = Buffer.concat([png.subarray(0, 8), pngChunk('IHDR', header), png.subarray(33)]);
    await expect(prepare(huge, 'huge.png')).rejects.toThrow(
      '“huge.png” has 101 megapixels; the limit is 100.',
    );
    await expect(prepare(Buffer.alloc(50_000_001), 'a.pdf')).rejects.toThrow(
      '“a.pdf” has 51 MB; the limit is 50 MB.',
    );
    await expect(prepare(Buffer.from('\0\0\0\x18ftypheic\0\0\0\0mif1heic'), 'a.dat')).rejects.toThrow(
      'Export it as JPEG',
    );
    await expect(prepare(Buffer.from('II*\0'), 'scan.TIFF')).rejects.toThrow('must be a PNG');
  });
});
