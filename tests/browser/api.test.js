/* global load, mug, failure, classifier */
import assert from "node:assert/strict";
import { test } from "node:test";
import { withoutRelaxedSimd } from "../../scripts/browser.js";
import { filesOf, MUG, SHOP, until, useBrowser } from "./support.js";

const { visit, cli } = useBrowser();

function assertSameAnswer(actual, expected) {
  const shape = (answer) => JSON.stringify(answer, (key, value) => (key === "probability" ? 0 : value));
  assert.equal(shape(actual), shape(expected));
  assert.ok(Math.abs(actual.suggestions[0].probability - expected.suggestions[0].probability) < 0.03);
}

for (const [module, inWorker] of [["relaxed"], ["plain", withoutRelaxedSimd]]) {
  test(`the ${module} module answers as the command line does`, async (t) => {
    const { page, downloads } = await visit(t, { inWorker });
    const [title, photo, both, device] = await page.evaluate(async () => {
      const classifier = await load({ model: "scratch/model" });
      const [title, photo] = ["Red coffee cup", await mug()];
      const answers = [{ title }, { photo }, { title, photo }].map((listing) =>
        classifier.suggest(listing, { top: 2 }),
      );
      return [...(await Promise.all(answers)), classifier.device];
    });
    const expected = (...listing) => JSON.parse(cli("suggest", "--model", "model", "--json", "--top", "2", ...listing));
    assertSameAnswer(title, expected("--title", "Red coffee cup"));
    assertSameAnswer(photo, expected("--photo", MUG));
    assertSameAnswer(both, expected("--title", "Red coffee cup", "--photo", MUG));
    assert.deepEqual([both.suggestions[0].id, device], ["Kitchen > Mugs", "cpu"]);
    assert.ok(downloads(`${module}_bg.wasm`) > 0 && downloads("webgpu_bg.wasm") === 0);
  });
}

test("a seller who only types downloads no large encoder, and nothing carries the title", async (t) => {
  const { page, requests, downloads } = await visit(t);
  const { best, progress } = await page.evaluate(async () => {
    const progress = [];
    const classifier = await load({ onProgress: (event) => progress.push(event) });
    return { best: (await classifier.suggest({ title: "Oak coffee table" })).suggestions[0].id, progress };
  });
  assert.equal(best, "coffee-tables");
  assert.deepEqual(["photo", "large_text", "large_text_names"].flatMap(filesOf).filter(downloads), []);
  assert.ok(requests.every((request) => /^GET [\w/.]+$/.test(request) && !/oak/i.test(request)));
  assert.ok(progress.length > 2 && progress.at(-1).done === progress.at(-1).total);
});

test("a raw taxonomy answers from the title while large text reads its names, and remembers them", async (t) => {
  const { page, downloads } = await visit(t);
  const early = await page.evaluate(async (taxonomy) => {
    globalThis.classifier = await load({ taxonomy });
    return classifier.suggest({ title: "Red coffee cup", photo: await mug() });
  }, SHOP);
  assert.deepEqual(early.used, ["title"]);
  assert.match(early.warnings[0], /photo is not used yet/);

  const photoOnly = () => page.evaluate(async () => classifier.suggest({ photo: await mug() }));
  assertSameAnswer(await photoOnly(), JSON.parse(cli("suggest", "--model", "model", "--json", "--photo", MUG)));
  await until(() => page.workers().length === 2);

  await page.evaluate(async (files) => {
    const cache = await caches.open("aislewise");
    await Promise.all(files.map((file) => cache.delete(`/aislewise/${file}`)));
    globalThis.classifier = await load({ taxonomy: "scratch/shop.json" });
  }, filesOf("large_text"));
  assert.equal((await photoOnly()).suggestions[0].id, "Kitchen > Mugs");
  assert.deepEqual([...new Set(filesOf("large_text").map(downloads))], [1]);
});

