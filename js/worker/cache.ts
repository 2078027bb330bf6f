import type { Wasm } from "./wasm.js";

export type Bytes = Uint8Array<ArrayBuffer>;

/**
 * Files kept under the hash of their content, and checked against it on the way out. Models share them, wherever they
 * are served from. Where the browser has no cache to give, or a full one, nothing is kept and nothing fails.
 */
export class VerifiedCache {
  constructor(
    private readonly name: string,
    private readonly wasm: Wasm,
  ) {}

  get(file: string): Promise<Bytes | undefined> {
    return this.#attempt(async (cache) => {
      const response = await cache.match(key(file));
      if (!response) return undefined;
      const bytes = new Uint8Array(await response.arrayBuffer());
      if (this.wasm.contentName(bytes) === file) return bytes;
      await cache.delete(key(file));
      return undefined;
    });
  }

  put(file: string, bytes: Bytes): Promise<void> {
    return this.#attempt((cache) => cache.put(key(file), new Response(bytes)));
  }

  async files(): Promise<string[]> {
    const requests = (await this.#attempt((cache) => cache.keys())) ?? [];
    return requests.map(({ url }) => url.slice(url.lastIndexOf("/") + 1));
  }

  async #attempt<T>(work: (cache: Cache) => Promise<T>): Promise<T | undefined> {
    try {
      return await work(await caches.open(this.name));
    } catch {
      return undefined;
    }
  }
}

function key(file: string): string {
  return `/aislewise/${file}`;
}
