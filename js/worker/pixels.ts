import { isCutOffJpeg, squash } from "#bindings";
import { undecodable } from "../common/errors.js";
import type { Bytes } from "../common/setting.js";

/** Rust squashes photos to the encoder's size. Larger ones are first brought down to this, to spare its memory. */
const LARGEST_SIDE = 896;
const PROBE_SIDE = 16;
/** Other guards against fingerprinting change a few values by less, which the encoder does not see. */
const HARMLESS_NOISE = 8;

/** A photo's pixels as the encoder takes them, through the browser's own decoders. Closes a bitmap. */
export async function pixelsOf(photo: Blob | ImageBitmap): Promise<Bytes> {
  let source: ImageBitmap | OffscreenCanvas = photo instanceof Blob ? await decode(photo).catch(undecodable) : photo;
  const smaller = (side: number): number => (side > LARGEST_SIDE ? Math.ceil(side / 2) : side);
  // Halving averages every pixel in every browser. One big step would skip pixels in some, and alias.
  for (;;) {
    const canvas: OffscreenCanvas = new OffscreenCanvas(smaller(source.width), smaller(source.height));
    const { width, height } = canvas;
    const context = contextOf(canvas);
    context.drawImage(source, 0, 0, width, height);
    // These hold up to 200 MB, which the garbage collector does not see.
    if (source instanceof ImageBitmap) source.close();
    else source.width = 0;
    if (Math.max(width, height) <= LARGEST_SIDE) {
      const read = (): ImageData => context.getImageData(0, 0, width, height);
      return squashed(await Promise.resolve().then(read).catch(undecodable));
    }
    source = canvas;
  }
}

export function squashed({ width, height, data }: ImageData): Bytes {
  return squash(width, height, new Uint8Array(data.buffer, data.byteOffset, data.length)) as Bytes;
}

/** Whether a canvas gives back a known picture. With Firefox's `resistFingerprinting` it gives random pixels. */
export function hasTrueCanvas(): boolean {
  const picture = new ImageData(PROBE_SIDE, PROBE_SIDE);
  picture.data.set(picture.data.map((_, at) => (at % 4 === 3 ? 255 : (at * 37) % 256)));
  try {
    const context = contextOf(new OffscreenCanvas(PROBE_SIDE, PROBE_SIDE));
    context.putImageData(picture, 0, 0);
    const { data } = context.getImageData(0, 0, PROBE_SIDE, PROBE_SIDE);
    return picture.data.every((value, at) => Math.abs(value - data[at]) <= HARMLESS_NOISE);
  } catch {
    return false;
  }
}

function contextOf(canvas: OffscreenCanvas): OffscreenCanvasRenderingContext2D {
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("the browser gives no canvas to read the photo with");
  return context;
}

async function decode(file: Blob): Promise<ImageBitmap> {
  if (isCutOffJpeg(new Uint8Array(await file.arrayBuffer()))) throw new Error("the file is cut off");
  // The command line ignores colour profiles, and the two should agree.
  return createImageBitmap(file, { colorSpaceConversion: "none" });
}
