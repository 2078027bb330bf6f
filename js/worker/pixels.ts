import { isCutOffJpeg, squash } from "#bindings";
import { undecodable } from "../errors.js";
import type { Bytes } from "../model/parts.js";

/** Rust squashes photos to the encoder's size. Larger ones are first brought down to this, to spare its memory. */
const LARGEST_SIDE = 896;

/** A photo's pixels as the encoder takes them, through the browser's own decoders. Closes a bitmap. */
export async function pixelsOf(photo: Blob | ImageBitmap): Promise<Bytes> {
  let source: ImageBitmap | OffscreenCanvas = photo instanceof Blob ? await decode(photo).catch(undecodable) : photo;
  const smaller = (side: number): number => (side > LARGEST_SIDE ? Math.ceil(side / 2) : side);
  // Halving averages every pixel in every browser. One big step would skip pixels in some, and alias.
  for (;;) {
    const canvas: OffscreenCanvas = new OffscreenCanvas(smaller(source.width), smaller(source.height));
    const { width, height } = canvas;
    const context = canvas.getContext("2d", { willReadFrequently: true });
    if (!context) throw new Error("the browser gives no canvas to read the photo with");
    context.drawImage(source, 0, 0, width, height);
    // These hold up to 200 MB, which the garbage collector does not see.
    if (source instanceof ImageBitmap) source.close();
    else source.width = 0;
    if (Math.max(width, height) <= LARGEST_SIDE) {
      const read = (): ImageData => context.getImageData(0, 0, width, height);
      const { data } = await Promise.resolve().then(read).catch(undecodable);
      return squash(width, height, new Uint8Array(data.buffer)) as Bytes;
    }
    source = canvas;
  }
}

async function decode(file: Blob): Promise<ImageBitmap> {
  if (isCutOffJpeg(new Uint8Array(await file.arrayBuffer()))) throw new Error("the file is cut off");
  // The command line ignores colour profiles, and the two should agree.
  return createImageBitmap(file, { colorSpaceConversion: "none" });
}
