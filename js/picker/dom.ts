/** An element that pages can style as `::part(part)`. Strings become text nodes, so a name is never read as HTML. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  part: string,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  if (part) element.setAttribute("part", part);
  element.append(...children);
  return element;
}

export function button(part: string, onclick: () => void, ...children: (Node | string)[]): HTMLButtonElement {
  return make("button", part, { type: "button", onclick }, ...children);
}

/** A category's name, and below it where it is. */
export function pathLabel(path: readonly string[]): HTMLElement {
  const name = make("span", "name", {}, path.at(-1) ?? "");
  return make("span", "path", {}, name, " ", make("span", "parents", {}, path.slice(0, -1).join(" › ")));
}

/** Screen readers announce a live region again whenever it is written to. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}
