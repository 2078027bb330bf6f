/* global load, mug, classifier */
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameAnswer, filesOf, MUG, useBrowser } from "./support.js";

const { visit, cli } = useBrowser();
const ANDROID = "Mozilla/5.0 (Linux; Android 15) Mobile";

async function ask(model) {
  globalThis.classifier ??= await load({ model });
  // A copy is encoded anew only if its pixels differ.
  const canvas = new OffscreenCanvas(300 + (globalThis.asked = (globalThis.asked ?? 0) + 1), 300);
  canvas.getContext("2d").drawImage(await createImageBitmap(await mug()), 0, 0, canvas.width, 300);
  return classifier.suggest({ title: "As new", photo: canvas }, { top: 1 });
}

for (const [cores, size, userAgent] of [
  [1, 1],
  [2, 2],
  [6, 3],
  [12, 6],
  [8, 2, ANDROID],
]) {
  test(`${cores} cores${userAgent ? " of a phone" : ""} make teams of ${size}, which answer as one worker does`, async (t) => {
    cli("build", "shop.json", "-o", "best", "--quality", "best");
    const { page, downloads } = await visit(t, { cores, userAgent });
    const expected = cli("suggest", "--model", "best", "--json", "--top", "1", "--title", "As new", "--photo", MUG);
    assertSameAnswer(await page.evaluate(ask, "scratch/best"), JSON.parse(expected));
    assert.equal(page.workers().length, 2 + 2 * size);
    assert.deepEqual([...new Set(filesOf("photo").map(downloads))], [1]);
  });
}

test("titles are answered while a photo is encoded", async (t) => {
  const { page } = await visit(t);
  await page.evaluate(ask, "scratch/model");
  const helper = page.workers().at(-1);
  // Holds the photo up at the helper, until it is let go.
  await helper.evaluate(() => {
    const { postMessage } = MessagePort.prototype;
    const held = new Promise((resolve) => (globalThis.letGo = resolve));
    MessagePort.prototype.postMessage = function (...args) {
      globalThis.isHolding = true;
      held.then(() => postMessage.apply(this, args));
    };
  });
  const photo = page.evaluate(ask, "scratch/model");
  while (!(await helper.evaluate(() => globalThis.isHolding)));
  assert.equal(
    (await page.evaluate(() => classifier.suggest({ title: "Sofa" }))).suggestions[0].id,
    "Furniture > Sofas",
  );
  await helper.evaluate(() => globalThis.letGo());
  assert.deepEqual((await photo).used, ["title", "photo"]);
});

test("a worker that dies in the middle of a photo costs only a retry", async (t) => {
  const { page } = await visit(t);
  await page.evaluate(ask, "scratch/model");
  for (const member of [-1, -2]) {
    const doomed = page.workers().at(member);
    await doomed.evaluate(() => {
      MessagePort.prototype.postMessage = () => reportError(new Error("made to die"));
    });
    const { suggestions, used, warnings } = await page.evaluate(ask, "scratch/model");
    assert.deepEqual([suggestions[0].id, used, warnings], ["Kitchen > Mugs", ["title", "photo"], []]);
    assert.deepEqual([page.workers().includes(doomed), page.workers().length], [false, 4]);
  }
});
