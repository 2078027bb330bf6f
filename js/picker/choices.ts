import { make, pathLabel } from "./dom.js";

export interface Choice {
  id: string;
  path: readonly string[];
}

/** The suggestions, and whatever else was chosen, as radio buttons. */
export class Choices {
  readonly element = make("div", "choices");
  #radios = new Map<string, HTMLInputElement>();
  #shown = "";

  constructor(private readonly onChoose: (id: string) => void) {}

  get first(): HTMLElement | undefined {
    const radios = [...this.#radios.values()];
    return radios.find(({ checked }) => checked) ?? radios[0];
  }

  show(choices: readonly Choice[], value: string): void {
    const shown = JSON.stringify(choices.map(({ id, path }) => [id, path]));
    const focused = [...this.#radios.values()].find((radio) => radio.matches(":focus"));
    if (shown !== this.#shown) {
      this.#shown = shown;
      this.#radios = new Map();
      this.element.replaceChildren(...choices.map((choice) => this.#row(choice)));
    }
    for (const [id, radio] of this.#radios) {
      radio.checked = id === value;
      radio.parentElement?.part.toggle("chosen", radio.checked);
    }
    if (focused) (this.#radios.get(focused.value) ?? this.first)?.focus();
  }

  #row({ id, path }: Choice): HTMLElement {
    // A click also comes from the keyboard, and for a radio that was preselected.
    const radio = make("input", "radio", {
      type: "radio",
      name: "choice",
      value: id,
      onclick: () => this.onChoose(id),
    });
    this.#radios.set(id, radio);
    return make("label", "choice", {}, radio, pathLabel(path));
  }
}
