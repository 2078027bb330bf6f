import { platform } from "#platform";
import { transfer } from "comlink";
import { AislewiseError, undecodable } from "./errors.js";
import type { Bytes } from "./model/parts.js";
import { once } from "./promises.js";
import type { Encoder } from "./threads/encoder.js";
import { type Owner, startCpuThread, startToolsThread } from "./threads/thread.js";
import type { Photo } from "./types.js";

/** How many different photos that are not files are known again by their pixels. */
const RECENT = 16;
const MAX_BYTES = 256 << 20;

/** Starts encoding a decoded photo, or joins the work that has started. */
export type Encode = () => Promise<Float32Array>;

/** Turns photos into vectors. One that is passed again, as on every keystroke, is not encoded again. */
export class Photos {
  readonly #files = new WeakMap<Blob, Promise<Encode>>();
  readonly #recent: { pixels: Bytes; encode: Encode }[] = [];
  // Decoding has a worker of its own: a large photo would keep titles waiting.
  readonly #imageDecoder = once(() => startCpuThread(this.owner));
  readonly #fileDecoder = once(() => startToolsThread(this.owner));

  constructor(
    private readonly encoder: Encoder,
    private readonly owner: Owner,
  ) {}

  /** Fails, before anything is downloaded for it, if this is no photo. */
  decode(photo: Photo): Promise<Encode> {
    // Anything but a file may have been drawn on since the last call.
    if (!(photo instanceof Blob)) return this.#decode(photo);
    const decoded = this.#files.get(photo) ?? this.#decode(photo);
    this.#files.set(photo, decoded);
    decoded.catch((thrown: AislewiseError) => thrown.code === "bad-photo" || this.#files.delete(photo));
    return decoded;
  }

  async #decode(photo: Photo): Promise<Encode> {
    const source = photo instanceof ArrayBuffer || ArrayBuffer.isView(photo) ? new Blob([photo]) : photo;
    const pixels = await this.#pixelsOf(source);
    const known = this.#recent.find((other) => other.pixels.every((value, index) => value === pixels[index]));
    if (known) return known.encode;
    const encode = this.#encoding(pixels);
    if (this.#recent.push({ pixels, encode }) > RECENT) this.#recent.shift();
    return encode;
  }

  /** Lets go of the pixels once it has the vector, since a catalogue's photos may be held for long. */
  #encoding(pixels: Bytes): Encode {
    return once(async () => {
      const vector = await this.encoder.run((remote) => remote.encodePhoto(pixels));
      pixels = new Uint8Array();
      return vector;
    });
  }

  async #pixelsOf(source: ImageBitmapSource): Promise<Bytes> {
    if (source instanceof Blob && source.size > MAX_BYTES)
      undecodable(`it is larger than the limit of ${MAX_BYTES >> 20} MiB`);
    if (!platform.decodesImages) {
      if (!(source instanceof Blob)) throw new AislewiseError("bad-photo", "in Node, a photo is a Blob or bytes");
      const file = await source.arrayBuffer().catch(undecodable);
      return (await this.#fileDecoder()).call((remote) => remote.decodePhoto(transfer(file, [file])));
    }
    if (source instanceof Blob) return (await this.#imageDecoder()).call((remote) => remote.pixelsOf(source));
    const [bitmap, decoder] = await Promise.all([createImageBitmap(source).catch(undecodable), this.#imageDecoder()]);
    return decoder.call((remote) => remote.pixelsOf(transfer(bitmap, [bitmap])));
  }
}
