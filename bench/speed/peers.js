// The peers in the page, each set up as well as we know how.

const MINILM = "Xenova/all-MiniLM-L6-v2";
const SIDE = 224;
const TRANSFORMERS = "/peer/node_modules/@huggingface/transformers";
const BATCH = 32;

/** @param {string} url @returns {Promise<any>} */
const imported = (url) => import(url);

/**
 * Gives the path whose vector, worked out beforehand, is nearest to a vector.
 * @param {string} tree
 * @param {string} encoder
 * @param {"f32" | "i8"} [precision] The smaller download, or the quicker product.
 */
export async function nearest(tree, encoder, precision = "f32") {
  const [paths, buffer] = await Promise.all([
    fetch(`/peer/${tree}.json`).then((response) => /** @type {Promise<string[]>} */ (response.json())),
    fetch(`/peer/${tree}.${encoder}.${precision}`).then((response) => response.arrayBuffer()),
  ]);
  const names = precision === "f32" ? new Float32Array(buffer) : Float32Array.from(new Int8Array(buffer));
  return (/** @type {Float32Array} */ vector) => {
    let [best, highest] = [0, -Infinity];
    for (let row = 0, at = 0; row < paths.length; row++) {
      let a = 0,
        b = 0,
        c = 0,
        d = 0;
      for (let column = 0; column < vector.length; column += 4, at += 4) {
        a += names[at] * vector[column];
        b += names[at + 1] * vector[column + 1];
        c += names[at + 2] * vector[column + 2];
        d += names[at + 3] * vector[column + 3];
      }
      if (a + b + c + d > highest) [best, highest] = [row, a + b + c + d];
    }
    return paths[best];
  };
}

/** @param {number} threads */
async function transformers(threads) {
  const library = await imported(`${TRANSFORMERS}/dist/transformers.min.js`);
  Object.assign(library.env, { allowLocalModels: true, allowRemoteModels: false, localModelPath: "/peer/" });
  // Its default runtime also holds WebGPU, and is twice the size.
  const runtime = `${location.origin}${TRANSFORMERS}/node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded`;
  const wasmPaths = { mjs: `${runtime}.mjs`, wasm: `${runtime}.wasm` };
  Object.assign(library.env.backends.onnx.wasm, { numThreads: threads, wasmPaths });
  return library;
}

/**
 * Transformers.js's MiniLM. Texts of about one length go together, so that little is padding.
 * @returns {Promise<(texts: string[]) => Promise<Float32Array[]>>}
 */
export async function smallText(threads = 1) {
  const extract = await (await transformers(threads)).pipeline("feature-extraction", MINILM, { dtype: "q8" });
  return async (texts) => {
    const order = [...texts.keys()].sort((a, b) => texts[a].length - texts[b].length);
    const vectors = new Array(texts.length);
    for (let start = 0; start < order.length; start += BATCH) {
      const places = order.slice(start, start + BATCH);
      const { data } = await extract(
        places.map((at) => texts[at]),
        { pooling: "mean", normalize: true },
      );
      places.forEach((at, row) => (vectors[at] = data.subarray(384 * row, 384 * (row + 1))));
    }
    return vectors;
  };
}

/**
 * @param {string} name
 * @param {"wasm" | "webgpu"} provider
 * @param {object} [options]
 */
async function session(name, provider, options, threads = 1) {
  const ort = await imported(`/peer/node_modules/onnxruntime-web/dist/ort.${provider}.min.mjs`);
  ort.env.wasm.numThreads = threads;
  return {
    ort,
    model: await ort.InferenceSession.create(`/peer/${name}.onnx`, { executionProviders: [provider], ...options }),
  };
}

/** @returns {Promise<(title: string) => Promise<Float32Array>>} */
export async function largeText() {
  const tokenizer = await (await transformers(1)).AutoTokenizer.from_pretrained("siglip");
  const { ort, model } = await session("text.int8", "wasm");
  return async (title) => {
    const options = { padding: "max_length", max_length: 64, truncation: true, return_tensor: false };
    const ids = Int32Array.from(tokenizer(title.toLowerCase(), options).input_ids);
    return (await model.run({ input: new ort.Tensor("int32", ids, [1, 64]) })).vector.data;
  };
}

/**
 * @param {string} precision
 * @param {"wasm" | "webgpu"} provider
 * @returns {Promise<(file: Blob) => Promise<Float32Array>>}
 */
export async function photo(precision, provider = "wasm", enableGraphCapture = false, threads = 1) {
  const capture = enableGraphCapture ? { enableGraphCapture, preferredOutputLocation: "gpu-buffer" } : {};
  const { ort, model } = await session(`photo.${precision}`, provider, capture, threads);
  const dims = [1, 3, SIDE, SIDE];
  if (!enableGraphCapture)
    return async (file) =>
      (await model.run({ input: new ort.Tensor("float32", await planes(file), dims) })).vector.data;
  const device = await ort.env.webgpu.device;
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC;
  const buffer = device.createBuffer({ size: 3 * SIDE * SIDE * 4, usage });
  const feeds = { input: ort.Tensor.fromGpuBuffer(buffer, { dataType: "float32", dims }) };
  return async (file) => {
    device.queue.writeBuffer(buffer, 0, await planes(file));
    return (await model.run(feeds)).vector.getData();
  };
}

/** @param {Blob} file */
async function planes(file) {
  const canvas = new OffscreenCanvas(SIDE, SIDE);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  context.drawImage(await createImageBitmap(file), 0, 0, SIDE, SIDE);
  const { data } = context.getImageData(0, 0, SIDE, SIDE);
  const values = new Float32Array(3 * SIDE * SIDE);
  for (let channel = 0; channel < 3; channel++) {
    for (let at = 0; at < SIDE * SIDE; at++) values[channel * SIDE * SIDE + at] = data[4 * at + channel] / 127.5 - 1;
  }
  return values;
}
