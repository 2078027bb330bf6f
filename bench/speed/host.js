// A static host as a good one is: it compresses, lets browsers cache, and counts what it sends.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { serve } from "../../scripts/serve.js";

/** @type {Record<string, string>} */
const TYPES = { js: "text/javascript", mjs: "text/javascript", wasm: "application/wasm", json: "application/json" };

/** @param {Record<string, string>} folders By URL prefix. */
export async function host(folders) {
  const state = { compresses: false, sent: /** @type {Map<string, number>} */ (new Map()) };
  /** @type {Map<string, Buffer>} */
  const compressed = new Map();
  /** @type {import("../../scripts/serve.js").Intercept} */
  const intercept = ({ url = "", headers }, response) => {
    // Isolation lets the peers use threads.
    response
      .setHeader("cross-origin-opener-policy", "same-origin")
      .setHeader("cross-origin-embedder-policy", "require-corp");
    if (url === "/") return Boolean(response.setHeader("content-type", "text/html").end("<!doctype html>"));
    const prefix = Object.keys(folders).find((prefix) => url.startsWith(prefix));
    if (!state.compresses || !prefix || headers.range) return false;
    try {
      const bytes = compressed.get(url) ?? gzipSync(readFileSync(join(folders[prefix], url.slice(prefix.length))));
      compressed.set(url, bytes);
      if (prefix !== "/bench/") state.sent.set(url, (state.sent.get(url) ?? 0) + bytes.length);
      const type = TYPES[url.replace(/.*\./, "")] ?? "application/octet-stream";
      const cached = { "cache-control": "max-age=86400", "content-length": bytes.length };
      return Boolean(
        response.writeHead(200, { "content-type": type, "content-encoding": "gzip", ...cached }).end(bytes),
      );
    } catch {
      return false;
    }
  };
  return { ...(await serve(folders, { intercept })), state };
}
