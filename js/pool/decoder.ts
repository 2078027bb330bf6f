import { platform } from "#platform";
import { transfer } from "comlink";
import pLimit from "p-limit";
import { AislewiseError, undecodable } from "../common/errors.js";
import { once } from "../common/promises.js";
import type { Bytes } from "../common/setting.js";
import { type Owner, startCpuThread, startToolsThread } from "./thread.js";

const MAX_BYTES = 256 << 20;
/** Enough for a phone's usual photos. Our own decoder's worker is stopped after a photo that took more. */
const KEPT_MEMORY_BYTES = 128 << 20;

/** Turns photos into the pixels that the encoder takes. It has workers of its own: a large photo would hold up titles. */
export class Decoder {
  readonly #browsers = once(() => startCpuThread(this.owner));
  readonly #hasTrueCanvas = once(
    async () => platform.decodesImages && (await this.#browsers()).call((remote) => remote.hasTrueCanvas()),
  );
  #ours = once(() => startToolsThread(this.owner));
  /** So that only one file is in memory, and our decoder's worker can be stopped between two. */
  readonly #oneByOne = pLimit(1);

  constructor(private readonly owner: Owner) {}

  async pixelsOf(source: ImageBitmapSource): Promise<Bytes> {
    if (source instanceof Blob && source.size > MAX_BYTES)
      undecodable(`it is larger than the limit of ${MAX_BYTES >> 20} MiB`);
    if (await this.#hasTrueCanvas()) return this.#withCanvas(source);
    if (source instanceof Blob) return this.#oneByOne(() => this.#withOurDecoder(source));
    if (!platform.decodesImages) throw new AislewiseError("bad-photo", "in Node, a photo is a Blob or bytes");
    if (source instanceof ImageData) return (await this.#browsers()).call((remote) => remote.squashed(source));
    throw new AislewiseError("bad-photo", "this browser scrambles what is read from a canvas; pass the photo's file");
  }

  async #withCanvas(source: ImageBitmapSource): Promise<Bytes> {
    const thread = await this.#browsers();
    if (source instanceof Blob) return thread.call((remote) => remote.pixelsOf(source));
    const bitmap = await createImageBitmap(source).catch(undecodable);
    return thread.call((remote) => remote.pixelsOf(transfer(bitmap, [bitmap])));
  }

  async #withOurDecoder(photo: Blob): Promise<Bytes> {
    const [file, thread] = await Promise.all([photo.arrayBuffer().catch(undecodable), this.#ours()]);
    try {
      return await thread.call((remote) => remote.decodePhoto(transfer(file, [file])));
    } finally {
      if ((await thread.call((remote) => remote.memoryBytes()).catch(() => Infinity)) > KEPT_MEMORY_BYTES) {
        thread.stop();
        this.#ours = once(() => startToolsThread(this.owner));
      }
    }
  }
}
