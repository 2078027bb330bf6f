// The core: a worker that holds the head beside small text, and gives the answers.

import * as wasm from "#bindings";
import { type Failure, toFailure } from "../errors.js";
import type { Bytes, Manifest, Part, TextEncoderName } from "../model/parts.js";
import type { Choice } from "../options.js";
import type { Answer, Quality } from "../types.js";
import { take, textEncoder } from "./encoder.js";

/** What the encoders made of a listing. */
export interface Reading {
  title: string;
  /** `null` for a blank title. */
  vectors: Partial<Record<TextEncoderName, Float32Array | null>>;
  photos?: Float32Array[];
  /** Why there is no vector for any of its photos. */
  photoError?: string;
  warnings: string[];
}

export interface NamedBytes {
  name: string;
  bytes: Bytes;
}

let head: wasm.Head;

export const contentName = (bytes: Bytes): string => wasm.contentName(bytes);
export const parseManifest = (json: Bytes, place: string): Manifest => wasm.parseManifest(json, place) as Manifest;
export const newManifest = (quality: Quality, parts: Manifest["parts"]): Manifest =>
  wasm.newManifest(quality, parts) as Manifest;

export const maxTaxonomyBytes = (): number => wasm.Head.maxBytes();

export function parseTaxonomy(file: Bytes, name: string): void {
  head = wasm.Head.parse(file, name);
}

/** Takes in the gathered parts of a built model, of which the taxonomy comes first. */
export function loadParts(parts: Part[]): void {
  for (const part of parts) {
    if (part === "taxonomy") head = wasm.Head.load(take(part));
    else head.loadPart(part, take(part));
  }
}

export const pack = (part: Part): NamedBytes[] => (head.pack(part) as Bytes[]).map(named);
export const taxonomyJson = (): string => head.taxonomyJson();
export const defaultQuality = (): Quality => head.defaultQuality(textEncoder) as Quality;

export const namesKey = (encoderFiles: unknown): string =>
  contentName(new TextEncoder().encode(JSON.stringify([head.namesKey(), encoderFiles])));
export const nameTexts = (encoder: TextEncoderName): [number, string[]][] => head.nameTexts(encoder);
export const likeliest = (): Uint32Array => head.likeliest();
export const finishNames = (encoder: TextEncoderName): void => head.finishNames(encoder);

/** Takes a batch of name vectors, and returns it as a file: a count, that many categories, and their vectors. */
export function addNames(encoder: TextEncoderName, categories: number[], vectors: Float32Array): NamedBytes {
  head.addNames(encoder, Uint32Array.from(categories), vectors);
  const buffer = new ArrayBuffer(4 * (1 + categories.length + vectors.length));
  new Uint32Array(buffer).set([categories.length, ...categories]);
  new Float32Array(buffer).set(vectors, 1 + categories.length);
  return named(new Uint8Array(buffer));
}

/** Takes such a file unless it is damaged, and returns its categories. */
export function restoreNames(encoder: TextEncoderName, name: string, bytes: Bytes): number[] {
  if (contentName(bytes) !== name) return [];
  const { buffer } = new Uint8Array(bytes);
  const categories = new Uint32Array(buffer, 4, new Uint32Array(buffer)[0]);
  head.addNames(encoder, categories, new Float32Array(buffer, 4 + categories.byteLength));
  return [...categories];
}

export const checkOptions = (choice: Choice): void => head.checkOptions(choice);

export async function suggest(reading: Reading, choice: Choice): Promise<Answer> {
  [reading.vectors.small_text] = await textEncoder.encodeTitles([reading.title]);
  return answer(reading, choice);
}

export function answerAll(readings: Reading[], choice: Choice): (Answer | Failure)[] {
  return readings.map((reading) => {
    try {
      return answer(reading, choice);
    } catch (thrown) {
      return toFailure(thrown);
    }
  });
}

function answer(reading: Reading, choice: Choice): Answer {
  const result = head.suggest(evidenceOf(reading), choice) as Answer;
  result.warnings.push(...reading.warnings);
  return result;
}

function evidenceOf({ title, vectors, photos, photoError }: Reading): wasm.Evidence {
  const evidence = new wasm.Evidence(title, photoError);
  for (const encoder of ["small_text", "large_text"] as const) {
    if (vectors[encoder]) evidence.add(encoder, vectors[encoder]);
  }
  if (photos) evidence.add("photo", Float32Array.from(photos.flatMap((vector) => [...vector])));
  return evidence;
}

function named(bytes: Bytes): NamedBytes {
  return { name: contentName(bytes), bytes };
}
