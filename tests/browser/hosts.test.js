// One engine serves the command line, Node and the page, so the three have to agree.
/* global load, mug */
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertSameAnswer, DIST, MUG, useBrowser } from "./support.js";

const { visit, cli, scratch } = useBrowser();
const photoPath = (name) => MUG.replace("mug.png", name);
globalThis.load = (await import(join(DIST, "index.node.js"))).load;
globalThis.mug = (name) => new Blob([readFileSync(photoPath(name))]);

// One Cyrillic name does not make a tree foreign, and a path may pass through a placeholder.
const TREE =
  "Kitchen > Mugs\nKitchen > Kettles\nFurniture > Sofas\nFurniture > Desks\nUncategorized > Kites\nКниги\n" +
  "Garden\nClothing\nShoes\nPhones\nMusic\nTools\n";
const LESSONS = [
  [{ title: "Zorvex Glide 3000" }, "Kitchen > Kettles"],
  [{ title: "zorvex  glide 3000" }, "Furniture > Desks"],
  [{ title: "Quillam lot", photos: ["mug-transparent.png"] }, "Kitchen > Mugs"],
];
const LISTINGS = [
  { title: "Leather sofa" },
  { title: "Stunt kite" },
  { title: "Zorvex Glide 3000, boxed" },
  { title: "Red coffee cup", photos: ["mug.png", "mug-sideways.jpg"] },
  { photos: Array(9).fill("mug.png") },
];

/** Runs in Node and in the page. */
async function answers([model, lessons, listings]) {
  const withPhotos = async ({ title, photos = [] }) => ({
    title,
    photo: await Promise.all(photos.map((it) => mug(it))),
  });
  const classifier = await load({ model, device: "cpu" });
  for (const [listing, category] of lessons) await classifier.learn(await withPhotos(listing), category);
  const all = await classifier.suggestAll(await Promise.all(listings.map(withPhotos)), { top: 1 });
  return { all, corrections: await classifier.saveCorrections() };
}

for (const quality of ["compact", "best"]) {
  test(`all three hosts answer alike at ${quality}, with corrections and several photos`, async (t) => {
    writeFileSync(join(scratch, "tree.txt"), TREE);
    cli("build", "tree.txt", "-o", quality, "--quality", quality);
    const node = await answers([join(scratch, quality), LESSONS, LISTINGS]);
    const page = await (await visit(t)).page.evaluate(answers, [`scratch/${quality}`, LESSONS, LISTINGS]);

    const kept = ({ corrections }) => corrections.corrections.map(({ category }) => category);
    assert.deepEqual([kept(node), kept(page)], Array(2).fill(["Furniture > Desks", "Kitchen > Mugs"]));
    assert.deepEqual(
      page.all.map(({ suggestions }) => suggestions[0].id),
      ["Furniture > Sofas", "Uncategorized > Kites", "Furniture > Desks", "Kitchen > Mugs", "Kitchen > Mugs"],
    );
    writeFileSync(join(scratch, "corrections.json"), JSON.stringify(page.corrections));
    const common = ["--model", quality, "--corrections", "corrections.json", "--json", "--top", "1"];
    for (const [at, { title, photos = [] }] of LISTINGS.entries()) {
      const flags = [...(title ? ["--title", title] : []), ...photos.flatMap((name) => ["--photo", photoPath(name)])];
      const native = JSON.parse(cli("suggest", ...common, ...flags));
      for (const { all } of [node, page]) assertSameAnswer(all[at], native);
    }
  });
}

test("all three hosts choose the same quality for a tree", async (t) => {
  const { page } = await visit(t);
  const qualityOf = async (text) => (await load({ taxonomy: new File([text], "tree.txt") })).quality;
  const trees = { compact: TREE, best: "Cocina > Tazas\nMuebles > Sillones\nJuguetes\nZapatos" };
  for (const [quality, tree] of Object.entries(trees)) {
    writeFileSync(join(scratch, "tree.txt"), tree);
    cli("build", "tree.txt", "-o", "chosen");
    const native = JSON.parse(readFileSync(join(scratch, "chosen/manifest.json"), "utf8")).quality;
    assert.deepEqual([native, await qualityOf(tree), await page.evaluate(qualityOf, tree)], Array(3).fill(quality));
  }
});
