// The browser's half of photo-speed.js.

/** @typedef {(pixels: ImageData) => Promise<Float32Array>} Encode */

const SIDE = 224;

/**
 * @param {string[]} urls Photos of 224 by 224.
 * @param {boolean} onGpu
 */
export async function race(urls, onGpu) {
  const hardware = onGpu ? await describeAdapter() : "one CPU thread";
  // The first is the most precise, and the others' vectors are compared with its.
  const runners = onGpu
    ? {
        "onnxruntime-web f16": await peer("f16", "webgpu"),
        "onnxruntime-web f16, graph capture": await peer("f16", "webgpu", true),
        "aislewise WebGPU": await ours("webgpu"),
      }
    : {
        "onnxruntime-web f32": await peer("f32", "wasm"),
        "onnxruntime-web int8": await peer("int8", "wasm"),
        "aislewise relaxed SIMD": await ours("relaxed"),
        "aislewise plain SIMD": await ours("plain"),
      };
  /** @type {{ name: string, encode: Encode, times: number[], cosines: number[] }[]} */
  const lanes = Object.entries(runners).map(([name, encode]) => ({ name, encode, times: [], cosines: [] }));
  for (const url of urls) {
    const pixels = await pixelsOf(url);
    let reference;
    for (const { encode, times, cosines } of lanes) {
      const start = performance.now();
      const vector = await encode(pixels);
      times.push(performance.now() - start);
      cosines.push(cosine((reference ??= vector), vector));
    }
  }
  const results = lanes.map(({ name, times: [first, ...warm], cosines }) => ({
    name,
    "median ms": Number(warm.sort((a, b) => a - b)[warm.length >> 1].toFixed(1)),
    "first call ms": Math.round(first),
    "mean cosine": Number((cosines.reduce((a, b) => a + b) / cosines.length).toFixed(4)),
  }));
  return { hardware, results };
}

/**
 * @param {string} module
 * @returns {Promise<Encode>}
 */
async function ours(module) {
  const wasm = await import(`/dist/wasm/${module}.js`);
  await wasm.default();
  const weights = new wasm.Weights();
  for (const { name } of (await (await fetch("/dist/model/manifest.json")).json()).parts.photo) {
    weights.add(new Uint8Array(await (await fetch(`/dist/model/${name}`)).arrayBuffer()));
  }
  // Starting the GPU compiles the shaders, which the peer does in its first call, so here it counts as the first too.
  let encoder = module === "webgpu" ? undefined : new wasm.PhotoEncoder(weights);
  return async ({ width, height, data }) => {
    if (!encoder) await wasm.startWebGpu();
    encoder ??= new wasm.PhotoEncoder(weights);
    return encoder.encode(width, height, new Uint8Array(data.buffer));
  };
}

/**
 * @param {string} precision
 * @param {"wasm" | "webgpu"} provider
 * @returns {Promise<Encode>}
 */
async function peer(precision, provider, enableGraphCapture = false) {
  const ort = await import(`/peer/node_modules/onnxruntime-web/dist/ort.${provider}.min.mjs`);
  ort.env.wasm.numThreads = 1;
  const capture = enableGraphCapture && { enableGraphCapture, preferredOutputLocation: "gpu-buffer" };
  const session = await ort.InferenceSession.create(`/peer/${precision}.onnx`, {
    executionProviders: [provider],
    ...capture,
  });
  const dims = [1, 3, SIDE, SIDE];
  if (!capture) {
    return async (pixels) =>
      (await session.run({ pixels: new ort.Tensor("float32", planes(pixels), dims) })).vector.data;
  }
  const device = await ort.env.webgpu.device;
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC;
  const buffer = device.createBuffer({ size: 3 * SIDE * SIDE * 4, usage });
  const feeds = { pixels: ort.Tensor.fromGpuBuffer(buffer, { dataType: "float32", dims }) };
  return async (pixels) => {
    device.queue.writeBuffer(buffer, 0, planes(pixels));
    return (await session.run(feeds)).vector.getData();
  };
}

/**
 * @param {ImageData} pixels
 * @returns {Float32Array}
 */
function planes({ data }) {
  const values = new Float32Array(3 * SIDE * SIDE);
  for (let channel = 0; channel < 3; channel++) {
    for (let at = 0; at < SIDE * SIDE; at++) values[channel * SIDE * SIDE + at] = data[4 * at + channel] / 127.5 - 1;
  }
  return values;
}

/**
 * @param {string} url
 * @returns {Promise<ImageData>}
 */
async function pixelsOf(url) {
  const canvas = new OffscreenCanvas(SIDE, SIDE);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  context.drawImage(await createImageBitmap(await (await fetch(url)).blob()), 0, 0, SIDE, SIDE);
  return context.getImageData(0, 0, SIDE, SIDE);
}

/** @returns {Promise<string>} */
async function describeAdapter() {
  // Headless Chromium has no adapter for a moment after it starts.
  if (!(await navigator.gpu.requestAdapter())) await new Promise((resolve) => setTimeout(resolve, 2000));
  const info = (await navigator.gpu.requestAdapter())?.info;
  if (!info || info.isFallbackAdapter) throw new Error("timings need a hardware WebGPU adapter");
  return `${info.vendor} ${info.architecture}`;
}

/**
 * @param {Float32Array} a
 * @param {Float32Array} b
 * @returns {number}
 */
function cosine(a, b) {
  return a.reduce((sum, value, index) => sum + value * b[index], 0) / (Math.hypot(...a) * Math.hypot(...b));
}
