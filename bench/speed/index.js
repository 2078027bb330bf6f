// Races aislewise against its peers on gumtree's listings, and prints the tables of docs/performance.md.
// It needs `npm run build`, and `python bench/peers.py DATA PEER`; `PYTHON` names that Python.
//
// Usage: node bench/speed/index.js DATA PEER [--only photos,typing,…] [--chart FILE.svg] [--webgpu] [-- CHROMIUM_FLAGS]

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { chromium } from "playwright-core";
import { findBrowser } from "../../scripts/browser.js";
import { commandLine, root } from "../../scripts/shell.js";
import { readRows } from "../listings.js";
import { chart, line } from "./report.js";
import { host } from "./host.js";
import { race, shareRight } from "./race.js";

const { values, positionals } = parseArgs({
  options: { only: { type: "string" }, chart: { type: "string" }, webgpu: { type: "boolean" } },
  allowPositionals: true,
});
const [data, peer] = positionals.slice(0, 2).map((folder) => resolve(folder));
const [taxonomies, scratch] = [join(data, "../taxonomies"), mkdtempSync(join(tmpdir(), "aislewise-"))];
const test = readRows(data, "gumtree/test.csv");
/** Rows from all over the set, which is sorted. @param {number} count */
const sample = (count) => Array.from({ length: count }, (_, at) => test[Math.floor((at * test.length) / count)]);

const exec = (/** @type {string} */ program, /** @type {string[]} */ ...args) =>
  execFileSync(program, args, { cwd: scratch, encoding: "utf8", stdio: "pipe" });
const python = (/** @type {string[]} */ ...args) =>
  exec(process.env.PYTHON ?? "python3", join(root, "bench/speed/native_peer.py"), peer, ...args);
exec(commandLine, "build", join(data, "gumtree/taxonomy.txt"), "-o", "gumtree");
// Only for the races that need it: the first build takes minutes.
const buildShopify = () => exec(commandLine, "build", join(taxonomies, "shopify-categories.txt"), "-o", "shopify");
const code = { "/dist/": join(root, "dist"), "/bench/": join(root, "bench/speed"), "/scripts/": join(root, "scripts") };
const server = await host({ ...code, "/models/": scratch, "/peer/": peer, "/data/": data, "/taxonomies/": taxonomies });

/**
 * Starts a browser on a profile on the disk, as a visitor has, and calls a function of `page.js` in it.
 * @param {{ profile?: string, megabits?: number }} visit
 * @param {keyof typeof import("./page.js")} name
 * @param {unknown[]} args
 * @returns {Promise<any>}
 */
async function inPage({ profile = mkdtempSync(join(scratch, "profile-")), megabits }, name, ...args) {
  const options = { executablePath: findBrowser("chromium"), args: positionals.slice(2) };
  const context = await chromium.launchPersistentContext(profile, options);
  const [page] = context.pages();
  page.on("console", (message) => message.type() === "log" && console.error(message.text()));
  if (megabits) {
    const link = { offline: false, latency: 20, downloadThroughput: megabits * 125_000, uploadThroughput: -1 };
    await (await context.newCDPSession(page)).send("Network.emulateNetworkConditions", link);
  }
  // The browser's own start is over by then.
  await page.waitForTimeout(1500);
  await page.goto(server.url);
  const call = async (/** @type {[string, string, unknown[]]} */ [url, name, args]) =>
    (await import(url))[name](...args);
  return page
    .evaluate(call, /** @type {[string, string, unknown[]]} */ (["/bench/page.js", name, args]))
    .finally(() => context.close());
}

