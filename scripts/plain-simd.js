/**
 * For a page: makes Chromium look like Safari, until the function that it returns is called. Only the first kind of
 * probe passes, which is that for plain SIMD.
 */
export function withoutRelaxedSimd() {
  const { validate } = WebAssembly;
  let plain = 0;
  WebAssembly.validate = (bytes) => (plain ||= bytes.byteLength) === bytes.byteLength && validate(bytes);
  return () => (WebAssembly.validate = validate);
}
