import { platform } from "#platform";
import type { Report } from "../common/progress.js";
import { ENCODERS } from "../generated.js";
import type { Encoder } from "../pool/encoder.js";
import type { CpuThread } from "../pool/thread.js";

/** Rows of names that a worker takes at once: under a second of work. */
const BATCH = { light: 96, heavy: 8, onGpu: 48 };

/**
 * Reads a raw taxonomy's names with one encoder, on all the cores that it may use. Each batch is cached as it is done,
 * so a later visit goes on from there, and the encoder is not even fetched if nothing is left.
 */
export async function readNames(core: CpuThread, encoder: Encoder, report: Report): Promise<void> {
  const { name } = encoder;
  const { isLight } = ENCODERS[name];
  const cache = platform.cache(`aislewise names ${await core.call(({ engine }) => engine.namesKey(name))}`);
  const unread = new Map((await core.call(({ engine }) => engine.nameTexts(name))).entries());
  const total = unread.size;

  for (const file of await cache.files().catch(() => [])) {
    const bytes = await cache.get(file).catch(() => undefined);
    const rows = bytes && (await core.call((remote) => remote.restoreNames(name, file, bytes)));
    rows?.forEach((row) => unread.delete(row));
  }
  let done = total - unread.size;
  if (unread.size > 0) await encoder.start();
  const size = isLight ? BATCH.light : encoder.onGpu ? BATCH.onGpu : BATCH.heavy;

  const nextBatch = async (): Promise<[number, string[]][]> => {
    // A heavy encoder is slow, and a photo counts as soon as the title's likeliest categories have been read.
    const batch: [number, string[]][] = [];
    for (const row of isLight ? unread.keys() : await core.call(({ engine }) => engine.likeliestRows())) {
      const texts = unread.get(row);
      if (texts && unread.delete(row) && batch.push([row, texts]) === size) break;
    }
    return batch;
  };
  const give = async (rows: [number, Float32Array[]][]): Promise<void> => {
    const [file, bytes] = await core.call((remote) => remote.giveNames(name, rows));
    report((done += rows.length), total);
    await cache.put(file, bytes).catch(() => undefined);
  };
  // The core may be busy encoding too, so no lane waits for it.
  const given: Promise<void>[] = [];
  const lane = async (): Promise<void> => {
    for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) {
      const allTexts = batch.flatMap(([, texts]) => texts);
      const vectors = await encoder.run((remote) => remote.encodeTexts(allTexts));
      given.push(give(batch.map(([row, texts]) => [row, vectors.splice(0, texts.length)])));
      given.at(-1)?.catch(() => undefined);
    }
  };
  report(done, total);
  const lanes = Math.min(encoder.lanes, Math.floor(unread.size / size / 2) || 1);
  const reading = Promise.all(Array.from({ length: lanes }, lane));
  encoder.spreadUntil(reading);
  await reading;
  await Promise.all(given);
}
