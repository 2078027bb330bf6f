import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import type { Endpoint } from "comlink";
import envPaths from "env-paths";
import type { Platform } from "./platform.js";

/** Gives a worker the globals that its script has in a browser. */
const PRELUDE = `
  const { parentPort, workerData } = require("node:worker_threads");
  globalThis.addEventListener = parentPort.addEventListener.bind(parentPort);
  globalThis.postMessage = parentPort.postMessage.bind(parentPort);
  import(workerData);`;
const WORKER_BYTES = 400e6;

export const platform: Platform = {
  assetUrl: (path) => pathToFileURL(join(dirname(fileURLToPath(import.meta.url)), path)).href,

  absolute: (address) => (/^(https?|file):/.test(String(address)) ? new URL(address) : pathToFileURL(String(address))),

  fetch: async (url, init) => (url.startsWith("file:") ? new Response(await readFile(new URL(url))) : fetch(url, init)),

  startWorker(path, _url, onError) {
    const worker = new Worker(PRELUDE, { eval: true, execArgv: [], workerData: platform.assetUrl(path) });
    worker.on("error", (error: Error) => onError(error.message));
    worker.on("exit", () => onError("it has ended"));
    const messages = new EventTarget();
    worker.on("message", (data: unknown) => messages.dispatchEvent(new MessageEvent("message", { data })));
    return {
      endpoint: Object.assign(messages, { postMessage: worker.postMessage.bind(worker) as Endpoint["postMessage"] }),
      hold: (busy) => (busy ? worker.ref() : worker.unref()),
      stop: () => void worker.terminate(),
    };
  },

  copies: () => Math.floor(process.availableMemory() / WORKER_BYTES),
  isPhone: () => false,
  isIos: () => false,

  cache(name) {
    const folder = join(process.env.AISLEWISE_CACHE ?? envPaths("aislewise", { suffix: "" }).cache, "node", name);
    return {
      get: (file) => readFile(join(folder, file)),
      put: (file, bytes) => mkdir(folder, { recursive: true }).then(() => writeFile(join(folder, file), bytes)),
      files: () => readdir(folder),
    };
  },

  decodesImages: false,
};
