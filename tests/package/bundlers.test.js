import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { launch } from "../../scripts/browser.js";
import { serve } from "../../scripts/serve.js";
import { APPS } from "../../scripts/tarball.js";
import { MUG } from "../browser/support.js";

const env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1", NO_COLOR: "1" };
const program = (path) => join(APPS, "node_modules", path);
const run = (app, ...args) => execFileSync(process.execPath, args, { cwd: join(APPS, app), env, encoding: "utf8" });

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** Starts an app's own server, and gives the address that it prints. */
async function start(t, app, ...args) {
  const server = spawn(process.execPath, args, { cwd: join(APPS, app), env, stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => server.kill());
  return new Promise((resolve, reject) => {
    server.stdout.on("data", (text) => /http:\/\/127\S+/.exec(text)?.forEach(resolve));
    server.on("exit", reject);
  });
}

async function host(t, prefix, folder, intercept) {
  const server = await serve({ [prefix]: join(APPS, folder) }, { intercept });
  t.after(server.close);
  return server.url + prefix.slice(1);
}

/** A title and then a photo each get their category. */
async function sell(t, url) {
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.goto(url);
  await page.getByText("Enter a title").waitFor();
  await page.getByLabel("Photo", { exact: true }).setInputFiles(MUG);
  await page.getByRole("radio", { name: /^Mugs & Cups/ }).waitFor();
  await page.getByLabel("Photo", { exact: true }).setInputFiles([]);
  await page.getByLabel("Title").fill("Kettle");
  await page.getByRole("radio", { name: /^Kettles/, checked: true }).waitFor();
  return page;
}

async function sellInReact(t, url) {
  const page = await sell(t, url);
  await page.locator("output", { hasText: "kettles" }).waitFor();
  await page.getByText("Mount again").click();
  await page.getByLabel("Title").fill("Two slice toaster");
  await page.locator("output", { hasText: "toasters" }).waitFor();
  await page.getByRole("button", { name: "Set" }).click();
  await page.getByLabel("Title").fill("Kettle");
  await page.getByRole("radio", { name: /^Kettles/, checked: false }).waitFor();
  assert.equal(await page.evaluate(() => new FormData(document.forms[0]).get("category")), "dog-beds");
}

for (const vite of ["vite", "vite7"]) {
  test(`${vite}'s development server, with React in strict mode`, async (t) => {
    await sellInReact(t, await start(t, "vite", program(`${vite}/bin/vite.js`), "--force", "--host", "127.0.0.1"));
  });
}

test("a Vite build under /shop/", async (t) => {
  run("vite", program("vite/bin/vite.js"), "build", "--base", "/shop/");
  await sellInReact(t, await host(t, "/shop/", "vite/dist"));
});

test("webpack", async (t) => {
  const options = { mode: "production", entry: "./main.js", output: { clean: true } };
  run(
    "webpack",
    "--eval",
    `require("webpack")(${JSON.stringify(options)}, (error, stats) => { if (error ?? stats.hasErrors()) throw error ?? stats.toString() })`,
  );
  const page = ({ url }, response) =>
    url === "/shop/" && response.end('<!doctype html><script defer src="main.js"></script>');
  await sell(t, await host(t, "/shop/", "webpack/dist", page));
});

test("Next.js, which also imports the package on its server", async (t) => {
  rmSync(join(APPS, "next/.next"), { recursive: true, force: true });
  assert.doesNotMatch(run("next", program("next/dist/bin/next"), "build"), /warning/i);
  await sellInReact(t, await start(t, "next", program("next/dist/bin/next"), "start", "-H", "127.0.0.1", "-p", "0"));
});

test("the types hold under tsc --strict, JSX included", () => {
  const flags = "--noEmit --strict --jsx react-jsx --target es2022 --module nodenext --types react".split(" ");
  assert.equal(run("types", program("typescript/bin/tsc"), ...flags, "uses.tsx"), "");
});
