import type { Weights } from "#bindings";
import { AislewiseError, describe } from "../errors.js";
import type { Quality } from "../types.js";
import { type Bytes, VerifiedCache } from "./cache.js";
import type { Wasm } from "./wasm.js";

export type Part =
  "taxonomy" | "small_text" | "large_text" | "photo" | "small_text_names" | "large_text_names" | "head";

interface ModelFile {
  name: string;
  bytes: number;
}

/** A model's manifest, and where it came from. */
export interface Folder {
  url: string;
  quality: Quality;
  parts: Partial<Record<Part, ModelFile[]>>;
}

export type Report = (done: number, total: number) => void;

const TRIES = 3;
/** How long a download may bring no new bytes. */
const STALL_MS = 20_000;
/** Enough to fill the line, and few enough that little waits in memory. */
const PARALLEL_FILES = 3;

export async function openFolder(wasm: Wasm, address: string): Promise<Folder> {
  const url = new URL(address);
  url.pathname = url.pathname.replace(/\/(manifest\.json)?$/, "") + "/manifest.json";
  const manifest = wasm.parseManifest(await download(url.href), url.href) as Omit<Folder, "url">;
  return { ...manifest, url: url.href };
}

/** The arrays of some parts, unpacked as their files arrive. */
export async function fetchParts(wasm: Wasm, folder: Folder, parts: Part[], report?: Report): Promise<Weights[]> {
  const jobs = parts.map((part) => ({ weights: new wasm.Weights(), files: folder.parts[part] ?? [] }));
  const queue = jobs.flatMap(({ weights, files }) => files.map((file) => ({ weights, file })));
  const total = queue.reduce((sum, { file }) => sum + file.bytes, 0);
  const received = new Map<ModelFile, number>();
  let reported = 0;
  const advance = (file: ModelFile, bytes: number): void => {
    received.set(file, Math.min(bytes, file.bytes));
    const done = [...received.values()].reduce((sum, count) => sum + count);
    if (done > reported + total / 200 || (done === total && reported < total)) report?.((reported = done), total);
  };
  const work = async (): Promise<void> => {
    for (let job = queue.shift(); job; job = queue.shift()) {
      const { weights, file } = job;
      weights.add(await fetchFile(wasm, folder, file, (bytes) => advance(file, bytes)));
      advance(file, file.bytes);
    }
  };
  await Promise.all(Array.from({ length: PARALLEL_FILES }, work));
  return jobs.map(({ weights }) => weights);
}

async function fetchFile(
  wasm: Wasm,
  folder: Folder,
  file: ModelFile,
  onBytes: (count: number) => void,
): Promise<Bytes> {
  const cache = new VerifiedCache("aislewise", wasm);
  const fetchOnce = async (): Promise<Bytes> => {
    const cached = await cache.get(file.name);
    if (cached) return cached;
    const isWhole = (bytes: Bytes): boolean => wasm.contentName(bytes) === file.name;
    const bytes = await download(new URL(file.name, folder.url).href, onBytes, isWhole);
    await cache.put(file.name, bytes);
    return bytes;
  };
  // Another classifier or tab that wants the same file waits, and then finds it in the cache.
  // Locks are missing on insecure pages, and refused where storage is blocked.
  let result: Promise<Bytes> | undefined;
  const locks = (navigator as Partial<Navigator>).locks;
  await locks?.request(`aislewise ${file.name}`, () => (result = fetchOnce())).catch(() => undefined);
  return result ?? fetchOnce();
}

/** A URL's content. Failures, stalls and content that `isWhole` rejects are tried again. */
export async function download(
  url: string,
  onBytes?: (count: number) => void,
  isWhole?: (bytes: Bytes) => boolean,
): Promise<Bytes> {
  for (let attempt = 1; ; attempt++) {
    try {
      // Only a file that is named by its hash may come from the browser's own cache unasked.
      const bytes = await receive(url, isWhole && attempt === 1 ? "default" : isWhole ? "reload" : "no-cache", onBytes);
      if (isWhole?.(bytes) === false) throw new Error("it does not match its checksum; upload the model again");
      return bytes;
    } catch (thrown) {
      if (attempt === TRIES) throw new AislewiseError("download", `cannot download ${url}: ${describe(thrown)}`);
      await new Promise((resolve) => setTimeout(resolve, 200 * attempt));
    }
  }
}

async function receive(url: string, cache: RequestCache, onBytes?: (count: number) => void): Promise<Bytes> {
  const stalled = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const restartTimer = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => stalled.abort(new Error("the connection stalled")), STALL_MS);
  };
  try {
    restartTimer();
    const response = await fetch(url, { cache, signal: stalled.signal });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    let count = 0;
    const counter = new TransformStream<Bytes, Bytes>({
      transform(chunk, output) {
        restartTimer();
        count += chunk.length;
        onBytes?.(count);
        output.enqueue(chunk);
      },
    });
    return new Uint8Array(await new Response(response.body?.pipeThrough(counter)).arrayBuffer());
  } catch (thrown) {
    throw stalled.signal.aborted ? stalled.signal.reason : thrown;
  } finally {
    clearTimeout(timer);
  }
}
