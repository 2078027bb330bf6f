// The model folder's vocabulary, as `src/model/manifest.rs` defines it.

import type { Quality } from "../types.js";

export type Bytes = Uint8Array<ArrayBuffer>;
export type TextEncoderName = "small_text" | "large_text";
export type EncoderName = TextEncoderName | "photo";
export type Part =
  | EncoderName
  | `${TextEncoderName}_${"concepts" | "labels" | "names"}`
  | "taxonomy"
  | "words"
  | "concept_words"
  | "photo_names"
  | "head";

export interface ModelFile {
  name: string;
  bytes: number;
}

export interface Manifest {
  quality: Quality;
  scripts?: string[];
  parts: Partial<Record<Part, ModelFile[]>>;
}

export const MANIFEST = "manifest.json";
