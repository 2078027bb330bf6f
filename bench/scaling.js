// Times what else a user calls, on made-up input of the usual size and of ten times that.
//
// Usage: node bench/scaling.js    (after `npm run build`)

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { commandLine, root } from "../scripts/shell.js";

/** @type {typeof import("aislewise")} */
const { load } = await import(join(root, "dist/index.node.js"));
/** @type {typeof import("aislewise/catalogue")} */
const { readCatalogue } = await import(join(root, "dist/catalogue.node.js"));

const cwd = mkdtempSync(join(tmpdir(), "aislewise-"));
const cli = (/** @type {string} */ line) => execFileSync(commandLine, line.split(" "), { cwd, stdio: "ignore" });
const write = (/** @type {string} */ name, /** @type {string[]} */ lines) =>
  writeFileSync(join(cwd, name), lines.join("\n"));
/** @type {<T>(count: number, make: (at: number) => T) => T[]} */
const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));

const KINDS = ["table", "boots", "kettle", "jumper", "bike", "phone case", "garden hose", "lamp", "guitar", "tent"];
const DETAILS = ["red", "black", "large", "small", "vintage", "new", "oak", "handmade", "steel", "wool"];
/** Nothing is in the cache. */
const fresh = () => Math.floor(Math.random() * 1e6);
const path = (/** @type {number} */ at) => `${KINDS[at % 10]} > ${DETAILS[Math.floor(at / 10) % 10]}`;
const title = (/** @type {number} */ at) => `${path(at).split(" > ").reverse().join(" ")} ${fresh()}`;
const tree = (/** @type {number} */ count) => many(count, (at) => `${path(at)} > model ${fresh()} ${at}`);
const labelled = (/** @type {number} */ count) =>
  write("rows.csv", ["title,category", ...many(count, (at) => `${title(at)},${path(at)}`)]);

write("shop.txt", many(100, path));
cli("build shop.txt -o shop");
const open = () => load({ model: join(cwd, "shop") });
/** @param {number} count */
async function corrected(count) {
  const classifier = await open();
  for (let at = 0; at < count; at++) await classifier.learn({ title: title(at) }, path(at));
  return classifier;
}
/** Writes a catalogue back as it does after classifying. @param {string} name */
async function rewrite(name) {
  const catalogue = await readCatalogue(new File([readFileSync(join(cwd, name))], name));
  await catalogue.write(
    { categories: [{ name: "Mugs" }] },
    catalogue.listings.map(() => "Mugs"),
  );
  catalogue.dispose();
}

/**
 * Each job's usual size, and a function that gets one of some size ready and returns the work to time.
 * @type {Record<string, [number, (count: number) => unknown]>}
 */
const JOBS = {
  "`build`, categories": [200, (count) => (write("tree.txt", tree(count)), () => cli("build tree.txt -o built"))],
  "`train`, titles": [2000, (count) => (labelled(count), () => cli("train rows.csv --taxonomy shop.txt -o trained"))],
  "`eval`, titles": [2000, (count) => (labelled(count), () => cli("eval rows.csv --model shop"))],
  "`taxonomy` from a table, categories": [
    10_000,
    (count) => (write("tree.csv", ["path", ...tree(count)]), () => cli("taxonomy tree.csv")),
  ],
  "`taxonomy --diff`, categories, half of them renamed": [
    10_000,
    (count) => {
      const old = tree(count);
      write("old.txt", old);
      write(
        "new.txt",
        old.map((line, at) => (at % 2 ? `${line}s` : line)),
      );
      return () => cli("taxonomy old.txt --diff new.txt");
    },
  ],
  "Node: CSV in and out, rows": [20_000, (count) => (labelled(count), () => rewrite("rows.csv"))],
  "Node: XLSX in and out, rows": [
    10_000,
    (count) => {
      write("blank.csv", ["title,sku", ...many(count, (at) => `,${at}`)]);
      cli("classify blank.csv --model shop -o rows.xlsx");
      return () => rewrite("rows.xlsx");
    },
  ],
  "Node: `load` of a raw taxonomy, categories": [
    200,
    (count) => async () => (await load({ taxonomy: new File([tree(count).join("\n")], "tree.txt") })).dispose(),
  ],
  "Node: `suggestAll`, titles": [
    500,
    async (count) => {
      const classifier = await open();
      return () => classifier.suggestAll(many(count, (at) => ({ title: title(at) })));
    },
  ],
  "Node: one more `learn` and a `suggest`, corrections so far": [
    300,
    async (count) => {
      const classifier = await corrected(count);
      return () => classifier.learn({ title: title(1) }, path(1)).then(() => classifier.suggest({ title: title(2) }));
    },
  ],
};

console.log("| Work, and what is counted | Usual | Seconds | At ten times that |\n|---|---|---|---|");
for (const [name, [usual, prepare]] of Object.entries(JOBS)) {
  const seconds = [];
  for (const count of [usual, 10 * usual]) {
    const work = /** @type {() => unknown} */ (await prepare(count));
    const start = performance.now();
    await work();
    seconds.push(((performance.now() - start) / 1000).toPrecision(2));
  }
  console.log(`| ${name} | ${usual.toLocaleString("en")} | ${seconds.join(" | ")} |`);
}
rmSync(cwd, { recursive: true });