/** @type {Record<string, () => Promise<import("./report.js").Line[]>>} */
const RACES = {
  async photos() {
    const { ours, oneCore, plain, peer, f32 } = await inPage({}, "photos", sample(50), "ordinary");
    const isolated = await inPage({}, "photos", sample(50), "isolated");
    return [
      { work: "A photo", against: "onnxruntime-web int8", ours, peer },
      { work: "The same, against its accurate form", against: "onnxruntime-web f32", ours, peer: f32, minor: true },
      { work: "The same on one core", against: "onnxruntime-web int8", ours: oneCore, peer, minor: true },
      {
        work: "A photo on an isolated page",
        against: "onnxruntime-web int8, threads",
        ours: isolated.ours,
        peer: isolated.peer,
      },
      { work: "A photo on plain SIMD (Safari)", against: "onnxruntime-web int8", ours: plain, peer },
    ];
  },
  async webgpu() {
    if (!values.webgpu) return [];
    const { ours, peer, captured } = await inPage({}, "photos", sample(100), "webgpu");
    console.error(`The peer's first call: ${Math.round(peer.first)} ms`);
    return [
      {
        work: "A photo on WebGPU",
        against: "onnxruntime-web f16",
        ours,
        peer: captured.ms < peer.ms ? captured : peer,
      },
    ];
  },
  async typing() {
    buildShopify();
    const results = await inPage({}, "typing", sample(30), readRows(data, "shopify-shops/test.csv"));
    return [{ work: "A title as it is typed, 10,595 categories", against: "Transformers.js q8", ...results }];
  },
  async best() {
    exec(commandLine, "build", join(data, "gumtree/taxonomy.txt"), "-o", "gumtree-best", "--quality", "best");
    return [
      { work: "A title at best", against: "onnxruntime-web int8", ...(await inPage({}, "titlesAtBest", sample(100))) },
    ];
  },
  async open() {
    server.state.compresses = true;
    const opening = (/** @type {(who: string) => object} */ visit) =>
      Object.fromEntries(["ours", "peer"].map((who) => [who, () => inPage(visit(who), "open", who, false)]));
    const returning = opening((who) => ({ profile: join(scratch, `${who}-profile`), megabits: 50 }));
    await race(returning, [1]);
    const [cold, cached] = [
      await race(
        opening(() => ({ megabits: 50 })),
        [1, 2, 3],
      ),
      await race(returning, [1, 2, 3, 4, 5]),
    ];
    server.state.compresses = false;
    return [
      {
        work: "Page open to first answer, cold at 50 Mbit/s",
        against: "Transformers.js q8",
        ours: cold.ours,
        peer: cold.peer,
      },
      {
        work: "Page open to first answer, cached",
        against: "Transformers.js q8",
        ours: cached.ours,
        peer: cached.peer,
      },
    ];
  },
  async early() {
    server.state.compresses = true;
    const lines = [];
    for (const tree of [undefined, "gumtree"]) {
      const cold = (/** @type {string} */ who) => [who, () => inPage({ megabits: 9 }, "open", who, false, tree)];
      const { early, full, ours, peer } = await race(
        Object.fromEntries(["early", "full", "ours", "peer"].map(cold)),
        [1, 2, 3],
      );
      const [name, minor] = [tree ? "a built model" : "the built-in tree", Boolean(tree)];
      const work = tree ? `The same with ${name}` : "Page open to first suggestion, cold at 9 Mbit/s";
      lines.push(
        { work, against: "Transformers.js q8", ours: early, peer, minor },
        {
          work: `The full answer that follows, with ${name}`,
          against: "Ours with no early answer",
          ours: full,
          peer: ours,
          minor: true,
        },
      );
    }
    server.state.compresses = false;
    return lines;
  },
  async bulk() {
    const rows = [...test, ...readRows(data, "gumtree/train.csv")].slice(0, 5000);
    const { reading, titles } = await inPage({}, "bulk", rows, 3);
    return [
      { work: "Reading a raw tree of 5,595 categories", against: "Transformers.js, batched", ...reading },
      { work: "5,000 titles in the page", against: "Transformers.js, batched", ...titles },
    ];
  },
  async native() {
    const rows = sample(200);
    const cells = rows.map(({ title, photo }) => `"${title.replaceAll('"', '""')}",${join(data, "gumtree", photo)}`);
    writeFileSync(join(scratch, "in.csv"), ["title,photo", ...cells].join("\n"));
    let answers = "";
    const classify = await race(
      {
        ours: async () => exec(commandLine, "classify", "in.csv", "--model", "gumtree", "-o", "out.csv"),
        peer: async () => (answers = python("in.csv")),
      },
      [1, 2, 3],
    );
    const labels = rows.map(({ category }) => category);
    classify.ours.right = shareRight(
      readRows(scratch, "out.csv").map((row) => row.suggested_category),
      labels,
    );
    classify.peer.right = shareRight(answers.split("\n"), labels);
    const suggest = await race(
      {
        ours: async ({ title }) =>
          exec(commandLine, "suggest", "--model", "gumtree", "--title", title).slice(8).split("\n")[0],
        peer: async ({ title }) => python("--title", title).trim(),
      },
      sample(40),
      sample(40).map(({ category }) => category),
    );
    return [
      {
        work: "classify, 200 titles and photos",
        against: "Python onnxruntime int8",
        ours: classify.ours,
        peer: classify.peer,
      },
      {
        work: "suggest, from the process's start",
        against: "Python onnxruntime int8",
        ours: suggest.ours,
        peer: suggest.peer,
      },
    ];
  },
};

async function sizes() {
  server.state.compresses = true;
  /** @type {(who: string, withPhoto: boolean, tree?: string) => Promise<string>} */
  const sent = async (who, withPhoto, tree) => {
    server.state.sent.clear();
    await inPage({}, "open", who, withPhoto, tree);
    // The encoder's download has begun by an early answer, which does not wait for it.
    const awaited = [...server.state.sent].filter(
      ([url]) => who !== "early" || !encoderFiles.some(({ name }) => url.endsWith(name)),
    );
    return (awaited.reduce((sum, [, bytes]) => sum + bytes, 0) / 1e6).toFixed(1);
  };
  /** @type {{ name: string }[]} */
  const encoderFiles = JSON.parse(readFileSync(join(scratch, "gumtree/manifest.json"), "utf8")).parts.small_text;
  console.log("\n| MB on the wire | aislewise | Peer |\n|---|---|---|");
  console.log(
    `| To an early answer; with a built model | ${await sent("early", false)}; ${await sent("early", false, "gumtree")} | |`,
  );
  console.log(`| To the first title's full answer | ${await sent("ours", false)} | ${await sent("peer", false)} |`);
  console.log(`| With photos, at \`compact\` | ${await sent("ours", true)} | ${await sent("peer", true)} |`);
  buildShopify();
  /** @type {[string, { bytes: number }[]][]} */
  const parts = Object.entries(JSON.parse(readFileSync(join(scratch, "shopify/manifest.json"), "utf8")).parts);
  const own = parts.filter(([part]) => !["small_text", "photo"].includes(part)).flatMap(([, files]) => files);
  console.log(
    `| A model of Shopify's tree, beyond the encoders | ${(own.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6).toFixed(1)} | |`,
  );
}

const wanted = values.only?.split(",") ?? [...Object.keys(RACES), "sizes"];
const lines = [];
console.log(
  "| Work | Peer | aislewise | Peer's time | Times as fast | Right: aislewise | Peer |\n|---|---|---|---|---|---|---|",
);
for (const name of wanted.filter((name) => name in RACES)) {
  const results = await RACES[name]();
  results.forEach((result) => console.log(line(result)));
  lines.push(...results);
}
if (wanted.includes("sizes")) await sizes();
if (values.chart) writeFileSync(values.chart, chart(lines));
server.close();
rmSync(scratch, { recursive: true });
