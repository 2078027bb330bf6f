// Times one photo, from pixels to vector, in aislewise and in onnxruntime-web: one page, one run, taking turns.
//
// Usage: node bench/photo-speed.js SET_FOLDER PEER_FOLDER [--webgpu] [-- CHROMIUM_FLAGS]

import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { launch } from "../scripts/browser.js";
import { serve } from "../scripts/serve.js";
import { readRows } from "./listings.js";

const { values, positionals } = parseArgs({ options: { webgpu: { type: "boolean" } }, allowPositionals: true });
const [set, peer, ...flags] = positionals;
const rows = readRows(set, "test.csv").slice(0, values.webgpu ? 100 : 20);

const server = await serve({ "/": "bench", "/dist/": "dist", "/set/": resolve(set), "/peer/": resolve(peer) });
const browser = await launch(flags);
const page = await browser.newPage();
await page.goto(`${server.url}dist/model/manifest.json`);
const photos = rows.map(({ photo }) => `/set/${photo}`);
const call = `import("/photo-speed-page.js").then((page) => page.race(${JSON.stringify(photos)}, ${values.webgpu}))`;
/** @type {Awaited<ReturnType<typeof import("./photo-speed-page.js").race>>} */
const { hardware, results } = await page.evaluate(call);
console.log(`Chromium ${browser.version()}, ${hardware}, ${rows.length} photos`);
console.table(results);
await browser.close();
server.close();
