/* global load */
// Photos as people have them, in Chromium and in Node. A saved correction shows a photo's vector.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/shell.js";
import { DIST, MUG, useBrowser } from "../browser/support.js";

const { visit } = useBrowser();
const SAMPLES = join(root, "../shared/inputs/photos");
const skip = !existsSync(SAMPLES) && "the sample photos are absent";

/** Each photo's vector, or the warning that it gives beside a title. */
async function read(photos) {
  const classifier = await load();
  const results = [];
  for (const bytes of photos) {
    const listing = { title: `Photo ${results.length}`, photo: new Uint8Array(bytes) };
    await classifier.learn(listing, "mugs-cups");
    const { vectors } = (await classifier.saveCorrections()).corrections.at(-1);
    results.push(vectors.photo ?? (await classifier.suggest(listing)).warnings.join());
  }
  classifier.dispose();
  return results;
}

const places = {
  Chromium: async (t, photos) =>
    (await visit(t)).page.evaluate(
      read,
      photos.map((bytes) => new Uint8Array(bytes)),
    ),
  async Node(t, photos) {
    globalThis.load = (await import(pathToFileURL(join(DIST, "index.node.js")))).load;
    return read(photos);
  },
};

function cosine(a, b) {
  return a.reduce((sum, value, at) => sum + value * b[at], 0) / Math.hypot(...a) / Math.hypot(...b);
}

for (const [place, readIn] of Object.entries(places)) {
  test(`in ${place}, a photo that is cut off, empty or in another format is a warning`, async (t) => {
    const jpeg = readFileSync(MUG.replace(".png", "-sideways.jpg"));
    const heic = Buffer.from("\0\0\0\x18ftypheic\0\0\0\0mif1heic");
    const warnings = await readIn(t, [jpeg.subarray(0, jpeg.length / 2), Buffer.of(), heic]);
    warnings.forEach((warning) => assert.match(warning, /^the photo is not used: the photo cannot be decoded \(/));
    assert.match(warnings[0], /cut off/);
  });

  test(`in ${place}, orientation, transparency and format leave a photo as it is`, { skip }, async (t) => {
    const names = readdirSync(SAMPLES).filter((name) => !/cut-off|empty/.test(name));
    const vectors = await readIn(
      t,
      names.map((name) => readFileSync(join(SAMPLES, name))),
    );
    const plain = vectors[names.indexOf("plain.png")];
    // Grey is another picture, and a GIF has few colours.
    const isOff = (name, at) =>
      !(cosine(vectors[at], plain) >= (/grey/.test(name) ? 0.8 : /gif/.test(name) ? 0.95 : 0.98));
    assert.deepEqual(names.filter(isOff), []);
  });
}

test("the browser scales fine stripes down as the command line's decoder does", async (t) => {
  const { page } = await visit(t);
  const stripes = await page.evaluate(async () => {
    const context = new OffscreenCanvas(4000, 3000).getContext("2d");
    context.drawImage(await createImageBitmap(await globalThis.mug()), 0, 0, 4000, 3000);
    for (let x = 0; x < 4000; x += 3) context.fillRect(x, 0, 1, 3000);
    return new Uint8Array(await (await context.canvas.convertToBlob()).arrayBuffer());
  });
  const [[inPage], [inNode]] = [await page.evaluate(read, [stripes]), await places.Node(t, [stripes])];
  assert.ok(cosine(inPage, inNode) >= 0.98, `${cosine(inPage, inNode)}`);
});
