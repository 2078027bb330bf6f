// The races that run in the page. Ours go through the package's public API.

import * as peers from "./peers.js";
import { race, shareRight } from "./race.js";

/**
 * @typedef {{ title: string, photo: string, category: string }} Row
 * @typedef {import("aislewise").Answer} Answer
 */

/** @type {typeof import("aislewise").load} */
const load = async (options) => (await import(`${location.origin}/dist/index.js`)).load(options);
const best = (/** @type {Answer} */ answer) => answer.suggestions[0].path.map(({ name }) => name).join(" > ");
const labels = (/** @type {Row[]} */ rows) => rows.map(({ category }) => category);

/** Lets a peer's threads stop spinning before the next runner starts. */
const REST_MS = 100;

/**
 * Our photo encoder, loaded, as on a device with so many cores.
 * @param {"cpu" | "auto"} device
 */
async function ourPhotos(device, cores = navigator.hardwareConcurrency) {
  Object.defineProperty(navigator, "hardwareConcurrency", { value: cores, configurable: true });
  const classifier = await load({ model: "/models/gumtree/", device });
  const start = performance.now();
  await classifier.suggest({ photo: new ImageData(1, 1) });
  Reflect.deleteProperty(navigator, "hardwareConcurrency");
  if (device === "auto") {
    const first = `${Math.round(performance.now() - start)} ms to load, choose a device and answer once`;
    console.log(`aislewise took ${first}. A block, in ms: ${JSON.stringify(classifier.deviceTimings)}`);
    if (classifier.device !== "webgpu") throw new Error("WebGPU is missing here, or slower than the CPU");
  }
  return async (/** @type {Blob} */ photo) => best(await classifier.suggest({ photo }));
}

/**
 * @param {Row[]} rows
 * @param {"ordinary" | "isolated" | "webgpu"} kind The peer has threads only on an isolated page.
 */
export async function photos(rows, kind) {
  const nearest = await peers.nearest("gumtree", "large_text");
  const peer = (/** @type {(file: Blob) => Promise<Float32Array>} */ encode) => async (/** @type {Blob} */ file) =>
    nearest(await encode(file));
  const files = await Promise.all(rows.map(async ({ photo }) => (await fetch(`/data/gumtree/${photo}`)).blob()));
  /** @type {Record<string, (file: Blob) => Promise<string | undefined>>} */
  const runners = { ours: await ourPhotos(kind === "webgpu" ? "auto" : "cpu") };
  if (kind === "webgpu") {
    runners.peer = peer(await peers.photo("f16", "webgpu"));
    runners.captured = peer(await peers.photo("f16", "webgpu", true));
  } else if (kind === "isolated") {
    runners.peer = peer(await peers.photo("int8", "wasm", false, navigator.hardwareConcurrency));
    runners.rest = () => new Promise((resolve) => setTimeout(resolve, REST_MS));
  } else {
    runners.oneCore = await ourPhotos("cpu", 1);
    const restore = (await import("../../scripts/plain-simd.js")).withoutRelaxedSimd();
    runners.plain = await ourPhotos("cpu").finally(restore);
    runners.peer = peer(await peers.photo("int8"));
    runners.f32 = peer(await peers.photo("f32"));
  }
  return race(runners, files, labels(rows));
}

/**
 * Times every keystroke of `rows`' titles. The accuracy is that on `labelled`, whose labels are of the same tree.
 * @param {Row[]} rows
 * @param {Row[]} labelled
 */
export async function typing(rows, labelled) {
  const [classifier, encode, nearest] = await Promise.all([
    load({ model: "/models/shopify/" }),
    peers.smallText(),
    peers.nearest("shopify", "small_text"),
  ]);
  /** @type {Record<string, (title: string) => Promise<string>>} */
  const runners = {
    ours: async (title) => best(await classifier.suggest({ title })),
    peer: async (title) => nearest((await encode([title]))[0]),
  };
  const scored = await race(
    runners,
    labelled.map(({ title }) => title),
    labels(labelled),
  );
  const timed = await race(
    runners,
    rows.flatMap(({ title }) => [...title].map((_, at) => title.slice(0, at + 1))),
  );
  return { ours: { ...timed.ours, right: scored.ours.right }, peer: { ...timed.peer, right: scored.peer.right } };
}

/** @param {Row[]} rows */
export async function titlesAtBest(rows) {
  const [classifier, encode] = [await load({ model: "/models/gumtree-best/", device: "cpu" }), await peers.largeText()];
  const nearest = await peers.nearest("gumtree", "large_text");
  /** @type {Record<string, (title: string) => Promise<string>>} */
  const runners = {
    ours: async (title) => best(await classifier.suggest({ title })),
    peer: async (title) => nearest(await encode(title)),
  };
  return race(
    runners,
    rows.map(({ title }) => title),
    labels(rows),
  );
}

/**
 * With the encoders' files already cached. Both read each category's name and its path; the peer has every core.
 * @param {Row[]} rows
 * @param {number} rounds
 */
export async function bulk(rows, rounds) {
  const encode = await peers.smallText(navigator.hardwareConcurrency);
  /** @type {string[]} */
  const paths = await (await fetch("/peer/google.json")).json();
  const texts = paths.map((path) => path.split(" > ").reverse()).flatMap((names) => [names[0], names.join(", ")]);
  const classifier = await load({ model: "/models/gumtree/" });
  const turns = Array.from({ length: rounds });
  const reading = await race(
    {
      async ours() {
        for (const name of await caches.keys()) if (name.includes("names")) await caches.delete(name);
        return void (await load({ taxonomy: "/taxonomies/taxonomy-with-ids.en-US.txt" })).dispose();
      },
      peer: async () => void (await encode(texts)),
    },
    turns,
  );
  const nearest = await peers.nearest("gumtree", "small_text");
  /** @type {Record<string, (string | undefined)[]>} */
  const answers = {};
  const titles = await race(
    {
      async ours() {
        const all = await classifier.suggestAll(rows.map(({ title }) => ({ title })));
        return void (answers.ours = all.map((answer) => (answer instanceof Error ? undefined : best(answer))));
      },
      peer: async () => void (answers.peer = (await encode(rows.map(({ title }) => title))).map(nearest)),
    },
    turns,
  );
  for (const name of ["ours", "peer"]) titles[name].right = shareRight(answers[name], labels(rows));
  return { reading, titles };
}

/**
 * The time from the page's opening to its first answer, by default with the built-in taxonomy.
 * @param {string} who `early` stops at an early answer, and `full` at the full one that follows it.
 * @param {boolean} withPhoto
 * @param {string} [tree]
 */
export async function open(who, withPhoto, tree) {
  const title = "Solid oak coffee table";
  if (who !== "peer") {
    const classifier = await load({ device: "cpu", model: tree && `/models/${tree}/`, early: who !== "ours" });
    if (who === "full") await classifier.suggest({ title }).then(() => classifier.ready());
    await classifier.suggest({ title, photo: withPhoto ? new ImageData(1, 1) : null });
  } else {
    const [encode, nearest] = await Promise.all([
      peers.smallText(),
      peers.nearest(tree ?? "built-in", "small_text", "i8"),
    ]);
    nearest((await encode([title]))[0]);
    // Its photo encoder could share the runtime, and its names for photos are not counted.
    if (withPhoto) await (await fetch("/peer/photo.int8.onnx")).arrayBuffer();
  }
  return { ms: performance.now() };
}
