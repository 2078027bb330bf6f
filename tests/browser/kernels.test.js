import assert from "node:assert/strict";
import { test } from "node:test";
import { SOFTWARE_WEBGPU } from "../../scripts/browser.js";
import { KERNEL_CHECKS, WITH_KERNELS } from "../../scripts/steps.js";
import { useBrowser } from "./support.js";

const { visit } = useBrowser(SOFTWARE_WEBGPU, { "/checks/": KERNEL_CHECKS });

const forms = WITH_KERNELS.flatMap((name) =>
  name === "webgpu" ? ["packed", "float"].map((it) => [name, it]) : [[name]],
);

for (const form of forms) {
  test(`the kernels of ${form.join(", ")} equal the plain form on odd shapes and a tiny model`, async (t) => {
    const { page } = await visit(t);
    const failures = await page.evaluate(async ([name, product]) => {
      const wasm = await import(`/checks/${name}.js`);
      await wasm.default({ module_or_path: `/checks/${name}_bg.wasm` });
      if (product) await wasm.startWebGpu().then(() => wasm.useProduct(product));
      return wasm.kernelFailures();
    }, form);
    assert.deepEqual(failures, []);
  });
}
