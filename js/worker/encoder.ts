// Gathers a model's files, and holds one encoder.

import { LoadedEncoder, Parts } from "#bindings";
import type { Bytes } from "../common/setting.js";
import type { EncoderName, Part } from "../generated.js";

export let parts: Parts;
export let encoder: LoadedEncoder;

export const encoderApi = {
  addFile: (part: Part, name: string, bytes: Bytes) => (parts ??= new Parts()).add(part, name, bytes),
  startEncoder: (name: EncoderName) => void (encoder = new LoadedEncoder(name, parts)),
  encodeTexts: (texts: string[]) => encoder.encodeTexts(texts),
  encodePhoto: (pixels: Bytes) => encoder.encodePhoto(pixels),
};
export type EncoderApi = typeof encoderApi;
