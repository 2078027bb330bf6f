// What users have stored has to open in every later release. Each folder of `tests/stored` was written by the release
// that brought its format, from model-written listings, and is never changed. Its model lacks only the encoders, for
// their size.

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/shell.js";
import { assertSameAnswer, commandLineIn, DIST, filesOf, MUG, parts } from "../browser/support.js";

const { load } = await import(join(DIST, "index.node.js"));
const STORED = join(root, "tests/stored");
const native = (...args) => JSON.parse(commandLineIn(root)(...args));
const listingOf = ({ title, hasPhoto }) => ({ title, photo: hasPhoto ? readFileSync(MUG) : null });

/** These answers are all but certain, so a drift shows only in their odds. */
function assertAsBefore(actual, before) {
  const logOdds = ({ suggestions: [{ probability }] }) => Math.log(probability / (1 - probability));
  assertSameAnswer(actual, before);
  assert.ok(Math.abs(logOdds(actual) - logOdds(before)) < 0.4, `${logOdds(actual)} was ${logOdds(before)}`);
}

for (const format of readdirSync(STORED)) {
  const read = (name) => JSON.parse(readFileSync(join(STORED, format, name), "utf8"));

  test(`the taxonomy of ${format} is read whole`, () => {
    assert.deepEqual(native("taxonomy", join(STORED, format, "taxonomy.json")), read("taxonomy.json"));
  });

  test(`the trained model and the corrections of ${format} answer as they did`, async (t) => {
    const [model, manifest] = [mkdtempSync(join(tmpdir(), "aislewise-")), read("model/manifest.json")];
    t.after(() => rmSync(model, { recursive: true }));
    cpSync(join(STORED, format, "model"), model, { recursive: true });
    for (const part of ["small_text", "photo"]) {
      manifest.parts[part] = parts[part];
      for (const name of filesOf(part)) cpSync(join(DIST, "model", name), join(model, name));
    }
    writeFileSync(join(model, "manifest.json"), JSON.stringify(manifest));

    const [trained, corrected] = [await load({ model }), await load({ model, corrections: read("corrections.json") })];
    t.after(() => [trained, corrected].forEach((it) => it.dispose()));
    for (const row of read("answers.json")) {
      const flags = ["--json", "--top", "1", "--title", row.title, ...(row.hasPhoto ? ["--photo", MUG] : [])];
      assertAsBefore(native("suggest", "--model", model, ...flags), row.trained);
      assertAsBefore(await trained.suggest(listingOf(row), { top: 1 }), row.trained);
      // Corrections promise their categories. How far they pull is the model's affair.
      assertSameAnswer(await corrected.suggest(listingOf(row), { top: 1 }), row.corrected);
    }
    assert.deepEqual(await corrected.saveCorrections(), read("corrections.json"));
  });
}
