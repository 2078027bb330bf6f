// Turns the TypeScript into `dist/` and `site/`.

import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { BINDINGS, root } from "./shell.js";

const dist = join(root, "dist");
/** Each module's script in `js/worker`. */
const WORKERS = { relaxed: "cpu", plain: "cpu", tools: "tools", webgpu: "webgpu" };
const ENTRIES = { index: "js/index.ts", picker: "js/picker/index.ts", catalogue: "js/catalogue.ts" };

export async function bundlePackage() {
  for (const name of readdirSync(dist).filter((name) => name !== "model"))
    rmSync(join(dist, name), { recursive: true });
  const assets = assetsModule(await bundleWorkers());
  /** @type {(platform: string) => import("esbuild").BuildOptions} */
  const options = (platform) => ({
    splitting: true,
    outdir: dist,
    chunkNames: `${platform}-[hash]`,
    loader: { ".css": "text" },
    plugins: [assets, resolving({ "#platform": join(root, `js/platform/${platform}.ts`) })],
  });
  await bundle({ ...options("browser"), entryPoints: ENTRIES });
  const forNode = Object.fromEntries(Object.entries(ENTRIES).map(([name, file]) => [`${name}.node`, file]));
  await bundle({ ...options("node"), entryPoints: { ...forNode, cli: "js/cli/index.ts" }, platform: "node" });
}

export async function bundleSite() {
  const site = join(root, "site");
  rmSync(site, { recursive: true, force: true });
  const isForPages = (/** @type {string} */ path) => !/dist\/(types|cli\.js|node-.*|.*\.node\.js)$/.test(path);
  cpSync(dist, join(site, "aislewise"), { recursive: true, filter: isForPages });
  cpSync(join(root, "www/public"), site, { recursive: true });
  const published = Object.keys(ENTRIES).map((name) => [
    name === "index" ? "aislewise" : `aislewise/${name}`,
    `./aislewise/${name}.js`,
  ]);
  const plugins = [resolving(Object.fromEntries(published), true)];
  await bundle({ entryPoints: ["www/main.ts", "www/style.css"], plugins, outdir: site });

  // The package keeps the weights itself, and the WebGPU module is kept when it is first used.
  const files = readdirSync(site, { recursive: true, encoding: "utf8" });
  const shell = files.filter((path) => path.includes(".") && !/\/model\/|webgpu/.test(path)).sort();
  const version = hash(Buffer.concat(shell.map((path) => readFileSync(join(site, path)))));
  const define = { SHELL: JSON.stringify(shell), VERSION: JSON.stringify(version) };
  await bundle({ entryPoints: ["www/offline/service-worker.ts"], define, format: "iife", outdir: site });
}

/** Writes each module that has been built, and its script, under names that change with their content. */
async function bundleWorkers() {
  mkdirSync(join(dist, "workers"));
  /** @type {Record<string, { script: string, wasm: string, bytes: number }>} */
  const modules = {};
  for (const [name, worker] of Object.entries(WORKERS)) {
    const bindings = join(BINDINGS, `${name}.js`);
    if (!existsSync(bindings)) continue;
    const { outputFiles } = await bundle({
      entryPoints: [`js/worker/${worker}.ts`],
      plugins: [resolving({ "#bindings": bindings, "#tools": bindings })],
      format: "iife",
      minify: true,
      write: false,
    });
    const write = (/** @type {Uint8Array} */ content, /** @type {string} */ extension) => {
      const path = `workers/${name}-${hash(content)}.${extension}`;
      writeFileSync(join(dist, path), content);
      return path;
    };
    const wasm = readFileSync(join(BINDINGS, `${name}_bg.wasm`));
    const script = outputFiles?.[0].contents ?? new Uint8Array();
    modules[name] = { script: write(script, "js"), wasm: write(wasm, "wasm"), bytes: wasm.length };
  }
  return modules;
}

/**
 * The module that `js/assets.d.ts` describes.
 * @param {Record<string, { script: string, wasm: string }>} modules
 * @returns {import("esbuild").Plugin}
 */
function assetsModule(modules) {
  const manifest = JSON.stringify(JSON.parse(readFileSync(join(dist, "model/manifest.json"), "utf8")));
  const weights = [...new Set(manifest.match(/\w+\.bin/g))].map((name) => `model/${name}`);
  const paths = [...Object.values(modules).flatMap(({ script, wasm }) => [script, wasm]), ...weights];
  const contents = `
    export const modules = ${JSON.stringify(modules)};
    export const builtInManifest = ${JSON.stringify(manifest)};
    export const urls = { ${paths.map((path) => `"${path}": () => new URL("./${path}", import.meta.url)`).join()} };`;
  return {
    name: "assets",
    setup(build) {
      build.onResolve({ filter: /^#assets$/ }, () => ({ path: "assets", namespace: "generated" }));
      build.onLoad({ filter: /./, namespace: "generated" }, () => ({ contents }));
    },
  };
}

/**
 * Sends some imports elsewhere than `tsconfig.json` does.
 * @param {Record<string, string>} paths
 * @returns {import("esbuild").Plugin}
 */
function resolving(paths, external = false) {
  const filter = new RegExp(`^(${Object.keys(paths).join("|")})$`);
  return {
    name: "resolving",
    setup: (it) => it.onResolve({ filter }, ({ path }) => ({ path: paths[path], external })),
  };
}

/** @param {import("esbuild").BuildOptions} options */
function bundle(options) {
  return build({ absWorkingDir: root, bundle: true, format: "esm", target: "es2022", logLevel: "warning", ...options });
}

/** @param {Uint8Array} content */
function hash(content) {
  return createHash("sha256").update(content).digest("hex").slice(0, 12);
}
