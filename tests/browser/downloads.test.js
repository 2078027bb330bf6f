/* global load, mug, failure, controller */
import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { serve } from "../../scripts/serve.js";
import { DIST, filesOf, until, useBrowser } from "./support.js";

const { visit, cli, scratch } = useBrowser();
const files = filesOf("small_text");
const kettle = async () => (await (await load()).suggest({ title: "Electric kettle" })).suggestions[0].id;

test("two loads at once download each file once, and a damaged cached file is fetched again", async (t) => {
  const { page, downloads } = await visit(t);
  await page.evaluate(() => Promise.all([load(), load()]).then(() => undefined));
  assert.deepEqual([...new Set(files.map(downloads))], [1]);
  await page.evaluate(async (file) => {
    const cache = await caches.open("aislewise");
    const bytes = new Uint8Array(await (await cache.match(`/aislewise/${file}`)).arrayBuffer());
    bytes[1000] ^= 1;
    await cache.put(`/aislewise/${file}`, new Response(bytes));
  }, files[0]);
  assert.equal(await page.evaluate(kettle), "kettles");
  assert.deepEqual(files.map(downloads), [2, ...files.slice(1).map(() => 1)]);
});

test("load, dispose, load works, as does aborting the first at once, and each file is downloaded once", async (t) => {
  const { page, downloads } = await visit(t);
  await page.evaluate(async () => {
    const controller = new AbortController();
    const aborted = failure(load({ signal: controller.signal }));
    controller.abort();
    await Promise.all([aborted, load().then((classifier) => classifier.dispose())]);
  });
  assert.equal(await page.evaluate(kettle), "kettles");
  assert.deepEqual([...new Set([...files, /wasm$/].map(downloads))], [1]);
});

const badAnswers = {
  "a page in place of a file": [files[1], (response) => response.end("<html>")],
  "a page in place of the module": ["wasm", (response) => response.end("<html>")],
  "a cut-off file": [
    files[1],
    (response) => response.end(readFileSync(join(DIST, "model", files[1])).subarray(0, 9999)),
  ],
};
for (const [fault, [file, answer]] of Object.entries(badAnswers)) {
  test(`${fault} is an error that names the URL, and is not kept`, async (t) => {
    let broken = true;
    const intercept = (request, response) => broken && request.url.endsWith(file) && Boolean(answer(response));
    const { page } = await visit(t, { intercept });
    assert.match(await page.evaluate(() => failure(load())), new RegExp(`^download: .*http.*${file}: .*checksum`));
    broken = false;
    assert.equal(await page.evaluate(kettle), "kettles");
  });
}

test("a site that is deployed again in the middle of a download gives the new model, whole", async (t) => {
  cpSync(join(scratch, "model"), join(scratch, "live"), { recursive: true });
  writeFileSync(join(scratch, "next.txt"), "Tents\nElectric kettles");
  let deployed = false;
  const intercept = ({ url }) => {
    if (url.endsWith(".bin") && !deployed) {
      rmSync(join(scratch, "live"), { recursive: true });
      cli("build", "next.txt", "-o", "live");
    }
    deployed ||= url.endsWith(".bin");
  };
  const { page } = await visit(t, { intercept });
  const { suggestions } = await page.evaluate(async () =>
    (await load({ model: "scratch/live" })).suggest({ title: "Kettle" }),
  );
  assert.deepEqual(
    suggestions.map(({ id }) => id),
    ["Electric kettles", "Tents"],
  );
});

test("an open page still reads its first photo after its model has been built again", async (t) => {
  cpSync(join(scratch, "model"), join(scratch, "served"), { recursive: true });
  const { page } = await visit(t);
  await page.evaluate(async () => void (globalThis.classifier = await load({ model: "scratch/served" })));
  writeFileSync(join(scratch, "other.txt"), "Tents\nKites");
  cli("build", "other.txt", "-o", "served");
  const { suggestions } = await page.evaluate(async () => globalThis.classifier.suggest({ photo: await mug() }));
  assert.equal(suggestions[0].id, "Kitchen > Mugs");
});

test("assetsUrl takes every file from another origin", async (t) => {
  const intercept = (request, response) => !response.setHeader("access-control-allow-origin", "*");
  const cdn = await serve({ "/v1/": DIST }, { intercept });
  t.after(cdn.close);
  const policy = `default-src 'self'; script-src 'self' 'wasm-unsafe-eval' ${cdn.url}; connect-src 'self' ${cdn.url}; worker-src blob:`;
  const { page, downloads } = await visit(t, { policy });
  const ask = async (assetsUrl) => (await load({ assetsUrl })).suggest({ photo: await mug() });
  assert.equal((await page.evaluate(ask, `${cdn.url}v1`)).suggestions[0].id, "mugs-cups");
  assert.equal(downloads(/workers|model/), 0);
});

test("a newer model is refused", async (t) => {
  const intercept = (request, response) => request.url.endsWith(".json") && Boolean(response.end('{"format":99}'));
  const { page } = await visit(t, { intercept });
  assert.match(await page.evaluate(() => failure(load({ model: "later/" }))), /^newer-model: .*later.*upgrade/);
});

test("an abort in mid-download rejects at once, and a retry keeps the finished files", async (t) => {
  let stalled = true;
  const { page, downloads } = await visit(t, { intercept: (request) => stalled && request.url.endsWith(files[0]) });
  const outcome = page.evaluate(() =>
    failure(load({ signal: (globalThis.controller = new AbortController()).signal })),
  );
  await until(() => page.evaluate((file) => caches.match(`/aislewise/${file}`).then(Boolean), files[1]));
  await page.evaluate(() => controller.abort());
  assert.match(await outcome, /^AbortError/);
  stalled = false;
  assert.equal(await page.evaluate(kettle), "kettles");
  assert.deepEqual([downloads(files[0]), downloads(files[1])], [2, 1]);
});

test("a stalled download times out and is tried again", async (t) => {
  const inPage = () => {
    const wait = setTimeout;
    globalThis.setTimeout = (work, delay) => wait(work, Math.min(delay, 2000));
  };
  let stalls = 1;
  const intercept = (request, response) => {
    if (!request.url.endsWith(files[0]) || stalls-- <= 0) return false;
    response.write("a start");
    return true;
  };
  const { page, downloads } = await visit(t, { inPage, intercept });
  assert.equal(await page.evaluate(kettle), "kettles");
  assert.ok(downloads(files[0]) >= 2);
});

const brokenStorage = {
  missing: () => {
    delete globalThis.caches;
    delete Navigator.prototype.locks;
  },
  blocked: () => {
    caches.open = navigator.locks.request = () => Promise.reject(new DOMException("", "SecurityError"));
  },
  full: () => {
    Cache.prototype.put = () => Promise.reject(new DOMException("", "QuotaExceededError"));
  },
};
for (const [state, inPage] of Object.entries(brokenStorage)) {
  test(`it still classifies when storage is ${state}`, async (t) => {
    const { page } = await visit(t, { inPage });
    assert.equal(await page.evaluate(kettle), "kettles");
  });
}

test("a strict content security policy works, and one without the wasm keyword is named", async (t) => {
  const allowed = await visit(t, { policy: "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" });
  assert.equal(await allowed.page.evaluate(kettle), "kettles");
  const refused = await visit(t, { policy: "default-src 'self'" });
  assert.match(await refused.page.evaluate(() => failure(load())), /wasm-unsafe-eval/);
});
