// The first tab: one listing, and where its probability went.

import type { Classifier, Listing } from "aislewise";
import type { Listener } from "../categories.js";
import { byId } from "../dom.js";
import { clearAnswer, showAnswer } from "./answer.js";
import { watchPhoto } from "./photo-input.js";

/** More paths than the page lists, so that the tree can show where the rest of the probability went. */
const PATHS = 60;

export function startPlayground(): Listener {
  const title = byId<HTMLInputElement>("title");
  let classifier: Classifier | undefined;
  let photo: File | undefined;
  /** Whether the last answer for this photo did not have to wait for it. */
  let photoIsRead = false;
  let asking = new AbortController();

  const answer = async (current: Classifier, signal: AbortSignal): Promise<void> => {
    const ask = async (listing: Listing): Promise<void> => {
      const start = performance.now();
      showAnswer(await current.suggest(listing, { top: PATHS, signal }), current, performance.now() - start);
    };
    const hasTitle = title.value.trim() !== "";
    if (!hasTitle && !photoIsRead) clearAnswer();
    // The title's answer need not wait for the photo's.
    if (hasTitle && !photoIsRead) await ask({ title: title.value });
    if (!photo) return;
    await ask({ title: title.value, photo });
    photoIsRead = true;
  };
  const update = (): void => {
    asking.abort();
    asking = new AbortController();
    if (!classifier) return clearAnswer();
    answer(classifier, asking.signal).catch((thrown: Error) => thrown.name === "AbortError" || clearAnswer(thrown));
  };

  title.addEventListener("input", update);
  for (const example of byId("examples").children) {
    example.addEventListener("click", () => {
      title.value = example.textContent;
      update();
    });
  }
  watchPhoto((chosen) => {
    photo = chosen;
    photoIsRead = false;
    update();
  });
  const onClassifier = (next: Classifier | undefined): void => {
    classifier = next;
    photoIsRead = false;
    update();
  };
  return {
    onClassifier,
    onEarlyClassifier: onClassifier,
    onProgress({ task }) {
      // Each batch of names lets the photo count for more.
      if (task === "names" && photo && title.value.trim()) update();
    },
  };
}
