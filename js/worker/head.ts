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
export const isDraftName = (name: string): boolean => wasm.isDraftName(name);
export const parseManifest = (json: Bytes, place: string): Manifest => wasm.parseManifest(json, place) as Manifest;
export const newManifest = (quality: Quality, scripts: string[], parts: Manifest["parts"]): Manifest =>
  wasm.newManifest(quality, scripts, parts) as Manifest;

export const maxTaxonomyBytes = (): number => wasm.Head.maxBytes();

export const isTable = (file: Bytes, name: string): boolean => wasm.Head.isTable(file, name);

export function parseTaxonomy(file: Bytes, name: string): void {
  head = wasm.Head.parse(file, name);
}

/** Passes gathered parts on to the head. */
export function give(parts: Part[]): void {
  for (const part of parts) head.give(part, take(part));
}

/** Makes the head from a built model's gathered parts. */
export function loadBuilt(scripts: string[], parts: Part[], nameEncoder: TextEncoderName): void {
  head = wasm.Head.load(take("taxonomy"), scripts);
  give(parts);
  head.loadTitleNames(nameEncoder);
}

export const pack = (part: Part): NamedBytes[] => (head.pack(part) as Bytes[]).map(named);
export const taxonomyJson = (): string => head.taxonomyJson();
export const areNamesEnglish = (): boolean => head.isEnglish(textEncoder);
export const areEnglish = (titles: string[]): boolean => wasm.isEnglish(titles, textEncoder);

export const namesKey = (encoderFiles: unknown): string =>
  contentName(new TextEncoder().encode(JSON.stringify([head.namesKey(), encoderFiles])));
export const nameTexts = (encoder: TextEncoderName): string[][] => head.nameTexts(encoder);
export const likeliest = (): Uint32Array => head.likeliest();
export const finishNames = (encoder: TextEncoderName): void => head.finishNames(encoder);

/** Takes a batch of name vectors, and returns it as a file: a count, that many rows, and their vectors. */
export function addNames(encoder: TextEncoderName, rows: number[], vectors: Float32Array): NamedBytes {
  head.addNames(encoder, Uint32Array.from(rows), vectors);
  const buffer = new ArrayBuffer(4 * (1 + rows.length + vectors.length));
  new Uint32Array(buffer).set([rows.length, ...rows]);
  new Float32Array(buffer).set(vectors, 1 + rows.length);
  return named(new Uint8Array(buffer));
}

/** Takes such a file unless it is damaged, and returns its rows. */
export function restoreNames(encoder: TextEncoderName, name: string, bytes: Bytes): number[] {
  if (contentName(bytes) !== name) return [];
  const { buffer } = new Uint8Array(bytes);
  const rows = new Uint32Array(buffer, 4, new Uint32Array(buffer)[0]);
  head.addNames(encoder, rows, new Float32Array(buffer, 4 + rows.byteLength));
  return [...rows];
}

export const checkOptions = (choice: Choice): void => head.checkOptions(choice);

export async function suggest(reading: Reading, choice: Choice): Promise<Answer> {
  [reading.vectors.small_text] = await textEncoder.encodeTitles([reading.title]);
  return answer(reading, choice);
}

export function answerAll(readings: Reading[], choice: Choice): (Answer | Failure)[] {
  return readings.map((reading) => orFailure(() => answer(reading, choice)));
}

export const correctable = (label: string): string => head.correctable(label);

/** Takes each correction, or gives why it cannot. */
export function learnAll(corrections: { reading: Reading; category: string }[]): (Failure | undefined)[] {
  return corrections.map(({ reading, category }) => orFailure(() => void head.learn(evidenceOf(reading), category)));
}

function orFailure<T>(work: () => T): T | Failure {
  try {
    return work();
  } catch (thrown) {
    return toFailure(thrown);
  }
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
