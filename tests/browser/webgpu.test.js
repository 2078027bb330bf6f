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

  const { dispatchWorkgroups, mapAsync } = await page
    .workers()
    .find((worker) => worker.url().includes("webgpu"))
    .evaluate(() => counts);
  // Twelve blocks and the pooling one, and two dispatches for the patches.
  assert.ok(dispatchWorkgroups <= 13 * 9 + 2, `${dispatchWorkgroups} dispatches`);
  assert.equal(mapAsync, 1);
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
