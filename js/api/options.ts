// Callers may not use TypeScript, so options are checked here, where the message can name them.

import { platform } from "#platform";
import { AislewiseError } from "../common/errors.js";
import type { Setting } from "../common/setting.js";
import type { Listing, LoadOptions, Photo, SuggestOptions } from "../common/types.js";
import type { Input, Options } from "../generated.js";

export function settingOf(options: LoadOptions, life: AbortSignal): Setting {
  const { taxonomy, model, quality, device = "auto", assetsUrl } = options;
  expect([undefined, "compact", "best"].includes(quality), 'quality must be "compact" or "best"');
  expect(["auto", "cpu", "webgpu"].includes(device), 'device must be "auto", "cpu" or "webgpu"');
  expect(!model || (!taxonomy && !quality), "a built model has its own taxonomy and quality");
  expect(!model || isAddress(model) || isList(model), "model must be a URL, or the files of a model's folder");
  expect(model !== "" && taxonomy !== "", "a model's or a taxonomy's URL must not be empty");
  const assets = assetsUrl && absolute(assetsUrl).href.replace(/\/?$/, "/");
  const asFile = (tree: object): Blob => (tree instanceof Blob ? tree : new Blob([JSON.stringify(tree)]));
  return {
    model: model ? (isAddress(model) ? absolute(model) : [...model]) : undefined,
    taxonomy: taxonomy ? (isAddress(taxonomy) ? absolute(taxonomy) : asFile(taxonomy)) : undefined,
    quality,
    device,
    early: Boolean(options.early),
    corrections: options.corrections ? JSON.stringify(options.corrections) : undefined,
    assetUrl: (path) => (assets ? new URL(path, assets).href : platform.assetUrl(path)),
    onProgress: (progress) => void (life.aborted || options.onProgress?.(progress)),
    life,
  };
}

/** The options that are set, in a form that Rust reads. */
export function checkOptions({ top, within, leavesOnly }: SuggestOptions): Partial<Options> {
  expect(top === undefined || (Number.isInteger(top) && top > 0), "top must be a whole number, 1 or more");
  expect(within === undefined || typeof within === "string", "within must be a category's id or path, as a string");
  return { ...(top !== undefined && { top: Math.min(top, 2 ** 31) }), within, leavesOnly: Boolean(leavesOnly) };
}

export function textOf(listing: Listing | undefined, input: Input): string {
  const text = listing?.[input] ?? "";
  expect(typeof text === "string", `${input} must be a string`);
  return text;
}

export function photosOf(listing: Listing | undefined): Photo[] {
  const photo = listing?.photo ?? [];
  // A form's data holds an empty, nameless file where none was chosen.
  const isGiven = (photo: Photo | null): boolean =>
    photo instanceof File ? photo.name !== "" || photo.size > 0 : !!photo;
  return (isList(photo) ? [...photo] : [photo]).filter(isGiven);
}

function isAddress(value: unknown): value is string | URL {
  return typeof value === "string" || value instanceof URL;
}

function isList(value: unknown): value is Iterable<unknown> {
  return typeof value === "object" && value !== null && Symbol.iterator in value && !ArrayBuffer.isView(value);
}

function absolute(address: string | URL): URL {
  try {
    return platform.absolute(address);
  } catch {
    throw new AislewiseError("bad-option", `"${String(address)}" is not a URL`);
  }
}

function expect(holds: boolean, message: string): asserts holds {
  if (!holds) throw new AislewiseError("bad-option", message);
}
