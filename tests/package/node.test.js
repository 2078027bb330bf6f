import assert from "node:assert/strict";
import { execFile, execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { APPS } from "../../scripts/tarball.js";
import { assertSameAnswer, commandLineIn, MUG, SHOP } from "../browser/support.js";

const cwd = mkdtempSync(join(APPS, "scratch-"));
after(() => rmSync(cwd, { recursive: true }));
writeFileSync(join(cwd, "shop.json"), JSON.stringify(SHOP));

const options = { cwd, encoding: "utf8", env: { ...process.env, AISLEWISE_CACHE: join(cwd, "cache") } };
const npx = (...args) => spawnSync("npx", ["--no", "--", "aislewise", ...args], options);
const native = commandLineIn(cwd);
/** Runs `work` in a process of its own, which has to end by itself. */
function inNode(work, ...args) {
  const script = `console.log(JSON.stringify(await (${work})(...${JSON.stringify(args)})))`;
  return JSON.parse(execFileSync(process.execPath, ["--input-type=module", "--eval", script], options));
}

test("importing it on a server fetches nothing and touches no window", () => {
  const touched = inNode(async () => {
    const touched = [];
    for (const name of ["window", "document", "fetch", "Worker", "location"]) {
      Object.defineProperty(globalThis, name, { get: () => void touched.push(name) });
    }
    for (const entry of ["aislewise", "aislewise/picker", "aislewise/catalogue"]) await import(entry);
    await import(import.meta.resolve("aislewise/picker").replace(".node", ""));
    return touched;
  });
  assert.deepEqual(touched, []);
});

test("npx aislewise build writes a folder that Node and the native command line answer alike from", () => {
  assert.match(
    npx("build", "shop.json", "-o", "public/categories").stderr,
    /Wrote a compact model .* in [\d.]+ s, with \d+ cores/,
  );
  const [answer, failure] = inNode(async (file) => {
    const [{ load }, { readFileSync }] = await Promise.all([import("aislewise"), import("node:fs")]);
    const classifier = await load({ model: "public/categories" });
    const failure = classifier.suggest({ photo: new Blob(["no photo"]) }).catch(({ code }) => code);
    return Promise.all([classifier.suggest({ title: "Red coffee cup", photo: readFileSync(file) }), failure]);
  }, MUG);
  const flags = ["--json", "--title", "Red coffee cup", "--photo", MUG];
  assertSameAnswer(answer, JSON.parse(native("suggest", "--model", "public/categories", ...flags)));
  assertSameAnswer(answer, JSON.parse(native("suggest", "--taxonomy", "shop.json", ...flags)));
  assert.equal(failure, "bad-photo");
});

const namedIn = (folder) => readFileSync(join(cwd, folder, "manifest.json"), "utf8").match(/\w+\.bin/g);

test("building again keeps one earlier model's files, and a folder with another manifest is refused", () => {
  native("build", "shop.json", "-o", "again");
  const others = ["keep.txt", `${"0".repeat(32)}.bin`];
  for (const name of [...others, ".manifest.json.a1b2c3"]) writeFileSync(join(cwd, "again", name), "");
  for (let build = 0; build < 2; build++) {
    const earlier = namedIn("again");
    assert.equal(npx("build", "-o", "again").status, 0);
    const expected = [...earlier, ...namedIn("again"), "manifest.json", ...others];
    assert.deepEqual(new Set(readdirSync(join(cwd, "again"))), new Set(expected));
  }
  assert.match(native("suggest", "--model", "again", "--title", "Dog bed"), /Dog Beds/);

  mkdirSync(join(cwd, "app"));
  writeFileSync(join(cwd, "app/manifest.json"), '{"name":"My app"}');
  assert.match(npx("build", "-o", "app").stderr, /manifest would be lost/);
  assert.equal(readFileSync(join(cwd, "app/manifest.json"), "utf8"), '{"name":"My app"}');
  assert.deepEqual([npx("build").status, npx("build", "missing.json", "-o", "x").status], [2, 1]);
});

test("npx aislewise classify writes what the native command line does", () => {
  native("build", "shop.json", "-o", "model");
  const rows = ["1;Electric kettle;;", `2;;${MUG};`, "3;Leather sofa;missing.jpg;Mine", "4;;;", "5;qzx;;"];
  writeFileSync(join(cwd, "in.csv"), `\ufeff${["SKU;Name;Image;Aisle", ...rows].join("\r\n")}\r\n`);
  // Probabilities may differ in their last digit, and causes are in each platform's words.
  const read = (name) =>
    readFileSync(join(cwd, name), "utf8").replace(/\d[.,]\d+|"?the photo is not used: cannot read .*/g, "");
  for (const flags of [[], ["--fill", "Aisle"]]) {
    const { status, stderr } = npx("classify", "in.csv", "--model", "model", "-o", "node.csv", ...flags);
    assert.equal(status, 0, stderr);
    native("classify", "in.csv", "--model", "model", "-o", "native.csv", ...flags);
    assert.equal(read("node.csv"), read("native.csv"));
  }
  assert.match(read("node.csv"), /\n1;Electric kettle;;Kitchen > Kettles\r\n.*;Mine\r\n4;;;\r\n5;qzx;;\r\n$/s);
  const review = readFileSync(join(cwd, "node.review.xlsx"));
  const again = npx("classify", "node.review.xlsx", "--model", "model", "--fill", "category", "-o", "node.xlsx");
  assert.match(again.stderr, /a file of their own/);
  assert.deepEqual(readFileSync(join(cwd, "node.review.xlsx")), review);
  assert.equal(npx("classify", "in.csv", "--model", "model", "-o", "node.xlsx").status, 0);
  assert.deepEqual(
    ["node.xlsx", "node.review.xlsx"].map((name) => read(name).slice(0, 2)),
    ["PK", "PK"],
  );
});

test("two builds into one folder at once leave a whole model", async () => {
  writeFileSync(join(cwd, "other.txt.gz"), gzipSync("Mugs\nHats\n"));
  const build = (tree) => promisify(execFile)("npx", ["--no", "--", "aislewise", "build", tree, "-o", "both"], options);
  for (let round = 0; round < 3; round++) {
    await Promise.all(["shop.json", "other.txt.gz"].map(build));
    assert.match(native("suggest", "--model", "both", "--photo", MUG), /Mugs/);
  }
});

test("npx aislewise classify spares its inputs, and writes through a link", () => {
  native("build", "shop.json", "-o", "model");
  writeFileSync(join(cwd, "tree.csv"), "path\nMugs\n");
  writeFileSync(join(cwd, "rows.csv"), "title\nMug\n");
  symlinkSync("tree.csv", join(cwd, "to-tree.csv"));
  symlinkSync("new.tsv", join(cwd, "to-new.tsv"));
  assert.match(npx("classify", "rows.csv", "--taxonomy", "tree.csv", "-o", "to-tree.csv").stderr, /write over it/);
  assert.match(npx("classify", "rows.csv", "--model", "model", "-o", `model/${namedIn("model")[0]}`).stderr, /over it/);
  assert.equal(readFileSync(join(cwd, "tree.csv"), "utf8"), "path\nMugs\n");
  assert.equal(npx("classify", "rows.csv", "--model", "model", "-o", "to-new.tsv").status, 0);
  assert.match(readFileSync(join(cwd, "new.tsv"), "utf8"), /\nMug\tKitchen > Mugs\t/);
});

test("hundreds of calls at once print no warning, and a huge photo's memory is given back", () => {
  const { warnings, keptMegabytes } = inNode(async (file) => {
    const [{ load }, { readFileSync }] = await Promise.all([import("aislewise"), import("node:fs")]);
    const [classifier, warnings, { signal }] = [await load(), [], new AbortController()];
    process.on("warning", ({ name }) => warnings.push(name));
    await Promise.all(Array.from({ length: 200 }, () => classifier.suggest({ photo: readFileSync(file) }, { signal })));

    // A black BMP of 100 megapixels, at one bit each.
    const photo = Buffer.alloc(62 + 10_240 ** 2 / 8);
    photo.write("BM");
    [photo.length, 0, 62, 40, 10_240, 10_240, 0x10001].forEach((word, at) => photo.writeUInt32LE(word, 2 + 4 * at));
    const before = process.memoryUsage.rss();
    await classifier.suggest({ photo });
    const kept = () => (process.memoryUsage.rss() - before) / 1e6;
    for (let wait = 0; wait < 100 && kept() > 100; wait++) await new Promise((resolve) => setTimeout(resolve, 100));
    return { warnings, keptMegabytes: kept() };
  }, MUG);
  assert.deepEqual(warnings, []);
  assert.ok(keptMegabytes <= 100, `${keptMegabytes}`);
});
