// A static server on this machine only, for the demo, the tests and the benchmarks.

import { once } from "node:events";
import { createServer } from "node:http";
import { resolve } from "node:path";
import sirv from "sirv";
import { root } from "./shell.js";

/**
 * Answers a request itself and returns true, or leaves it to the folders.
 * @typedef {(request: import("node:http").IncomingMessage, response: import("node:http").ServerResponse) => boolean} Intercept
 */

/**
 * Serves each folder under its URL prefix. If `port` is taken, or not given, a free one is used.
 * @param {Record<string, string>} folders
 * @param {{ port?: number, intercept?: Intercept }} [options]
 * @returns {Promise<{ url: string, close: () => void }>}
 */
export async function serve(folders, { port = 0, intercept } = {}) {
  const mounts = Object.entries(folders)
    .sort(([a], [b]) => b.length - a.length)
    .map(([prefix, folder]) => ({ prefix, handle: sirv(resolve(root, folder), { dev: true, etag: true }) }));
  const server = createServer((request, response) => {
    if (intercept?.(request, response)) return;
    const mount = mounts.find(({ prefix }) => request.url?.startsWith(prefix));
    if (!mount) return void response.writeHead(404).end();
    request.url = request.url?.slice(mount.prefix.length - 1);
    mount.handle(request, response);
  });
  const listen = (/** @type {number} */ port) => once(server.listen(port, "127.0.0.1"), "listening");
  await listen(port).catch(() => listen(0));
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${address.port}/`, close: () => server.close().closeAllConnections() };
}
