import { AislewiseError, describe } from "./errors.js";
import type { LargeEncoder } from "./large-encoder.js";
import { once } from "./promises.js";
import type { Photo } from "./types.js";

/** Starts encoding a decoded photo, or joins the work that has started. */
type Encode = () => Promise<Float32Array>;

/** Turns photos into vectors. A file that is passed again, as on every keystroke, is not even decoded again. */
export class Photos {
  readonly #files = new WeakMap<Blob, Promise<Encode>>();

  constructor(private readonly encoder: LargeEncoder) {}

  /** Fails, before anything is downloaded for it, if this is no photo. */
  decode(photo: Photo): Promise<Encode> {
    // Anything but a file may have been drawn on since the last call.
    if (!(photo instanceof Blob)) return this.#decode(photo);
    const decoded = this.#files.get(photo) ?? this.#decode(photo);
    this.#files.set(photo, decoded);
    return decoded;
  }

  async #decode(photo: Photo): Promise<Encode> {
    const source = photo instanceof ArrayBuffer || ArrayBuffer.isView(photo) ? new Blob([photo]) : photo;
    // The command line ignores colour profiles, and the two should agree.
    const bitmap = await createImageBitmap(source, { colorSpaceConversion: "none" }).catch((thrown: unknown) => {
      const advice = "use a whole JPEG, PNG, WebP or GIF file";
      throw new AislewiseError("bad-photo", `the photo cannot be decoded (${describe(thrown)}); ${advice}`);
    });
    return once(async () => {
      const vector = await this.encoder.run((remote) => remote.encodePhoto(bitmap));
      bitmap.close();
      return vector;
    });
  }
}
