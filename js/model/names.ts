import { platform } from "#platform";
import type { Report } from "../progress.js";
import type { Encoder } from "../threads/encoder.js";
import type { CpuThread } from "../threads/thread.js";
import type { Manifest, TextEncoderName } from "./parts.js";

/** Under a second of work on a CPU. */
const BATCH = { small_text: 96, large_text: 8 };

/**
 * Reads a raw taxonomy's names with one encoder, on all the cores that it may use. Each batch is kept as it is done,
 * so a later visit goes on from there, and the encoder is not even fetched if nothing is left.
 */
export async function readNames(core: CpuThread, encoder: Encoder, manifest: Manifest, report: Report): Promise<void> {
  const name = encoder.name as TextEncoderName;
  const key = await core.call((remote) => remote.namesKey(manifest.parts[name]));
  const shelf = platform.shelf(`aislewise names ${key}`);
  const unread = new Map((await core.call((remote) => remote.nameTexts(name))).entries());
  const total = unread.size;

  for (const file of await shelf.files().catch(() => [])) {
    const bytes = await shelf.get(file).catch(() => undefined);
    const rows = bytes && (await core.call((remote) => remote.restoreNames(name, file, bytes)));
    rows?.forEach((row) => unread.delete(row));
  }
  let done = total - unread.size;

  const nextBatch = async (): Promise<[number, string[]][]> => {
    // Large text is slow, and a photo counts as soon as the title's likeliest categories have been read.
    const order = name === "large_text" ? await core.call((remote) => remote.likeliest()) : unread.keys();
    const batch: [number, string[]][] = [];
    for (const row of order) {
      const texts = unread.get(row);
      if (texts && unread.delete(row) && batch.push([row, texts]) === BATCH[name]) break;
    }
    return batch;
  };
  const add = async (rows: number[], vectors: Float32Array): Promise<void> => {
    const { name: file, bytes } = await core.call((remote) => remote.addNames(name, rows, vectors));
    report((done += rows.length), total);
    await shelf.put(file, bytes).catch(() => undefined);
  };
  // The core may be busy encoding too, so no lane waits for it.
  const added: Promise<void>[] = [];
  const lane = async (): Promise<void> => {
    for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) {
      const texts = batch.map(([, texts]) => texts);
      const rows = batch.map(([row]) => row);
      added.push(add(rows, await encoder.run((remote) => remote.encodeNames(texts))));
      added.at(-1)?.catch(() => undefined);
    }
  };
  if (unread.size > 0) await encoder.start();
  report(done, total);
  const lanes = Math.min(encoder.lanes, Math.floor(unread.size / BATCH[name] / 2) || 1);
  await encoder.spread(() => Promise.all(Array.from({ length: lanes }, lane)));
  await Promise.all(added);
}
