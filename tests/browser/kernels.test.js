import assert from "node:assert/strict";
import { test } from "node:test";
import { SOFTWARE_WEBGPU } from "../../scripts/browser.js";
import { KERNEL_CHECKS, MODULES } from "../../scripts/steps.js";
import { useBrowser } from "./support.js";

const { visit } = useBrowser(SOFTWARE_WEBGPU, { "/checks/": KERNEL_CHECKS });

for (const name of Object.keys(MODULES)) {
  test(`the ${name} module's kernels equal the plain form on odd shapes and a tiny model`, async (t) => {
    const { page } = await visit(t);
    const failures = await page.evaluate(async (name) => {
      const wasm = await import(`/checks/${name}.js`);
      await wasm.default();
      if (name === "webgpu") await wasm.startWebGpu();
      return wasm.kernelFailures();
    }, name);
    assert.deepEqual(failures, []);
  });
}
