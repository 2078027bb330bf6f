import type { Core } from "#bindings";
import { VerifiedCache } from "./cache.js";
import type { Folder, Report } from "./download.js";
import type { Wasm } from "./wasm.js";

/** Gives a vector for each category's texts, one after another. */
export type EncodeNames = (texts: string[][]) => Float32Array | Promise<Float32Array>;

/** A second or two of work on a CPU. */
const BATCH = { small_text: 256, large_text: 12 };

/**
 * Reads a raw taxonomy's names with one encoder. Each batch is cached as it is done, as a count, that many
 * categories and their vectors, so a later visit goes on from there, and `encode` is not called if nothing is left.
 */
export async function readNames(
  wasm: Wasm,
  core: Core,
  folder: Folder,
  encoder: keyof typeof BATCH,
  encode: EncodeNames,
  report: Report,
): Promise<void> {
  const key = wasm.contentName(new TextEncoder().encode(JSON.stringify([core.namesKey(), folder.parts[encoder]])));
  const cache = new VerifiedCache(`aislewise names ${key}`, wasm);
  const total = core.nameCount();
  let done = 0;
  const add = ({ buffer }: Uint8Array<ArrayBuffer>): void => {
    const [count] = new Uint32Array(buffer, 0, 1);
    done = core.addNames(encoder, new Uint32Array(buffer, 4, count), new Float32Array(buffer, 4 + 4 * count));
  };

  for (const file of await cache.files()) {
    const batch = done < total ? await cache.get(file) : undefined;
    if (batch) add(batch);
  }
  while (done < total) {
    report(done, total);
    const { categories, texts } = core.unreadNames(encoder, BATCH[encoder]) as {
      categories: number[];
      texts: string[][];
    };
    const vectors = await encode(texts);
    const batch = new Uint8Array(4 * (1 + categories.length + vectors.length));
    new Uint32Array(batch.buffer).set([categories.length, ...categories]);
    new Float32Array(batch.buffer).set(vectors, 1 + categories.length);
    add(batch);
    await cache.put(wasm.contentName(batch), batch);
  }
  report(total, total);
}
