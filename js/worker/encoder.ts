// Gathers a model's files, and holds one encoder.

import { PhotoEncoder, TextModel, Weights } from "#bindings";
import type { Bytes, EncoderName, Part } from "../model/parts.js";

const gathered = new Map<Part, Weights>();
let photoEncoder: PhotoEncoder;
export let textEncoder: TextModel;

/** What `addFile` has gathered of a part. */
export function take(part: Part): Weights {
  const weights = gathered.get(part) ?? new Weights();
  gathered.delete(part);
  return weights;
}

export const encoderApi = {
  /** Unpacks a file, unless its content is not what its name says. */
  addFile(part: Part, name: string, bytes: Bytes): boolean {
    const weights = take(part);
    gathered.set(part, weights);
    return weights.add(name, bytes);
  },

  startEncoder(name: EncoderName): void {
    if (name === "photo") photoEncoder = new PhotoEncoder(take(name));
    else textEncoder = new TextModel(name, take(name));
  },

  encodePhoto: (pixels: Bytes) => photoEncoder.encode(pixels),
  encodeTitles: (titles: string[]) => textEncoder.encodeTitles(titles),
  encodeNames: (texts: string[][]) => textEncoder.encodeNames(texts),
};
export type EncoderApi = typeof encoderApi;
