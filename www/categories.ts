// The classifier that all tabs share: choosing its categories, and downloading its model.

import { type Classifier, load, type LoadOptions, type Progress } from "aislewise";
import { describeTaxonomy } from "aislewise/catalogue";
import { unzipSync, zipSync } from "fflate";
import { byId, download, say, showingErrors, showProgress } from "./dom.js";

export interface Listener {
  /** With none while the next one loads. */
  onClassifier(classifier: Classifier | undefined): void;
  /** Hears of the next one already while it gives only early answers. */
  onEarlyClassifier?(classifier: Classifier): void;
  onProgress?(progress: Progress): void;
}

const query = new URLSearchParams(location.search);
/** The URL of a built or trained model, to use in place of the built-in taxonomy. */
export const modelUrl = query.get("model") ?? undefined;
const device = (["cpu", "webgpu"] as const).find((name) => name === query.get("device"));

/** Loads the same categories again for titles that are not English, unless they come from a built model. */
export let reloadAtBest = (): boolean => false;

export function startCategories(listeners: Listener[]): void {
  const buttons = ["built-in", "own", "trained"].map((id) => byId(id));
  if (modelUrl) buttons[0].textContent = "Your model";
  const labels = buttons.map(({ textContent }) => textContent);
  const save = byId<HTMLButtonElement>("save-model");
  let classifier: Classifier | undefined;
  let loading = new AbortController();

  const set = (next: Classifier | undefined): void => {
    classifier = next;
    save.disabled = !next;
    showProgress("progress");
    for (const listener of listeners) listener.onClassifier(next);
  };
  const onProgress = (progress: Progress): void => {
    showProgress("progress", progress);
    for (const listener of listeners) listener.onProgress?.(progress);
  };
  const use = (pressed: number, label: string | undefined, source: Promise<LoadOptions> | LoadOptions): void => {
    loading.abort();
    const { signal } = (loading = new AbortController());
    set(undefined);
    say("tree-read", "");
    buttons.forEach((button, at) => {
      button.ariaPressed = String(at === pressed);
      button.textContent = (at === pressed && label) || labels[at];
    });
    const work = async (): Promise<void> => {
      const options = await source;
      reloadAtBest = () => {
        if (!options.model) use(pressed, label, { ...options, quality: "best" });
        return !options.model;
      };
      if (options.taxonomy instanceof File) void showWhatWasRead(options.taxonomy, signal);
      const next = await load({ ...options, device, early: true, onProgress, signal });
      signal.addEventListener("abort", () => next.dispose());
      for (const listener of listeners) listener.onEarlyClassifier?.(next);
      await next.ready();
      set(next);
    };
    void showingErrors("load-error", work).then((fine) => fine || showProgress("progress"));
  };

  buttons[0].onclick = () => use(0, undefined, { model: modelUrl });
  onPick(buttons[1], "taxonomy", ([file]) => use(1, file.name, optionsFor(file)));
  onPick(buttons[2], "model", (files) => use(2, files[0].webkitRelativePath.split("/")[0], { model: files }));
  save.onclick = async () => {
    save.disabled = true;
    await showingErrors("load-error", async () => download(await zipped((await classifier?.save()) ?? [])));
    save.disabled = !classifier;
  };
  buttons[0].click();
}

/** A file that cannot be read gets its error from `load`. */
async function showWhatWasRead(taxonomy: File, signal: AbortSignal): Promise<void> {
  const description = await describeTaxonomy(taxonomy).catch(() => "");
  if (!signal.aborted) say("tree-read", description);
}

function onPick(button: HTMLElement, inputId: string, take: (files: File[]) => void): void {
  const input = byId<HTMLInputElement>(inputId);
  button.onclick = () => input.click();
  input.onchange = () => {
    if (input.files?.length) take([...input.files]);
    input.value = "";
  };
}

/** A model that was downloaded here opens again as it is. */
async function optionsFor(file: File): Promise<LoadOptions> {
  if (!file.name.endsWith(".zip")) return { taxonomy: file };
  const entries = Object.entries(unzipSync(new Uint8Array(await file.arrayBuffer())));
  return { model: entries.map(([path, bytes]) => new File([new Uint8Array(bytes)], path.replace(/.*\//, ""))) };
}

async function zipped(files: File[]): Promise<File> {
  const entries: Record<string, Uint8Array> = {};
  for (const file of files) entries[`categories/${file.name}`] = new Uint8Array(await file.arrayBuffer());
  return new File([zipSync(entries, { level: 0 })], "categories.zip");
}
