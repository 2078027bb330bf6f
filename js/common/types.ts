import type { Answer, Corrections, Quality } from "../generated.js";
import type { AislewiseError } from "./errors.js";

/** A category in a taxonomy's JSON form. Only `name` is required; a missing `id` is the path. */
export interface CategoryJson {
  id?: string | number;
  name: string;
  synonyms?: readonly string[];
  /** Titles that belong in this category. */
  examples?: readonly string[];
  /** Lets a path end here although the category has children. */
  selectable?: boolean;
  children?: readonly CategoryJson[];
}

export interface TaxonomyJson {
  name?: string;
  version?: string;
  categories: readonly CategoryJson[];
}

export type Device = "cpu" | "webgpu";

/** The two forms of WebGPU's matrix product: on four bytes at once, or on floats. */
export type GpuProduct = "packed" | "float";

/** The milliseconds that one block of the photo encoder took on this device. What was too slow to wait for is missing. */
export type DeviceTimings = Partial<Record<"cpu" | GpuProduct, number>>;

export interface Progress {
  /** `"download"` counts bytes; `"names"` counts the categories whose names have been read; `"listings"` counts those. */
  task: "download" | "names" | "listings";
  /** What the work is for. */
  input: "title" | "photo";
  done: number;
  total: number;
  /** At the pace so far; `null` until there is one. */
  secondsLeft: number | null;
}

export interface LoadOptions {
  /** A URL, a `File` or parsed JSON. With neither this nor `model`, the built-in taxonomy is used. */
  taxonomy?: string | URL | Blob | TaxonomyJson;
  /** A folder that `aislewise build` or `aislewise train` wrote: its URL, or its files, as `save` returns them. */
  model?: string | URL | Iterable<File>;
  /** By default `"compact"`, or `"best"` for a taxonomy that is not in English. A built model records its own. */
  quality?: Quality;
  /** `"auto"` times WebGPU against the CPU, and takes the quicker; `"webgpu"` takes any adapter, even a software one. */
  device?: Device | "auto";
  /** Resolve as soon as titles can be answered from their words. Until the classifier is `ready`, answers are `early`. */
  early?: boolean;
  /** What `saveCorrections` gave. */
  corrections?: Corrections | null;
  /** The URL of a copy of the package's `dist` folder, to fetch its workers and weights from. */
  assetsUrl?: string | URL;
  /** Also hears about what is fetched later, such as the photo encoder. */
  onProgress?: (progress: Progress) => void;
  /** Aborts loading. Once `load` has resolved it has no effect. */
  signal?: AbortSignal;
}

/** A file, its bytes, or anything that `createImageBitmap` takes. */
export type Photo = ImageBitmapSource | BufferSource;

export interface Listing {
  title?: string | null;
  /** One photo, or a list such as a file input's `files`. The first eight count. */
  photo?: Photo | Iterable<Photo> | null;
}

export interface SuggestOptions {
  /** How many paths to return. The default is 3. */
  top?: number;
  /** The id or path of the category to stay inside. */
  within?: string;
  /** Only paths that end at a category with no children. */
  leavesOnly?: boolean;
  signal?: AbortSignal;
}

export interface SuggestAllOptions extends SuggestOptions {
  onProgress?: (progress: Progress) => void;
}

export interface Classifier {
  /** Where photos, and titles at `best`, are encoded. It is `"cpu"` until WebGPU has been needed and has passed its check. */
  readonly device: Device;
  /** What `"auto"` chose the device by, once it has had a hardware adapter to choose. */
  readonly deviceTimings: DeviceTimings | undefined;
  readonly quality: Quality;
  /** Resolves when answers are no longer `early`. After a failure, another call tries again. */
  ready(): Promise<void>;
  suggest(listing: Listing, options?: SuggestOptions): Promise<Answer>;
  /** For a catalogue, on all cores. A listing that cannot be answered gets its error in its place. */
  suggestAll(listings: readonly Listing[], options?: SuggestAllOptions): Promise<(Answer | AislewiseError)[]>;
  /** Takes a person's word for a listing's category, given as an id. Listings like it follow at once. */
  learn(listing: Listing, category: string): Promise<void>;
  /** All that it has learned, for `load` to restore. */
  saveCorrections(): Promise<Corrections>;
  /** The same as a CSV file that `aislewise train` takes. */
  exportCorrections(): Promise<File>;
  /** The quality that these titles' language calls for. */
  qualityFor(titles: readonly string[]): Promise<Quality>;
  /** The tree that it answers from. */
  taxonomy(): Promise<TaxonomyJson>;
  /** The files of a built model's folder, to serve or to pass to `load`. A raw taxonomy's names are all read first. */
  save(): Promise<File[]>;
  /** Frees the workers and their memory. Calls in flight, and later ones, reject with an `AbortError`. */
  dispose(): void;
}
