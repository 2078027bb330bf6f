import type { Progress } from "aislewise";

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** Strings become text nodes, so a category's name is never read as HTML. */
export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const created = document.createElement(tag);
  if (className) created.className = className;
  created.append(...children);
  return created;
}

/** Shows the text, or hides the element if there is none. */
export function say(id: string, text: string): void {
  byId(id).textContent = text;
  byId(id).hidden = text === "";
}

/** Never rounds to a certainty. */
export function percent(probability: number): string {
  if (probability < 0.005) return "<1%";
  return probability > 0.995 ? ">99%" : `${Math.round(100 * probability)}%`;
}

/** Shows the progress in the element `id`, which holds a text and a bar, or hides it when there is none. */
export function showProgress(id: string, progress?: Progress): void {
  byId(id).hidden = !progress || progress.done === progress.total;
  if (!progress) return;
  const { task, input, done, total, secondsLeft } = progress;
  const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(0);
  const text = {
    download: `Loading what ${input}s need: ${megabytes(done)} of ${megabytes(total)} MB`,
    names: `Reading category names for ${input}s: ${done} of ${total}`,
    listings: `Classifying: ${done} of ${total}`,
  }[task];
  const time = (seconds: number): string =>
    seconds > 90 ? `${Math.round(seconds / 60)} min` : `${Math.ceil(seconds)} s`;
  byId(`${id}-text`).textContent = secondsLeft ? `${text}, about ${time(secondsLeft)} left` : text;
  byId(id)
    .querySelector("progress")
    ?.setAttribute("value", String(done / total));
}

/** Runs `work`, and shows its failure in the element `id`. An abort is none. */
export async function showingErrors(id: string, work: () => Promise<void>): Promise<boolean> {
  try {
    say(id, "");
    await work();
  } catch (thrown) {
    if (thrown instanceof Error && thrown.name !== "AbortError") say(id, thrown.message);
  }
  return byId(id).hidden === true;
}

export function download(file: File): void {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: file.name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
