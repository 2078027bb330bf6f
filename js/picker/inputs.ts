import type { Listing } from "../common/types.js";

type Input = HTMLInputElement;

/**
 * The inputs that a picker's `title-input` and `photo-input` name. They are looked up afresh each time, because
 * frameworks mount them again.
 */
export class Inputs {
  constructor(
    private readonly picker: Element,
    private readonly form: () => HTMLFormElement | null,
  ) {}

  watch(onChange: () => void, signal: AbortSignal): void {
    const listener = ({ target }: Event): void => {
      if ([...this.#find("title-input"), ...this.#find("photo-input")].includes(target as Input)) onChange();
    };
    for (const type of ["input", "change"]) {
      this.picker.getRootNode().addEventListener(type, listener, { capture: true, signal });
    }
  }

  read(): Required<Listing> & { title: string; photo: File[] } {
    const title = this.#find("title-input").map(({ value }) => value);
    const files = this.#find("photo-input").flatMap(({ files }) => [...(files ?? [])]);
    return { title: title.join(" ").trim(), photo: files };
  }

  /** By name or id in the picker's form, then by id or as a selector anywhere. */
  #find(attribute: string): Input[] {
    const reference = this.picker.getAttribute(attribute);
    if (!reference) return [];
    const root = this.picker.getRootNode() as Document | ShadowRoot;
    const quoted = CSS.escape(reference);
    for (const selector of [`[name="${quoted}"], [id="${quoted}"]`, reference]) {
      const all = attempt(() => [...root.querySelectorAll<Input>(selector)].filter((input) => "value" in input));
      const own = all.filter(({ form }) => form === this.form());
      if (all.length > 0) return own.length > 0 ? own : all.slice(0, 1);
    }
    return [];
  }
}

/** A name such as `photos[]` is no selector. */
function attempt(query: () => Input[]): Input[] {
  try {
    return query();
  } catch {
    return [];
  }
}
