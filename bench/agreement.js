// How often each browser module gives the command line's first path, and how long a whole `suggest` call takes.
//
// Usage: node bench/agreement.js SET_FOLDER [--rows N] [--quality best] [--webgpu] [-- CHROMIUM_FLAGS]

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { launch } from "../scripts/browser.js";
import { withoutRelaxedSimd } from "../scripts/plain-simd.js";
import { serve } from "../scripts/serve.js";
import { commandLine, run } from "../scripts/shell.js";
import { readRows } from "./listings.js";

const { values, positionals } = parseArgs({
  options: {
    rows: { type: "string", default: "100" },
    quality: { type: "string", default: "compact" },
    webgpu: { type: "boolean" },
  },
  allowPositionals: true,
});
const [set, flags] = [resolve(positionals[0]), positionals.slice(1)];
const rows = readRows(set, "test.csv").slice(0, Number(values.rows));

const scratch = mkdtempSync(join(tmpdir(), "aislewise-"));
const [model, input, output] = ["model", "in.csv", "out.csv"].map((name) => join(scratch, name));
const quoted = (/** @type {string} */ cell) => `"${cell.replaceAll('"', '""')}"`;
writeFileSync(input, ["title,photo", ...rows.map((row) => [row.title, join(set, row.photo)].map(quoted))].join("\n"));
await run(commandLine, ["build", join(set, "taxonomy.txt"), "--quality", values.quality, "-o", model]);
await run(commandLine, ["classify", input, "--model", model, "-o", output]);
const expected = readRows(output).map((row) => row.suggested_id);

const browser = await launch(flags);
const results = [];
// 6 and 12 cores make teams of 3 and 6. Where there are fewer, only their answers mean anything.
const runs = [{ module: "plain", cores: 2 }, ...[1, 2, 6, 12].map((cores) => ({ module: "relaxed", cores }))];
for (const { module, cores } of values.webgpu ? [{ module: "webgpu", cores: 2 }] : runs) {
  const server = await serve({ "/": "dist", "/built/": model, "/set/": set });
  const page = await browser.newPage();
  if (module === "plain") await page.addInitScript(withoutRelaxedSimd);
  await page.addInitScript((value) => Object.defineProperty(navigator, "hardwareConcurrency", { value }), cores);
  await page.goto(`${server.url}built/manifest.json`);
  const { ids, ...timings } = await page.evaluate(classify, { rows, onGpu: module === "webgpu" });
  results.push({
    module,
    cores,
    "same first path": ids.filter((id, row) => id === expected[row]).length,
    of: rows.length,
    ...timings,
  });
  await page.close();
  server.close();
}
console.table(results);
await browser.close();
rmSync(scratch, { recursive: true });

/**
 * Runs in the page.
 * @param {{ rows: Record<string, string>[], onGpu: boolean }} job
 */
async function classify({ rows, onGpu }) {
  if (onGpu && !(await navigator.gpu.requestAdapter())) await new Promise((resolve) => setTimeout(resolve, 2000));
  /** @type {typeof import("aislewise")} */
  const { load } = await import(`${location.origin}/index.js`);
  const open = () => load({ model: "/built/", device: onGpu ? "webgpu" : "cpu" });
  (await open()).dispose();
  /** @type {Record<string, number[]>} */
  const times = { "cached load ms": [], "title ms": [], "title and photo ms": [], "learn ms": [] };
  /** @type {<T>(name: string, work: () => Promise<T>) => Promise<T>} */
  const timed = (name, work) => {
    const start = performance.now();
    return work().finally(() => times[name].push(performance.now() - start));
  };
  const classifier = await timed("cached load ms", open);
  const ids = [];
  for (const { title, photo: path } of rows) {
    const photo = await (await fetch(`/set/${path}`)).blob();
    await timed("title ms", () => classifier.suggest({ title }));
    ids.push((await timed("title and photo ms", () => classifier.suggest({ title, photo }))).suggestions[0].id);
  }
  // Corrections come last, since they change the answers. Their time includes encoding the title.
  for (const { title, category } of rows) await timed("learn ms", () => classifier.learn({ title }, category));
  const median = (/** @type {number[]} */ all) => Number(all.sort((a, b) => a - b)[all.length >> 1].toFixed(1));
  return {
    ids,
    device: classifier.device,
    ...Object.fromEntries(Object.entries(times).map(([name, all]) => [name, median(all)])),
  };
}
