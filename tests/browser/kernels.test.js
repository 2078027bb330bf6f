import assert from "node:assert/strict";
import { test } from "node:test";
import { SOFTWARE_WEBGPU } from "../../scripts/browser.js";
import { KERNEL_CHECKS, WITH_KERNELS } from "../../scripts/steps.js";
import { useBrowser } from "./support.js";

const { visit } = useBrowser(SOFTWARE_WEBGPU, { "/checks/": KERNEL_CHECKS });

for (const name of WITH_KERNELS) {
  test(`the ${name} module's kernels equal the plain form on odd shapes and a tiny model`, async (t) => {
    const { page } = await visit(t);
    const failures = await page.evaluate(async (name) => {
      const wasm = await import(`/checks/${name}.js`);
      await wasm.default({ module_or_path: `/checks/${name}_bg.wasm` });
      if (name === "webgpu") await wasm.startWebGpu();
      return wasm.kernelFailures();
    }, name);
    assert.deepEqual(failures, []);
  });
}
