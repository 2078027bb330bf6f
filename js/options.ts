// Callers may not use TypeScript, so options are checked here, where the message can name them.

import { AislewiseError } from "./errors.js";
import type { LoadOptions } from "./types.js";
import type { Choice, Source } from "./worker/core.js";

export function sourceOf({ taxonomy, model, quality, device }: LoadOptions): Source {
  expect([undefined, "compact", "best"].includes(quality), 'quality must be "compact" or "best"');
  expect([undefined, "auto", "cpu", "webgpu"].includes(device), 'device must be "auto", "cpu" or "webgpu"');
  if (typeof Worker === "undefined") throw new AislewiseError("unsupported", "load needs a browser with web workers");
  if (model !== undefined) {
    expect(taxonomy === undefined && quality === undefined, "a built model has its own taxonomy and quality");
    return { folderUrl: absolute(model) };
  }
  // The package's own folder is the built-in taxonomy's model at `best`, so it holds all three encoders.
  const folderUrl = new URL("./model/manifest.json", import.meta.url).href;
  if (taxonomy === undefined) return { folderUrl, quality: quality ?? "compact" };
  if (typeof taxonomy === "string" || taxonomy instanceof URL)
    return { folderUrl, quality, taxonomy: absolute(taxonomy) };
  return { folderUrl, quality, taxonomy: taxonomy instanceof Blob ? taxonomy : new Blob([JSON.stringify(taxonomy)]) };
}

/** The options that are set, in a form that Rust reads. */
export function checkChoice({ top, within, leavesOnly }: Choice): Choice {
  expect(top === undefined || (Number.isInteger(top) && top > 0), "top must be a whole number, 1 or more");
  expect(within === undefined || typeof within === "string", "within must be a category's id or path, as a string");
  return { ...(top !== undefined && { top: Math.min(top, 2 ** 31) }), within, leavesOnly: Boolean(leavesOnly) };
}

/** A worker would resolve a relative URL against its own script. */
function absolute(url: string | URL): string {
  try {
    return new URL(url, typeof document === "undefined" ? location.href : document.baseURI).href;
  } catch {
    throw new AislewiseError("bad-option", `"${String(url)}" is not a URL`);
  }
}

function expect(holds: boolean, message: string): void {
  if (!holds) throw new AislewiseError("bad-option", message);
}
