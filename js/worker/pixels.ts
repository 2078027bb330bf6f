/** Rust squashes photos to the encoder's size. Larger ones are first brought down to this, to spare its memory. */
const LARGEST_SIDE = 896;

/** A bitmap's pixels. Closes the bitmap. */
export function pixelsOf(bitmap: ImageBitmap): ImageData {
  const smaller = (side: number): number => (side > LARGEST_SIDE ? Math.ceil(side / 2) : side);
  let source: ImageBitmap | OffscreenCanvas = bitmap;
  // Halving averages every pixel in every browser. One big step would skip pixels in some, and alias.
  for (;;) {
    const canvas: OffscreenCanvas = new OffscreenCanvas(smaller(source.width), smaller(source.height));
    const { width, height } = canvas;
    const context = canvas.getContext("2d", { willReadFrequently: true });
    if (!context) throw new Error("the browser gives no canvas to read the photo with");
    context.drawImage(source, 0, 0, width, height);
    bitmap.close();
    if (Math.max(width, height) <= LARGEST_SIDE) return context.getImageData(0, 0, width, height);
    source = canvas;
  }
}
