/* global load, mug, classifier, counts */
import assert from "node:assert/strict";
import { test } from "node:test";
import { SOFTWARE_WEBGPU } from "../../scripts/browser.js";
import { MUG, useBrowser } from "./support.js";

const { visit, cli } = useBrowser(SOFTWARE_WEBGPU);

async function classifyMug(device) {
  globalThis.classifier = await load({ model: "scratch/model", device });
  const { suggestions, warnings, used } = await classifier.suggest({ title: "Red, as new", photo: await mug() });
  return { best: suggestions[0], warnings, used, device: classifier.device };
}

function countCalls() {
  globalThis.counts = {};
  const count = (prototype, method) => {
    const original = prototype[method];
    prototype[method] = function (...args) {
      counts[method] = (counts[method] ?? 0) + 1;
      if (args[1] > 1 && method === "dispatchWorkgroups") (counts.tiles ??= []).push(args);
      return original.apply(this, args);
    };
  };
  count(GPUComputePassEncoder.prototype, "dispatchWorkgroups");
  count(GPUBuffer.prototype, "mapAsync");
  addEventListener("message", ({ data }) => data.path?.[0] === "encodePhoto" && (globalThis.counts = {}));
}

test("a listing gets the same answer through WebGPU, in 9 dispatches a block and one read-back", async (t) => {
  const { page } = await visit(t, { inWorker: countCalls });
  const { best, device, warnings } = await page.evaluate(classifyMug, "webgpu");
  const flags = ["--model", "model", "--json", "--title", "Red, as new", "--photo", MUG];
  const [expected] = JSON.parse(cli("suggest", ...flags)).suggestions;
  assert.deepEqual([best.id, device, warnings], [expected.id, "webgpu", []]);
  assert.ok(Math.abs(best.probability - expected.probability) < 0.03);

  const { dispatchWorkgroups, mapAsync, tiles } = await page
    .workers()
    .find((worker) => worker.url().includes("webgpu"))
    .evaluate(() => counts);
  // Twelve blocks and the pooling one, and two dispatches for the patches.
  assert.ok(dispatchWorkgroups <= 13 * 9 + 2, `${dispatchWorkgroups} dispatches`);
  assert.equal(mapAsync, 1);
  // Each workgroup down reads the weights, or in attention, with 12 heads across, the keys and values.
  assert.ok(tiles.length > 60 && tiles.every(([down, across]) => down <= (across === 12 ? 13 : 8)));
});

test("a software adapter is not taken unasked", async (t) => {
  const { page, downloads } = await visit(t);
  const { best, device, warnings } = await page.evaluate(classifyMug, "auto");
  assert.deepEqual([best.id, device, warnings, downloads("webgpu")], ["Kitchen > Mugs", "cpu", [], 0]);
});

const faults = {
  "has no adapter": [
    /no WebGPU adapter/,
    () => {
      navigator.gpu.requestAdapter = async () => null;
    },
  ],
  "gives wrong numbers": [
    /wrong numbers/,
    () => {
      const compile = GPUDevice.prototype.createShaderModule;
      GPUDevice.prototype.createShaderModule = function (descriptor) {
        return compile.call(this, { ...descriptor, code: descriptor.code.replace("columns.w)", "columns.x)") });
      };
    },
  ],
  "is lost in the middle of a call": [
    /instead of WebGPU/,
    () => {
      let encoding = false;
      addEventListener("message", ({ data }) => (encoding = data.path?.[0] === "encodePhoto"));
      const bind = GPUDevice.prototype.createBindGroup;
      GPUDevice.prototype.createBindGroup = function (descriptor) {
        if (encoding) this.destroy();
        return bind.call(this, descriptor);
      };
    },
  ],
};
for (const [fault, [warning, prelude]] of Object.entries(faults)) {
  test(`the CPU answers when the GPU ${fault}`, async (t) => {
    const { page } = await visit(t, { inWorker: prelude, inPage: prelude });
    const { best, device, used, warnings } = await page.evaluate(classifyMug, "webgpu");
    assert.deepEqual([best.id, device, used], ["Kitchen > Mugs", "cpu", ["title", "photo"]]);
    assert.match(warnings.join(), warning);
  });
}

/** For the page: the software adapter passes for hardware. */
function asHardware() {
  const info = { vendor: "made up", architecture: "slow", isFallbackAdapter: false };
  navigator.gpu.requestAdapter = async () => ({ info });
}

/** For workers: a trial takes no time, and reports these milliseconds. */
const reporting = (timings) => `() => {
  let product = "cpu";
  addEventListener("message", (event) => {
    const { id, path, argumentList } = event.data;
    if (path?.[0] === "useProduct") globalThis.product = product = argumentList[0].value;
    if (path?.[0] !== "timeBlock") return;
    event.stopImmediatePropagation();
    postMessage({ id, type: "RAW", value: ${JSON.stringify(timings)}[product] });
  });
}`;

async function startLargeText() {
  globalThis.classifier = await load({ quality: "best" });
  return [classifier.device, classifier.deviceTimings];
}

test("a GPU that is slower than the CPU is not used, and a later visit does not try it again", async (t) => {
  const { page, downloads } = await visit(t, { inPage: asHardware });
  const [device, timings] = await page.evaluate(startLargeText);
  assert.ok(device === "cpu" && timings.cpu > 0 && !(timings.packed < timings.cpu), JSON.stringify(timings));
  await page.evaluate(() => classifier.dispose());
  const before = downloads("webgpu");
  assert.deepEqual(await page.evaluate(startLargeText), [device, timings]);
  assert.deepEqual([before > 0, downloads("webgpu")], [true, before]);
});

test("the quickest form is taken, and the CPU answers when the GPU then hangs", async (t) => {
  const timings = { cpu: 9, packed: 12, float: 2 };
  const inPage = `(${asHardware})(); const wait = setTimeout; setTimeout = (work, ms) => wait(work, ms === 15000 ? 500 : ms);`;
  const { page } = await visit(t, { inPage, inWorker: reporting(timings) });
  assert.deepEqual(await page.evaluate(startLargeText), ["webgpu", timings]);
  const gpu = page.workers().find((worker) => worker.url().includes("webgpu"));
  assert.equal(await gpu.evaluate(() => globalThis.product), "float");

  await gpu.evaluate(() => {
    GPUQueue.prototype.submit = () => {
      for (;;);
    };
  });
  const answer = await page.evaluate(async () => [
    await classifier.suggest({ title: "Electric kettle" }),
    classifier.device,
  ]);
  assert.deepEqual([answer[0].suggestions[0].id, answer[1]], ["kettles", "cpu"]);
});

test("iOS keeps to the CPU", async (t) => {
  const inPage = `(${asHardware})(); Object.defineProperty(navigator, "maxTouchPoints", { value: 5 });`;
  const { page, downloads } = await visit(t, {
    inPage,
    userAgent: "Mozilla/5.0 (iPhone; CPU iPhone OS 26_0 like Mac OS X)",
  });
  assert.deepEqual([await page.evaluate(startLargeText), downloads("webgpu")], [["cpu", undefined], 0]);
});
