import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { commandLine } from "../../scripts/shell.js";
import { DIST } from "../browser/support.js";

const cwd = mkdtempSync(join(tmpdir(), "aislewise-"));
after(() => rmSync(cwd, { recursive: true }));
writeFileSync(join(cwd, "tree.csv"), "name,path,slug\nKitchen,,k\nKettles,Kitchen,ke\nHome,,h\nSofas,Home,s\n");

const HOSTS = { native: [commandLine], Node: [process.execPath, join(DIST, "cli.js")] };

for (const [host, [program, ...start]] of Object.entries(HOSTS)) {
  const run = (...args) => spawnSync(program, [...start, ...args], { cwd, encoding: "utf8" });
  const fill = (rows, ...flags) => {
    writeFileSync(join(cwd, "in.csv"), rows);
    const tree = ["--taxonomy", "tree.csv", "--quality", "compact"];
    const { status, stderr } = run("classify", "in.csv", ...tree, "--fill", "categories", "-o", "out.csv", ...flags);
    assert.equal(status, 0, stderr);
    return { log: stderr, file: readFileSync(join(cwd, "out.csv"), "utf8") };
  };

  test(`the ${host} command line says what it read, and fills in the file's dialect`, () => {
    const rows = "sku,store_view_code,name,categories\n1,,Electric kettle,\n1,de,Wasserkocher,\n";
    const { log, file } = fill(rows);
    assert.match(log, /in.csv has 1 product: .*; dialect: Magento\n/);
    assert.match(
      log,
      /tree.csv has 4 categories, 2 leaves, 2 levels, such as\n {2}Kitchen > Kettles\n.*\nLeft out: "slug"/,
    );
    assert.equal(file, rows.replace("kettle,", "kettle,Default Category/Kitchen/Kettles"));
  });

  test(`the ${host} command line takes a dialect and separators as flags`, () => {
    const flags = ["--dialect", "prestashop", "--path-separator", "::", "--list-separator", "|"];
    const { log, file } = fill("name,categories\nElectric kettle,\nLeather sofa,Home|Sofas\n", ...flags);
    assert.match(log, /dialect: PrestaShop\n.*2 products: 1 filled in, 0 to review\nWrote/s);
    assert.match(file, /\nElectric kettle,Kettles\n/);
    assert.match(fill("name,categories\nElectric kettle,\n", "--path-separator", "::").file, /,Kitchen::Kettles\n/);
  });

  test(`the ${host} command line refuses a tree that would be flattened`, () => {
    writeFileSync(join(cwd, "flat.json"), '[{"id": 1, "name": "A", "child_ids": [2]}, {"id": 2, "name": "B"}]');
    const { status, stderr } = run("build", "flat.json", "-o", "model");
    assert.deepEqual([status, /flat.json: "child_ids" seems to give/.test(stderr)], [1, true], stderr);
  });
}
