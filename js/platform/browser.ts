import { urls } from "#assets";
import { AislewiseError } from "../common/errors.js";
import type { Platform } from "./platform.js";

export const platform: Platform = {
  // Before version 8, Vite's development server moves this script, but not the files beside it.
  assetUrl: (path) => platform.absolute(urls[path]().href.replace("/.vite/deps/", "/aislewise/dist/")).href,

  absolute: (address) => new URL(address, typeof document === "undefined" ? location.href : document.baseURI),

  fetch: (url, init) => fetch(url, init),

  startWorker(_path, url, onError) {
    if (typeof Worker === "undefined") throw new AislewiseError("unsupported", "load needs web workers");
    // A worker's own script cannot come from another origin, but it may import one.
    const importer = (): string =>
      URL.createObjectURL(new Blob([`importScripts(${JSON.stringify(url)})`], { type: "text/javascript" }));
    const address = new URL(url).origin === location.origin ? url : importer();
    const worker = new Worker(address);
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      onError(event.message || `${url} could not be loaded`);
    });
    const stop = (): void => {
      worker.terminate();
      URL.revokeObjectURL(address);
    };
    return { endpoint: worker, hold: () => undefined, stop };
  },

  copies(isLight) {
    // A heavy encoder takes up to 300 MB. Only Chromium tells how much there is.
    const gigabytes = (navigator as { deviceMemory?: number }).deviceMemory ?? 0;
    return isLight ? 6 : gigabytes >= 8 ? 4 : 1;
  },

  isPhone: () => platform.isIos() || navigator.userAgent.includes("Android"),

  // An iPad calls itself a Mac.
  isIos: () => /iPhone|iPad|Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 1,

  // Keys hold no host, so models share files wherever they are served from.
  cache: (name) => ({
    async get(file) {
      const response = await (await caches.open(name)).match(`/aislewise/${file}`);
      return response && new Uint8Array(await response.arrayBuffer());
    },
    async put(file, bytes) {
      await (await caches.open(name)).put(`/aislewise/${file}`, new Response(bytes));
    },
    async files() {
      return (await (await caches.open(name)).keys()).map(({ url }) => url.slice(url.lastIndexOf("/") + 1));
    },
  }),

  decodesImages: true,
};
