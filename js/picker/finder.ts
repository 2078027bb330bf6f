import { button, make, pathLabel, setText } from "./dom.js";
import type { Say } from "./messages.js";
import type { Category, Tree } from "./tree.js";

const MAX_RESULTS = 50;

/** Search and browsing, for when no suggestion fits. */
export class Finder {
  readonly summary = make("summary", "summary");
  readonly #query = make("input", "search", { type: "search", autocomplete: "off", oninput: () => this.#list() });
  readonly #count = make("p", "count", { role: "status" });
  readonly #items = make("ul", "list");
  readonly element = make("details", "finder", {}, this.summary, this.#query, this.#count, this.#items);
  #tree: Tree | undefined;
  /** The category whose children are listed. */
  #opened: Category | undefined;

  constructor(
    private readonly say: Say,
    private readonly onChoose: (id: string) => void,
  ) {
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /** Also starts it afresh, and in the current words. */
  show(tree: Tree | undefined): void {
    this.#tree = tree;
    this.element.hidden = !tree;
    this.summary.textContent = this.say("all");
    this.#query.ariaLabel = this.#query.placeholder = this.say("search");
    this.#opened = undefined;
    this.#list();
  }

  close(): void {
    this.element.open = false;
    this.#query.value = "";
    this.show(this.#tree);
  }

  #list(): void {
    const query = this.#query.value.trim();
    const found = query ? this.#tree?.search(query) : undefined;
    setText(this.#count, found ? this.say("found", { count: found.length }) : "");
    const items = found?.slice(0, MAX_RESULTS).map((category) => this.#choice(category, pathLabel(category.path)));
    this.#items.replaceChildren(...(items ?? this.#level()).map((item) => make("li", "", {}, item)));
    this.#items.scrollTop = 0;
  }

  #level(): HTMLElement[] {
    const opened = this.#opened;
    const item = (category: Category): HTMLElement => {
      const name = category.path.at(-1) ?? "";
      if (category.children.length === 0) return this.#choice(category, name);
      const more = make("span", "more", { role: "img", ariaLabel: this.say("open") }, "›");
      return button("item", () => this.#open(category), make("span", "", {}, name), more);
    };
    if (!opened) return this.#tree?.top.map(item) ?? [];
    const above = this.#tree?.top.includes(opened) ? undefined : opened.parent;
    const name = above?.path.at(-1) ?? this.say("top");
    const back = button("item back", () => this.#open(above), this.say("back", { name }));
    const itself = opened.choosable ? [this.#choice(opened, this.say("here", { name: opened.path.at(-1) ?? "" }))] : [];
    setText(this.#count, opened.path.join(" › "));
    return [back, ...itself, ...opened.children.map(item)];
  }

  #choice({ id }: Category, label: Node | string): HTMLElement {
    const choose = (): void => {
      this.close();
      this.onChoose(id);
    };
    return button("item", choose, label);
  }

  #open(category: Category | undefined): void {
    this.#opened = category;
    this.#list();
    this.#items.querySelector<HTMLElement>("button:not([part~=back])")?.focus();
  }

  #onKey(event: KeyboardEvent): void {
    const stops = [this.#query, ...this.#items.querySelectorAll("button")];
    const at = stops.findIndex((stop) => stop === event.target);
    if (event.isComposing || !this.element.open) return;
    if (event.key === "Escape") {
      this.close();
      this.summary.focus();
    } else if (event.key === "ArrowDown" || (event.key === "Enter" && at === 0)) stops[at + 1]?.focus();
    else if (event.key === "ArrowUp") stops[at - 1]?.focus();
    else return;
    event.preventDefault();
  }
}
