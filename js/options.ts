// Callers may not use TypeScript, so options are checked here, where the message can name them.

import { platform } from "#platform";
import { AislewiseError } from "./errors.js";
import type {
  Correction,
  Corrections,
  Device,
  Listing,
  LoadOptions,
  Photo,
  Progress,
  Quality,
  SuggestOptions,
} from "./types.js";

/** `LoadOptions`, checked and with nothing relative left. */
export interface Setting {
  /** With none, the package's own folder. */
  model?: URL | File[];
  /** A raw taxonomy, to use in place of that folder's. */
  taxonomy?: URL | Blob;
  quality?: Quality;
  device: Device | "auto";
  corrections: Correction[];
  assetUrl: (path: string) => string;
  onProgress: (progress: Progress) => void;
  /** Ends all work. */
  life: AbortSignal;
}

export type Choice = Omit<SuggestOptions, "signal">;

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
    corrections: options.corrections ? checkCorrections(options.corrections) : [],
    assetUrl: (path) => (assets ? new URL(path, assets).href : platform.assetUrl(path)),
    onProgress: (progress) => void (life.aborted || options.onProgress?.(progress)),
    life,
  };
}

/** The options that are set, in a form that Rust reads. */
export function checkChoice({ top, within, leavesOnly }: Choice): Choice {
  expect(top === undefined || (Number.isInteger(top) && top > 0), "top must be a whole number, 1 or more");
  expect(within === undefined || typeof within === "string", "within must be a category's id or path, as a string");
  return { ...(top !== undefined && { top: Math.min(top, 2 ** 31) }), within, leavesOnly: Boolean(leavesOnly) };
}

export function checkListing(listing: Listing | undefined): { title: string; photos: Photo[] } {
  const title = listing?.title ?? "";
  expect(typeof title === "string", "title must be a string");
  const photo = listing?.photo ?? [];
  // A form's data holds an empty, nameless file where none was chosen.
  const isGiven = (photo: Photo | null): boolean =>
    photo instanceof File ? photo.name !== "" || photo.size > 0 : !!photo;
  return { title, photos: (isList(photo) ? [...photo] : [photo]).filter(isGiven) };
}

function checkCorrections({ format, corrections }: Corrections): Correction[] {
  if (format > 1) throw new AislewiseError("newer-model", "a later release saved the corrections; upgrade aislewise");
  expect(format === 1 && Array.isArray(corrections), "corrections must be what saveCorrections gave, parsed");
  corrections.forEach((correction: Partial<Correction> | null, at) => {
    const isVector = ([encoder, values]: [string, unknown]): boolean =>
      Array.isArray(values) &&
      values.length === (encoder === "small_text" ? 384 : 768) &&
      values.every(Number.isFinite);
    const { category, title, vectors } = correction ?? {};
    const isWhole =
      typeof category === "string" && typeof title === "string" && !!vectors && Object.entries(vectors).every(isVector);
    expect(isWhole, `correction ${at + 1} is damaged`);
  });
  return structuredClone(corrections);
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

function expect(holds: boolean, message: string): void {
  if (!holds) throw new AislewiseError("bad-option", message);
}
