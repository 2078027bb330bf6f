import { platform } from "#platform";
import { AislewiseError, describe } from "../common/errors.js";
import { onAbort } from "../common/promises.js";
import type { Bytes } from "../common/setting.js";

const TRIES = 3;
/** How long a download may bring no new bytes. */
const STALL_MS = 20_000;
/** Far more than any file of a model or any taxonomy has. */
const MAX_BYTES = 128 << 20;

export interface Download {
  signal?: AbortSignal;
  onBytes?: (count: number) => void;
  /** For a file that is named by its hash: takes the content, or says that it is not the right one. */
  accept?: (bytes: Bytes) => boolean | Promise<boolean>;
}

/** A URL's content. Over a network, failures, stalls and content that is not accepted are tried again. */
export async function download(url: string, { signal, onBytes, accept }: Download): Promise<Bytes> {
  for (let attempt = 1; ; attempt++) {
    // Only a file that is named by its hash may come from the browser's own cache unasked.
    const cache = !accept ? "no-cache" : attempt === 1 ? "default" : "reload";
    const received = await receive(url, cache, { signal, onBytes }).catch(describe);
    signal?.throwIfAborted();
    if (typeof received !== "string" && (await accept?.(received)) !== false) return received;
    const cause = typeof received === "string" ? received : "it does not match its checksum; upload it again";
    if (url.startsWith("file:")) throw new AislewiseError("io", `cannot load ${url}: ${cause}`);
    if (attempt === TRIES) throw new AislewiseError("download", `cannot load ${url}: ${cause}`);
    await new Promise((resolve) => setTimeout(resolve, 200 * attempt));
  }
}

/** A file's content. Of one that is over `limit`, it gives one byte more, which is enough for it to be refused. */
export async function startOf(file: Blob, limit: number): Promise<Bytes> {
  return new Uint8Array(await file.slice(0, limit + 1).arrayBuffer());
}

async function receive(url: string, cache: RequestCache, { signal, onBytes }: Download): Promise<Bytes> {
  signal?.throwIfAborted();
  const request = new AbortController();
  const stopWatching = onAbort(signal, () => request.abort());
  let timer: ReturnType<typeof setTimeout> | undefined;
  const restartTimer = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => request.abort(new Error("the connection stalled")), STALL_MS);
  };
  try {
    restartTimer();
    const response = await platform.fetch(url, { cache, signal: request.signal });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    let count = 0;
    const counter = new TransformStream<Bytes, Bytes>({
      transform(chunk, output) {
        restartTimer();
        count += chunk.length;
        if (count > MAX_BYTES) request.abort(new Error(`it is larger than the limit of ${MAX_BYTES >> 20} MiB`));
        request.signal.throwIfAborted();
        onBytes?.(count);
        output.enqueue(chunk);
      },
    });
    return new Uint8Array(await new Response(response.body?.pipeThrough(counter)).arrayBuffer());
  } catch (thrown) {
    throw request.signal.aborted ? request.signal.reason : thrown;
  } finally {
    clearTimeout(timer);
    stopWatching();
    request.abort();
  }
}
