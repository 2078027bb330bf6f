/* global load, mug, classifier, memory */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { until, useBrowser } from "./support.js";

const { visit, browser } = useBrowser(["--js-flags=--expose-gc"]);

function keepMemory() {
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...args) => {
    const instance = await instantiate(...args);
    globalThis.memory = instance.exports.memory;
    return instance;
  };
}

/** WebAssembly's memory never shrinks, so its size is its peak. */
async function workersMegabytes(page) {
  const sizes = await Promise.all(page.workers().map((worker) => worker.evaluate(() => memory.buffer.byteLength)));
  return sizes.reduce((sum, size) => sum + size / 1e6, 0);
}

/** What the page's process holds once its garbage is collected. */
async function processMegabytes(page) {
  for (const place of [page, ...page.workers()]) await place.evaluate(() => globalThis.gc());
  const { processInfo } = await (await browser().newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const ids = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
  return (
    Math.max(
      ...String(execFileSync("ps", ["-o", "rss=", "-p", ids.join()]))
        .trim()
        .split(/\s+/),
    ) / 1000
  );
}

test("all workers together stay under 220 MB with a photo, and flat over 200 suggestions and 48 megapixels", async (t) => {
  const { page } = await visit(t, { inWorker: keepMemory });
  await page.evaluate(async () => {
    globalThis.classifier = await load();
    await classifier.suggest({ title: "Red mug", photo: await mug() });
  });
  const [first, held] = [await workersMegabytes(page), await processMegabytes(page)];
  const best = await page.evaluate(async () => {
    const canvas = new OffscreenCanvas(8000, 6000);
    canvas.getContext("2d").drawImage(await createImageBitmap(await mug()), 0, 0, 8000, 6000);
    const photo = await canvas.convertToBlob({ type: "image/jpeg" });
    canvas.width = 0;
    for (let at = 0; at < 200; at++) {
      await classifier.suggest({
        title: `Mug number ${at}`,
        photo: at % 20 ? photo : new ImageData(Uint8ClampedArray.of(at, 0, 0, 255), 1),
      });
    }
    return (await classifier.suggest({ photo })).suggestions[0].id;
  });
  const last = await workersMegabytes(page);
  t.diagnostic(`workers: ${first.toFixed(0)} MB, then ${last.toFixed(0)} MB`);
  assert.equal(best, "mugs-cups");
  assert.ok(last <= 220 && last < first + 15);
  assert.ok((await processMegabytes(page)) < held + 100);
});

test("twenty cycles of load and dispose leave nothing behind", async (t) => {
  const { page } = await visit(t);
  const cycle = async (count) => {
    await page.evaluate(async (count) => {
      while (count-- > 0) {
        const classifier = await load();
        await classifier.suggest({ title: "Electric kettle" });
        classifier.dispose();
      }
    }, count);
    await until(() => page.workers().length === 0);
    return processMegabytes(page);
  };
  const [before, after] = [await cycle(3), await cycle(20)];
  // One classifier that was left would hold about 40 MB.
  assert.ok(after < before + 80, `${before} MB, then ${after} MB`);
});
