// Keeps the architecture in layers: no folder of `src` or `js` may import one that imports it, however indirectly.

import { globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root } from "./shell.js";

/** `src/ops` for `src/ops/cpu/rows.rs`. A file at the top counts as a folder of its own. */
const folderOf = (/** @type {string} */ path) =>
  path
    .split("/", 2)
    .join("/")
    .replace(/\.\w+$/, "");

/** The module of each name that `lib.rs` exports. */
function exportedNames() {
  const uses = readFileSync(join(root, "src/lib.rs"), "utf8").matchAll(/^[^/\n]*pub use[^;]*;/gm);
  const groups = [...uses].flatMap(([use]) => [...use.matchAll(/(\w+)::(?:\{([\w, ]+)\}|(\w+))/g)]);
  return new Map(groups.flatMap(([, module, list, one]) => (one ?? list).split(", ").map((name) => [name, module])));
}

/**
 * The folders that a file names.
 * @param {string} file
 * @param {Map<string, string>} exported
 * @returns {string[]}
 */
function importsOf(file, exported) {
  const code = readFileSync(join(root, file), "utf8").replace(/^\s*\/\/.*/gm, "");
  if (file.endsWith(".ts"))
    return [...code.matchAll(/from "(\.[^"]+)"/g)].map(([, path]) => folderOf(join(dirname(file), path)));
  const names = [...code.matchAll(/\bcrate::(?:\{([^}]*)\}|(\w+))/g)].flatMap(
    ([, list, one]) => one ?? list.split(","),
  );
  return names.map((name) => name.trim().split("::")[0]).map((name) => `src/${exported.get(name) ?? name}`);
}

export function checkImports() {
  const exported = exportedNames();
  /** @type {Map<string, string[]>} */
  const imports = new Map();
  for (const file of globSync(["src/**/*.rs", "js/**/*.ts"], { cwd: root }))
    imports.set(folderOf(file), [...(imports.get(folderOf(file)) ?? []), ...importsOf(file, exported)]);

  /** @type {(folder: string, trail: string[]) => void} */
  const follow = (folder, trail) => {
    if (trail.includes(folder)) throw new Error(`imports go round: ${[...trail, folder].join(" → ")}`);
    for (const next of imports.get(folder) ?? []) if (next !== folder) follow(next, [...trail, folder]);
    // All that it leads to is sound.
    imports.delete(folder);
  };
  for (const folder of imports.keys()) follow(folder, []);
}
