import { AislewiseError } from "../common/errors.js";
import { once } from "../common/promises.js";
import type { Bytes } from "../common/setting.js";
import type { Photo } from "../common/types.js";
import { Decoder } from "../pool/decoder.js";
import type { Encoder } from "../pool/encoder.js";
import type { Owner } from "../pool/thread.js";

/** How many different photos that are not files are known again by their pixels. */
const RECENT = 16;

/** Starts encoding a decoded photo, or joins the work that has started. */
type Encode = () => Promise<Float32Array>;

/** Turns photos into vectors. One that is passed again, as on every keystroke, is not encoded again. */
export class Photos {
  readonly #files = new WeakMap<Blob, Promise<Encode>>();
  readonly #recent: { pixels: Bytes; encode: Encode }[] = [];
  readonly #decoder: Decoder;

  constructor(
    private readonly encoder: Encoder,
    owner: Owner,
  ) {
    this.#decoder = new Decoder(owner);
  }

  /** Fails, before anything is downloaded for it, if this is no photo. An error stands for one that could not be had. */
  decode(photo: Photo | AislewiseError): Promise<Encode> {
    if (photo instanceof AislewiseError) return Promise.reject(photo);
    // Anything but a file may have been drawn on since the last call.
    if (!(photo instanceof Blob)) return this.#decode(photo);
    const decoded = this.#files.get(photo) ?? this.#decode(photo);
    this.#files.set(photo, decoded);
    decoded.catch((thrown: AislewiseError) => thrown.code === "bad-photo" || this.#files.delete(photo));
    return decoded;
  }

  async #decode(photo: Photo): Promise<Encode> {
    const source = photo instanceof ArrayBuffer || ArrayBuffer.isView(photo) ? new Blob([photo]) : photo;
    const pixels = await this.#decoder.pixelsOf(source);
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
}
