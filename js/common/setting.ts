import type { Quality } from "../generated.js";
import type { Device, Progress } from "./types.js";

/** A file's content. */
export type Bytes = Uint8Array<ArrayBuffer>;

/** `LoadOptions`, checked and with nothing relative left. */
export interface Setting {
  /** With none, the package's own folder. */
  model?: URL | File[];
  /** A raw taxonomy, to use in place of that folder's. */
  taxonomy?: URL | Blob;
  quality?: Quality;
  device: Device | "auto";
  early: boolean;
  /** As JSON. */
  corrections?: string;
  assetUrl: (path: string) => string;
  onProgress: (progress: Progress) => void;
  /** Ends all work. */
  life: AbortSignal;
}
