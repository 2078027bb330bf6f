import { type Classifier, type Listing, load, type Progress } from "aislewise";
import { clearAnswer, showAnswer, showProgress } from "./answer.js";
import { byId } from "./dom.js";
import { watchPhoto } from "./photo-input.js";

/** More paths than the page lists, so that the tree can show where the rest of the probability went. */
const PATHS = 60;

const query = new URLSearchParams(location.search);
/** The URL of a built or trained model, to use in place of the built-in taxonomy. */
const model = query.get("model") ?? undefined;
const device = (["cpu", "webgpu"] as const).find((name) => name === query.get("device"));

const title = byId<HTMLInputElement>("title");
const taxonomyPicker = byId<HTMLInputElement>("taxonomy");
let classifier: Classifier | undefined;
let photo: File | undefined;
/** Whether the last answer for this photo did not have to wait for it. */
let photoIsRead = false;
let loading = new AbortController();
let asking = new AbortController();

async function useTaxonomy(taxonomy?: File): Promise<void> {
  loading.abort();
  loading = new AbortController();
  classifier?.dispose();
  classifier = undefined;
  photoIsRead = false;
  clearAnswer();
  showProgress();
  byId("built-in").ariaPressed = String(!taxonomy);
  byId("own").ariaPressed = String(Boolean(taxonomy));
  byId("own").textContent = taxonomy?.name ?? "Load your own…";
  await showingErrors(async () => {
    classifier = await load({
      taxonomy,
      model: taxonomy ? undefined : model,
      device,
      onProgress,
      signal: loading.signal,
    });
    await update();
  });
}

function onProgress(progress: Progress): void {
  showProgress(progress);
  // Each batch of names lets the photo count for more.
  if (progress.task === "names" && photo && title.value.trim()) void update();
}

async function update(): Promise<void> {
  asking.abort();
  asking = new AbortController();
  const { signal } = asking;
  const current = classifier;
  if (!current) return;
  const hasTitle = title.value.trim() !== "";
  if (!hasTitle && !photoIsRead) clearAnswer();
  const ask = async (listing: Listing): Promise<void> => {
    const start = performance.now();
    const answer = await current.suggest(listing, { top: PATHS, signal });
    showAnswer(answer, current.device, performance.now() - start);
  };
  await showingErrors(async () => {
    // The title's answer need not wait for the photo's.
    if (hasTitle && !photoIsRead) await ask({ title: title.value });
    if (!photo) return;
    await ask({ title: title.value, photo });
    photoIsRead = true;
  });
}

async function showingErrors(work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (thrown) {
    if (!(thrown instanceof Error) || thrown.name === "AbortError") return;
    showProgress();
    clearAnswer(thrown);
  }
}

title.addEventListener("input", () => void update());
for (const example of byId("examples").children) {
  example.addEventListener("click", () => {
    title.value = example.textContent;
    void update();
  });
}
watchPhoto((chosen) => {
  photo = chosen;
  photoIsRead = false;
  void update();
});
if (model) byId("built-in").textContent = "Your model";
byId("built-in").addEventListener("click", () => void useTaxonomy());
byId("own").addEventListener("click", () => taxonomyPicker.click());
taxonomyPicker.addEventListener("change", () => {
  if (taxonomyPicker.files?.length) void useTaxonomy(taxonomyPicker.files[0]);
  taxonomyPicker.value = "";
});
void useTaxonomy();