test("a Spanish taxonomy in a file is read at best", async (t) => {
  const { page } = await visit(t);
  const result = await page.evaluate(async () => {
    const text = "Cocina > Tazas\nCocina > Sartenes\nMuebles > Sillones\nJuguetes\nZapatos";
    const classifier = await load({ taxonomy: new File([text], "tienda.txt") });
    return [classifier.quality, (await classifier.suggest({ title: "Muñeca de trapo" })).suggestions[0].id];
  });
  assert.deepEqual(result, ["best", "Juguetes"]);
});

test("a photo may be bytes, a large canvas, transparent or sideways", async (t) => {
  const { page } = await visit(t);
  const probabilities = await page.evaluate(async () => {
    const classifier = await load();
    const canvas = new OffscreenCanvas(4000, 3000);
    canvas.getContext("2d").drawImage(await createImageBitmap(await mug()), 0, 0, 4000, 3000);
    const bytes = new Uint8Array(await (await mug()).arrayBuffer());
    const photos = [bytes, bytes.buffer, canvas, await mug("mug-transparent.png"), await mug("mug-sideways.jpg")];
    const answers = await Promise.all(photos.map((photo) => classifier.suggest({ photo })));
    return answers.map(({ suggestions: [best] }) => (best.id === "mugs-cups" ? best.probability : 0));
  });
  assert.ok(
    probabilities.every((probability) => probability > 0.5 && Math.abs(probability - probabilities[0]) < 0.05),
    `${probabilities}`,
  );
});

test("bad input rejects with a code and a cause", async (t) => {
  const { page, downloads } = await visit(t);
  const { failures, warned } = await page.evaluate(async () => {
    const classifier = await load();
    const photo = new Blob(["not a photo"]);
    const calls = [
      classifier.suggest({ title: "  " }),
      classifier.suggest({ photo }),
      classifier.suggest({ title: "Mug" }, { top: 0 }),
      classifier.suggest({ title: "Mug" }, { within: "Kitchn & Appliances" }),
      load({ taxonomy: { categories: [] } }),
      load({ taxonomy: new File(["{"], "tree.json") }),
      load({ model: "nowhere" }),
      load({ model: "scratch/model", quality: "best" }),
    ];
    return {
      failures: await Promise.all(calls.map(failure)),
      warned: await classifier.suggest({ title: "Mug", photo }),
    };
  });
  const expected = [
    /^empty-listing: there is no title and no photo/,
    /^bad-photo: the photo cannot be decoded/,
    /^bad-option: top must be/,
    /^bad-option: within: .*did you mean "Kitchen & Appliances"/s,
    /^bad-taxonomy: taxonomy: there are no categories/,
    /^bad-taxonomy: tree.json: the JSON is malformed/,
    /^download: cannot download .*nowhere\/manifest.json: the server answered 404/,
    /^bad-option: a built model has its own/,
  ];
  expected.forEach((pattern, index) => assert.match(failures[index], pattern));
  assert.deepEqual(warned.used, ["title"]);
  assert.match(warned.warnings[0], /cannot be decoded/);
  assert.deepEqual(filesOf("photo").filter(downloads), []);
});

test("aborted and disposed calls reject with an AbortError, and no worker is left", async (t) => {
  const { page } = await visit(t);
  const failures = await page.evaluate(async () => {
    const [classifier, photo, controller] = [await load(), await mug(), new AbortController()];
    const { signal } = controller;
    const aborted = [classifier.suggest({ photo }, { signal }), load({ signal })].map(failure);
    controller.abort();
    aborted.push(failure(load({ signal })));
    await classifier.suggest({ title: "Still answering" });
    const inFlight = failure(classifier.suggest({ title: "Mug", photo }));
    classifier.dispose();
    return Promise.all([...aborted, inFlight, failure(classifier.suggest({ title: "Mug" }))]);
  });
  assert.deepEqual(
    failures.map((text) => text.split(":")[0]),
    Array(5).fill("AbortError"),
  );
  await until(() => page.workers().length === 0);
});
