// A worker in this role holds one large encoder, on the CPU or the GPU.

import type { LargeText, PhotoEncoder } from "#bindings";
import type { Device } from "../types.js";
import { fetchParts, type Folder, type Report } from "./download.js";
import { pixelsOf } from "./pixels.js";
import { cpuModule, gpuModule } from "./wasm.js";

export type LargeEncoderName = "photo" | "large_text";

let photoEncoder: PhotoEncoder;
let largeText: LargeText;
let lastPhoto: { pixels: ImageData; vector: Promise<Float32Array> } | undefined;

export async function startEncoder(
  name: LargeEncoderName,
  folder: Folder,
  device: Device | "auto",
  report: Report,
): Promise<void> {
  const wasm = await (device === "cpu" ? cpuModule() : gpuModule(device === "webgpu"));
  const [weights] = await fetchParts(wasm, folder, [name], report);
  if (name === "photo") photoEncoder = new wasm.PhotoEncoder(weights);
  else largeText = new wasm.LargeText(weights);
}

export function encodePhoto(bitmap: ImageBitmap): Promise<Float32Array> {
  const pixels = pixelsOf(bitmap);
  if (!lastPhoto || !areSame(lastPhoto.pixels, pixels)) {
    lastPhoto = {
      pixels,
      vector: photoEncoder.encode(pixels.width, pixels.height, new Uint8Array(pixels.data.buffer)),
    };
  }
  return lastPhoto.vector;
}

export function encodeTitle(title: string): Promise<Float32Array | undefined> {
  return largeText.encodeTitle(title);
}

export function encodeNames(texts: string[][]): Promise<Float32Array> {
  return largeText.encodeNames(texts);
}

function areSame(a: ImageData, b: ImageData): boolean {
  const [first, second] = [a, b].map(({ data }) => new Uint32Array(data.buffer));
  return a.width === b.width && a.height === b.height && first.every((pixel, index) => pixel === second[index]);
}
