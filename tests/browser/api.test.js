/* global load, mug, failure, classifier */
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { withoutRelaxedSimd } from "../../scripts/plain-simd.js";
import { assertSameAnswer, filesOf, MUG, SHOP, until, useBrowser } from "./support.js";

const { visit, cli, scratch } = useBrowser();

for (const [module, inPage] of [["relaxed"], ["plain", withoutRelaxedSimd]]) {
  test(`the ${module} module answers as the command line does`, async (t) => {
    const { page, downloads } = await visit(t, { inPage });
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
    assert.ok(downloads(`${module}-.*wasm`) === 1 && downloads(/webgpu|tools/) === 0);
  });
}

test("a seller who only types downloads no large encoder", async (t) => {
  const { page, downloads } = await visit(t);
  const { best, progress } = await page.evaluate(async () => {
    const progress = [];
    const classifier = await load({ onProgress: (event) => progress.push(event) });
    return { best: (await classifier.suggest({ title: "Oak coffee table" })).suggestions[0].id, progress };
  });
  assert.equal(best, "coffee-tables");
  assert.deepEqual(
    ["photo", "large_text", "large_text_names", "photo_names", "small_text_labels"].flatMap(filesOf).filter(downloads),
    [],
  );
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
  // The core, the decoder, and the photo encoder's two.
  await until(() => page.workers().length === 4);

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

test("only a taxonomy in a table costs the tools module", async (t) => {
  const { page, downloads } = await visit(t);
  const best = async ([name, text]) =>
    (await (await load({ taxonomy: new File([text], name) })).suggest({ title: "Sofa" })).suggestions[0].id;
  assert.deepEqual([await page.evaluate(best, ["tree.txt", "Mugs\nSofas"]), downloads(/tools/)], ["Sofas", 0]);
  assert.equal(await page.evaluate(best, ["tree.csv", "id;parent_id;name\n1;;Home\n2;1;Mugs\n3;1;Sofas"]), "3");
});

test("what the encoders cannot read is never read quietly", async (t) => {
  const { page } = await visit(t);
  const { alone, withPhoto, spanish, names, japanese } = await page.evaluate(async () => {
    const classifier = await load({ model: "scratch/model" });
    const titles = ["Sillón de terciopelo", "Hervidor eléctrico con filtro", "Bicicleta de montaña"];
    const raw = (text, quality) => load({ taxonomy: new File([text], "tree.txt"), quality });
    return {
      alone: await classifier.suggest({ title: "Electric kettle の箱" }),
      withPhoto: await classifier.suggest({ title: "赤いマグカップ", photo: await mug() }),
      spanish: await classifier.suggestAll(titles.map((title) => ({ title }))),
      names: await (await raw("Sartenes\nSillones\nJuguetes\nZapatos", "compact")).suggest({ title: "Muñeca" }),
      japanese: await failure(raw("家具 > ソファ\n家電")),
    };
  });
  assert.deepEqual([withPhoto.suggestions[0].id, withPhoto.used], ["Kitchen > Mugs", ["photo"]]);
  for (const { confident, warnings } of [alone, withPhoto]) assert.ok(confident === null && /script/.test(warnings));
  assert.match(spanish[0].warnings.join(), /titles do not look English/);
  assert.match(names.warnings.join(), /names do not look English/);
  assert.match(japanese, /^bad-taxonomy: .*native command line/);
});

test("a correction takes effect at once, and can be saved, restored and exported", async (t) => {
  const { page } = await visit(t);
  const { before, after, restored, elsewhere, csv, failures } = await page.evaluate(async (taxonomy) => {
    const classifier = await load({ model: "scratch/model" });
    const photo = new File([await mug()], "mug.png");
    const listings = [
      { title: "=Zorvex Glide 3000" },
      { title: "Zorvex Glide 5000, boxed" },
      { title: "Sofa" },
      { photo },
    ];
    const before = await classifier.suggestAll(listings);
    await classifier.learn(listings[0], "Bicycles");
    await classifier.learn(listings[0], "kitchen > kettles");
    await classifier.learn({ photo }, "Furniture > Desks");
    const corrections = JSON.parse(JSON.stringify(await classifier.saveCorrections()));
    const changed = await load({ taxonomy: { categories: taxonomy.categories.slice(1) }, corrections });
    const calls = [
      classifier.learn({ title: "Mug" }, "Kitchen"),
      classifier.learn({}, "Bicycles"),
      load({ corrections: { format: 2 } }),
      load({ corrections: { format: 1, corrections: [{ ...corrections.corrections[0], vectors: { photo: [1] } }] } }),
    ];
    return {
      failures: await Promise.all(calls.map(failure)),
      before,
      after: await classifier.suggestAll(listings),
      restored: await (await load({ model: "scratch/model", corrections })).suggestAll(listings),
      elsewhere: [
        (await changed.suggest({ photo })).suggestions[0].id,
        (await changed.saveCorrections()).corrections.length,
      ],
      csv: await (await classifier.exportCorrections()).text(),
    };
  }, SHOP);
  const ids = (answers) => answers.map(({ suggestions }) => suggestions[0].id);
  assert.notDeepEqual(ids(before).slice(0, 2), ids(after).slice(0, 2));
  assert.deepEqual(ids(after), ["Kitchen > Kettles", "Kitchen > Kettles", "Furniture > Sofas", "Furniture > Desks"]);
  assert.equal(after[0].confident.id, "Kitchen > Kettles");
  assert.deepEqual(restored, after);
  assert.deepEqual(elsewhere, ["Furniture > Desks", 2]);
  assert.deepEqual(
    failures.map((text) => text.split(":")[0]),
    ["bad-option", "empty-listing", "newer-model", "bad-option"],
  );
  writeFileSync(join(scratch, "corrections.csv"), csv);
  copyFileSync(MUG, join(scratch, "mug.png"));
  cli("train", "corrections.csv", "--taxonomy", "shop.json", "-o", "taught");
  assert.match(csv, /'=Zorvex Glide 3000,,Kitchen > Kettles\r?\n,mug.png,Furniture > Desks/);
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

test("several photos count together, and one that is bad only warns", async (t) => {
  const { page } = await visit(t);
  const [one, twice, mixed, partly, many, none] = await page.evaluate(async () => {
    const classifier = await load({ model: "scratch/model" });
    const [photo, blank, bad] = [await mug(), new ImageData(8, 8), new Blob(["no photo"])];
    const lists = [photo, [photo, photo], [blank, photo], [bad, photo], Array(9).fill(photo)];
    const unchosen = classifier.suggest({ title: "Sofa", photo: [new File([], "")] });
    return Promise.all([...lists.map((photo) => classifier.suggest({ photo })), unchosen]);
  });
  assertSameAnswer(twice, one);
  assert.equal(mixed.suggestions[0].id, "Kitchen > Mugs");
  assert.notEqual(mixed.suggestions[0].probability, one.suggestions[0].probability);
  assert.deepEqual(partly.suggestions, one.suggestions);
  assert.match(partly.warnings.join(), /^photo 1 is not used: the photo cannot be decoded/);
  assert.deepEqual([many.warnings, none.warnings], [["only the first 8 photos are used"], []]);
});

test("a saved model has the command line's files, and loads with no large text", async (t) => {
  const { page } = await visit(t);
  const { manifest, names, raw, saved, damaged } = await page.evaluate(async (taxonomy) => {
    const classifier = await load({ taxonomy });
    const files = await classifier.save();
    const listing = { title: "Red coffee cup", photo: await mug() };
    const spoiled = files.map((file, at) => (at === 0 ? new File(["x"], file.name) : file));
    return {
      manifest: JSON.parse(await files.at(-1).text()),
      names: files.map(({ name }) => name),
      raw: await classifier.suggest(listing),
      saved: await (await load({ model: files })).suggest(listing),
      damaged: await Promise.all([spoiled, files.slice(0, -1)].map((model) => failure(load({ model })))),
    };
  }, SHOP);
  assert.deepEqual(saved, raw);
  assert.deepEqual(
    names.sort(),
    Object.values(manifest.parts)
      .flat()
      .map(({ name }) => name)
      .concat("manifest.json")
      .sort(),
  );
  const built = JSON.parse(readFileSync(join(scratch, "model/manifest.json"), "utf8"));
  assert.deepEqual(Object.keys(manifest.parts), Object.keys(built.parts));
  for (const part of ["taxonomy", "words", "small_text", "photo"])
    assert.deepEqual(manifest.parts[part], built.parts[part]);
  assert.match(damaged.join("\n"), /^bad-model: .*checksum.*\nbad-model: the model has no manifest.json/);
});

test("a catalogue is answered as its listings are one by one, by workers that then go", async (t) => {
  const { page } = await visit(t);
  const { all, single, progress } = await page.evaluate(async () => {
    const classifier = await load({ model: "scratch/model" });
    const listings = Array.from({ length: 600 }, (_, at) => ({ title: `${["Sofa", "Kettle", "Bike"][at % 3]} ${at}` }));
    const progress = [];
    const all = await classifier.suggestAll([...listings, {}], { onProgress: ({ done }) => progress.push(done) });
    const single = await Promise.all(listings.map((listing) => classifier.suggest(listing)));
    return { all: all.map((answer) => answer.code ?? answer), single, progress };
  });
  assert.deepEqual(all, [...single, "empty-listing"]);
  assert.ok(progress.length > 3 && progress.at(-1) === 601);
  await until(() => page.workers().length === 1);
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
    /^download: cannot load .*nowhere\/manifest.json: the server answered 404/,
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
