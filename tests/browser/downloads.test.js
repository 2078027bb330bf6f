/* global WorkerGlobalScope, WorkerNavigator, load, failure, controller */
import assert from "node:assert/strict";
import { test } from "node:test";
import { filesOf, until, useBrowser } from "./support.js";

const { visit } = useBrowser();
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

test("a page in place of a file is an error that names the URL, and is not kept", async (t) => {
  let broken = true;
  const intercept = (request, response) => broken && request.url.endsWith(files[1]) && Boolean(response.end("<html>"));
  const { page } = await visit(t, { intercept });
  assert.match(await page.evaluate(() => failure(load())), new RegExp(`^download: .*${files[1]}: .*checksum`));
  broken = false;
  assert.equal(await page.evaluate(kettle), "kettles");
});

test("a newer model is refused", async (t) => {
  const intercept = (request, response) => request.url.endsWith(".json") && Boolean(response.end('{"format":2}'));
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
  const inWorker = () => {
    const wait = setTimeout;
    globalThis.setTimeout = (work, delay) => wait(work, Math.min(delay, 2000));
  };
  let stalls = 1;
  const intercept = (request, response) => {
    if (!request.url.endsWith(files[0]) || stalls-- <= 0) return false;
    response.write("a start");
    return true;
  };
  const { page, downloads } = await visit(t, { inWorker, intercept });
  assert.equal(await page.evaluate(kettle), "kettles");
  assert.ok(downloads(files[0]) >= 2);
});

const brokenStorage = {
  missing: () => {
    delete WorkerGlobalScope.prototype.caches;
    delete WorkerNavigator.prototype.locks;
  },
  blocked: () => {
    caches.open = navigator.locks.request = () => Promise.reject(new DOMException("", "SecurityError"));
  },
  full: () => {
    Cache.prototype.put = () => Promise.reject(new DOMException("", "QuotaExceededError"));
  },
};
for (const [state, inWorker] of Object.entries(brokenStorage)) {
  test(`it still classifies when storage is ${state}`, async (t) => {
    const { page } = await visit(t, { inWorker });
    assert.equal(await page.evaluate(kettle), "kettles");
  });
}

test("a strict content security policy works, and one without the wasm keyword is named", async (t) => {
  const allowed = await visit(t, { policy: "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" });
  assert.equal(await allowed.page.evaluate(kettle), "kettles");
  const refused = await visit(t, { policy: "default-src 'self'" });
  assert.match(await refused.page.evaluate(() => failure(load())), /wasm-unsafe-eval/);
});
