import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { findBrowser } from "../../scripts/browser.js";
import { serve } from "../../scripts/serve.js";
import { DIST } from "../browser/support.js";

/** Runs in the page, which reports back by itself, so that any Firefox will do. */
async function mainFlow() {
  const { load } = await import("/aislewise/index.js");
  await import("/aislewise/picker.js");
  const file = async (name) => (await fetch(`/photos/${name}`)).blob();
  const [form, picker] = [document.forms[0], document.querySelector("aislewise-picker")];
  form.title.value = "Kettle";
  form.title.dispatchEvent(new Event("input", { bubbles: true }));
  await new Promise((resolve, reject) =>
    Object.assign(picker, { onchange: resolve, onerror: ({ error }) => reject(error) }),
  );
  const best = async (classifier, listing) => (await classifier.suggest(listing)).suggestions[0].id;
  const sideways = await file("mug-sideways.jpg");
  const own = await load({ taxonomy: { categories: [{ name: "Sofas" }, { name: "Mugs" }] } });
  return {
    submitted: new FormData(form).get("category"),
    photo: await best(picker.classifier, { photo: sideways }),
    cutOff: (await picker.classifier.suggest({ title: "Mug", photo: sideways.slice(0, sideways.size / 2) })).used,
    saved: await best(await load({ model: await own.save() }), { photo: await file("mug-transparent.png") }),
  };
}

/** Firefox would otherwise look for updates and the like. A proxy that is the test's own server keeps all that here. */
const preferences = (port) =>
  Object.entries({
    type: 1,
    http: "127.0.0.1",
    http_port: port,
    ssl: "127.0.0.1",
    ssl_port: port,
    failover_direct: false,
  })
    .map(([name, value]) => `user_pref("network.proxy.${name}", ${JSON.stringify(value)});`)
    .join("\n");

/** What `flow` returns in a Firefox with these further preferences. */
async function inFirefox(t, flow, further = "") {
  const page = `<!doctype html><form><input name="title"><aislewise-picker name="category" title-input="title">
    </aislewise-picker></form><script>(${flow})().catch(String).then((result) =>
    fetch("/result", { method: "POST", body: JSON.stringify(result) }))</script>`;
  let report;
  const result = new Promise((resolve) => (report = resolve));
  const intercept = (request, response) => {
    if (request.url === "/result") report(json(request));
    return request.url === "/" && response.setHeader("content-type", "text/html").end(page);
  };
  const server = await serve({ "/aislewise/": DIST, "/photos/": "tests/photos" }, { intercept });
  const profile = mkdtempSync(join(tmpdir(), "aislewise-firefox-"));
  writeFileSync(join(profile, "user.js"), preferences(Number(new URL(server.url).port)) + further);
  const firefox = spawn(findBrowser("firefox"), ["--headless", "--no-remote", "--profile", profile, server.url], {
    stdio: "ignore",
  });
  const exit = once(firefox, "exit");
  t.after(async () => {
    firefox.kill();
    await exit;
    server.close();
    rmSync(profile, { recursive: true, maxRetries: 5 });
  });
  return Promise.race([result, exit]);
}

test("the main flow passes in Firefox", async (t) => {
  assert.deepEqual(await inFirefox(t, mainFlow), {
    submitted: "kettles",
    photo: "mugs-cups",
    cutOff: ["title"],
    saved: "Mugs",
  });
});

test("where a canvas gives random pixels, a photo is still read and noise is never classified", async (t) => {
  const flow = async () => {
    const classifier = await (await import("/aislewise/index.js")).load();
    const photo = await (await fetch("/photos/mug-sideways.jpg")).blob();
    return {
      file: (await classifier.suggest({ photo })).suggestions[0].id,
      bitmap: (await classifier.suggest({ title: "Mug", photo: await createImageBitmap(photo) })).used,
      pixels: (await classifier.suggest({ photo: new ImageData(8, 8) })).used,
    };
  };
  assert.deepEqual(await inFirefox(t, flow, 'user_pref("privacy.resistFingerprinting", true);'), {
    file: "mugs-cups",
    bitmap: ["title"],
    pixels: ["photo"],
  });
});
