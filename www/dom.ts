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
