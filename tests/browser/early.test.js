/* global load, mug, failure, classifier, picker */
import assert from "node:assert/strict";
import { test } from "node:test";
import { filesOf, until, useBrowser } from "./support.js";

const { visit } = useBrowser();
const isEncoders = ({ url }) => filesOf("small_text").some((file) => url.endsWith(file));

/** A page whose text encoder cannot be fetched until `mend` is called. */
async function visitBroken(t, options) {
  let isBroken = true;
  const intercept = (request, response) => isBroken && isEncoders(request) && Boolean(response.writeHead(503).end());
  return { ...(await visit(t, { intercept, ...options })), mend: () => (isBroken = false) };
}

for (const model of [undefined, "scratch/model"]) {
  test(`${model ? "a built" : "the built-in"} model answers from words until its encoder is there`, async (t) => {
    const { page, mend, requests } = await visitBroken(t);
    const { early, unknown, ready } = await page.evaluate(async (model) => {
      globalThis.classifier = await load({ model, early: true });
      return {
        early: await classifier.suggest({ title: "Electric kettle", photo: await mug() }),
        unknown: await failure(classifier.suggest({ title: "qzxv" })),
        ready: await failure(classifier.ready()),
      };
    }, model);
    assert.match(early.suggestions[0].id, /kettles/i);
    assert.deepEqual([early.early, early.confident, early.used], [true, null, ["title"]]);
    assert.match(`${unknown}\n${ready}`, /^download: .*503\ndownload: .*503/);
    assert.ok(!filesOf("photo").some((file) => requests.join().includes(file)));

    mend();
    const [full, plain] = await page.evaluate(async (model) => {
      await classifier.ready();
      return Promise.all([classifier, await load({ model })].map((it) => it.suggest({ title: "Electric kettle" })));
    }, model);
    assert.deepEqual(full, plain);
    assert.ok(full.confident && !("early" in full));
  });
}

test("the element shows early suggestions, and preselects only once the full answer is there", async (t) => {
  const waiting = [];
  let isHeld = true;
  const release = ([{ url }, response]) => response.writeHead(307, { location: `${url}?again` }).end();
  const intercept = (request, response) => isHeld && isEncoders(request) && waiting.push([request, response]) > 0;
  const body = `<form><label>Title <input name="title" value="Electric kettle"></label>
    <aislewise-picker title-input="title" model="scratch/model"></aislewise-picker></form>`;
  const { page } = await visit(t, { body, intercept });
  await page.evaluate(async () => {
    await import("/aislewise/picker.js");
    globalThis.picker = document.querySelector("aislewise-picker");
  });
  await page.locator("[part~=choice]:first-child", { hasText: "Kettles" }).waitFor();
  assert.equal(await page.evaluate(() => picker.value), "");
  isHeld = false;
  waiting.forEach(release);
  await until(() => page.evaluate(() => picker.value === "Kitchen > Kettles"));
});
