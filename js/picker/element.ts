import { isAbort } from "../common/promises.js";
import type { Classifier, Listing, LoadOptions } from "../common/types.js";
import type { Answer } from "../generated.js";
import type { Choice } from "./choices.js";
import { Inputs } from "./inputs.js";
import { type Messages, saying } from "./messages.js";
import { Loader } from "./loader.js";
import { type Mask, Tree } from "./tree.js";
import { View } from "./view.js";

const LOADING = ["model", "taxonomy", "quality", "device", "assets-url"];
const ASKING = ["title-input", "photo-input", "top", "within", "any-level"];
const PROPERTIES = ["value", "options", "classifier", "photo", "messages"] as const;

// A server may import this file.
const Base = (globalThis.HTMLElement as typeof HTMLElement | undefined) ?? (Object as never);

/** `<aislewise-picker>`: a form's category field, which suggests from its title and photo inputs. */
export class AislewisePicker extends Base {
  static readonly formAssociated = true;
  static readonly observedAttributes = [...LOADING, ...ASKING, "value", "required", "messages"];

  readonly #internals = this.attachInternals();
  readonly #inputs = new Inputs(this, () => this.form);
  readonly #say = saying(() => this.messages);
  readonly #view = new View(this.attachShadow({ mode: "open", delegatesFocus: true }), this.#say, {
    choose: (id) => this.#change(id, true),
    retry: () => this.#reload(),
  });
  #given: {
    options?: LoadOptions;
    classifier?: Classifier | null;
    photo?: Listing["photo"];
    messages?: Partial<Messages>;
  } = {};
  #value = "";
  /** Whether the seller or the page set the value, so that no suggestion may. */
  #isSettled = false;
  #loader: Loader | undefined;
  #tree: Tree | undefined;
  #answer: Answer | "failed" | undefined;
  #connection = new AbortController();
  #asking = new AbortController();
  #reloadIsDue = false;

  constructor() {
    super();
    // Properties that were set before the element was defined hide its own.
    for (const property of PROPERTIES.filter((property) => Object.hasOwn(this, property))) {
      const value = this[property];
      Reflect.deleteProperty(this, property);
      Object.assign(this, { [property]: value });
    }
  }

  /** The chosen category's id, or `""`. Setting it fires no event. */
  get value(): string {
    return this.#value;
  }
  set value(id: string | number | null | undefined) {
    // A page that controls the value hands a preselected one back, which does not make it the seller's.
    if (String(id ?? "") === this.#value) return;
    this.#value = String(id ?? "");
    this.#isSettled = this.#value !== "";
    this.#render();
  }

  /** The chosen category's names, from the top level down. */
  get path(): readonly string[] {
    return this.#choices().find(({ id }) => id === this.#value)?.path ?? [];
  }

  /** Options for `load` that attributes cannot hold, such as a parsed taxonomy. */
  get options(): LoadOptions | undefined {
    return this.#given.options;
  }
  set options(options: LoadOptions | undefined) {
    const keys = ["model", "taxonomy", "quality", "device", "assetsUrl"] as const;
    const changed = keys.some((key) => options?.[key] !== this.options?.[key]);
    this.#given.options = options;
    if (changed) this.#reload();
  }

  /** A classifier of the page's, to use in place of loading one. `null` says that one is to come. */
  get classifier(): Classifier | null | undefined {
    return this.#given.classifier === undefined ? this.#loader?.classifier : this.#given.classifier;
  }
  set classifier(classifier: Classifier | null | undefined) {
    if (classifier === this.classifier) return;
    this.#given.classifier = classifier;
    this.#reload();
  }

  /** Photos from an uploader that has no file input, to use in place of `photo-input`'s. */
  get photo(): Listing["photo"] {
    return this.#given.photo;
  }
  set photo(photo: Listing["photo"]) {
    this.#given.photo = photo;
    this.refresh();
  }

  /** Replaces some or all of the English words. The attribute takes the same as JSON. */
  get messages(): Partial<Messages> {
    return this.#given.messages ?? {};
  }
  set messages(messages: Partial<Messages> | string | null | undefined) {
    const parsed = (typeof messages === "string" ? JSON.parse(messages) : messages) as Partial<Messages> | null;
    if (JSON.stringify(parsed ?? {}) === JSON.stringify(this.messages)) return;
    this.#given.messages = parsed ?? undefined;
    this.#view.finder.show(this.#tree);
    this.#render();
  }

  get name(): string {
    return this.getAttribute("name") ?? "";
  }
  set name(name: string) {
    this.setAttribute("name", name);
  }
  get required(): boolean {
    return this.hasAttribute("required");
  }
  set required(required: boolean) {
    this.toggleAttribute("required", Boolean(required));
  }
  get disabled(): boolean {
    return this.hasAttribute("disabled");
  }
  set disabled(disabled: boolean) {
    this.toggleAttribute("disabled", Boolean(disabled));
  }
  get form(): HTMLFormElement | null {
    return this.#internals.form;
  }
  get validity(): ValidityState {
    return this.#internals.validity;
  }
  get validationMessage(): string {
    return this.#internals.validationMessage;
  }
  checkValidity(): boolean {
    return this.#internals.checkValidity();
  }
  reportValidity(): boolean {
    return this.#internals.reportValidity();
  }

  /** Reads the inputs again. Only a script that changes them without an event needs to call this. */
  refresh(): void {
    this.#asking.abort();
    const { signal } = (this.#asking = new AbortController());
    this.#ask(signal).catch((thrown: Error) => {
      if (isAbort(thrown) || signal.aborted) return;
      this.#accept("failed");
      this.#report(thrown);
    });
  }

  connectedCallback(): void {
    this.#connection = new AbortController();
    this.#inputs.watch(() => this.refresh(), this.#connection.signal);
    if (!this.#loader) this.#reload();
    this.#render();
  }

  disconnectedCallback(): void {
    this.#connection.abort();
    // An element that is only being moved keeps its model.
    queueMicrotask(() => this.isConnected || this.#unload());
  }

  attributeChangedCallback(name: string, before: string | null, text: string | null): void {
    if (before === text) return;
    if (name === "value" || name === "messages") this[name] = text;
    else if (LOADING.includes(name)) this.#reload();
    else if (ASKING.includes(name)) this.#onLoaded("taxonomy", "classifier");
    this.#render();
  }

  formResetCallback(): void {
    this.#asking.abort();
    this.#value = this.getAttribute("value") ?? "";
    this.#isSettled = this.#value !== "";
    this.#answer = undefined;
    this.#view.finder.close();
    this.#render();
    // The form's other fields may not have been reset yet.
    setTimeout(() => this.refresh());
  }

  formDisabledCallback(disabled: boolean): void {
    this.#view.frame.disabled = this.#view.finder.element.inert = disabled;
  }

  formStateRestoreCallback(state: string): void {
    this.value = state;
  }

  get #mask(): Mask {
    return { within: this.getAttribute("within") || undefined, leavesOnly: !this.hasAttribute("any-level") };
  }

  #unload(): void {
    this.#asking.abort();
    this.#loader?.close();
    this.#loader = this.#tree = this.#answer = undefined;
    this.#view.finder.show(undefined);
  }

  /** Waits for the attributes and properties that are being set with this one. */
  #reload(): void {
    if (this.#reloadIsDue) return;
    this.#reloadIsDue = true;
    queueMicrotask(() => {
      this.#reloadIsDue = false;
      this.#unload();
      if (!this.isConnected || this.#given.classifier === null) return this.#render();
      const [model, taxonomy, quality, device, assetsUrl] = LOADING.map((name) => this.getAttribute(name) || undefined);
      const options = { model, taxonomy, quality, device, assetsUrl, ...this.options } as LoadOptions;
      const lent = this.#given.classifier;
      this.#loader = new Loader(
        lent ? { lent } : options,
        (what) => this.#onLoaded(what),
        (error) => this.#report(error),
      );
      this.#render();
    });
  }

  #onLoaded(...news: ("taxonomy" | "classifier" | "status")[]): void {
    const taxonomy = this.#loader?.taxonomy;
    if (news.includes("taxonomy")) this.#view.finder.show((this.#tree = taxonomy && new Tree(taxonomy, this.#mask)));
    if (news.includes("classifier")) this.refresh();
    this.#render();
  }

  async #ask(signal: AbortSignal): Promise<void> {
    const classifier = this.#loader?.classifier;
    if (!classifier) return;
    const { title, photo: files } = this.#inputs.read();
    const photo = this.photo ?? files;
    const hasPhoto = !Array.isArray(photo) || photo.length > 0;
    if (!title && !hasPhoto) return this.#accept(undefined);
    const options = { ...this.#mask, top: Number(this.getAttribute("top") || 3), signal };
    const whole = classifier.suggest({ title, photo }, options);
    // A new photo takes a moment, and the first one a download. The title's answer need not wait for that.
    const isQuick = await Promise.race([whole.then(() => true), new Promise((resolve) => setTimeout(resolve, 100))]);
    if (!isQuick && title && hasPhoto) this.#accept(await classifier.suggest({ title }, options));
    const answer = await whole;
    signal.throwIfAborted();
    this.#accept(answer);
  }

  #accept(answer: Answer | "failed" | undefined): void {
    this.#answer = answer;
    const isWhole = typeof answer === "object" && answer.confident?.id === answer.suggestions[0].id;
    if (this.#isSettled) this.#render();
    else this.#change(isWhole ? answer.suggestions[0].id : "", false);
  }

  #change(id: string, bySeller: boolean): void {
    const changed = id !== this.#value;
    this.#value = id;
    this.#isSettled = bySeller;
    this.#render();
    if (changed) for (const type of ["input", "change"]) this.dispatchEvent(new Event(type, { bubbles: true }));
  }

  #choices(): Choice[] {
    const suggestions = typeof this.#answer === "object" ? this.#answer.suggestions : [];
    const choices: Choice[] = suggestions.map(({ id, path }) => ({ id, path: path.map(({ name }) => name) }));
    const chosen = this.#value && (this.#tree?.find(this.#value) ?? { id: this.#value, path: [this.#value] });
    return chosen && !choices.some(({ id }) => id === chosen.id) ? [chosen, ...choices] : choices;
  }

  #render(): void {
    const [say, answer, value, { required }] = [this.#say, this.#answer, this.#value, this];
    const path = typeof answer === "object" && answer.suggestions[0].path.map(({ name }) => name).join(" › ");
    const outcome = path
      ? say(value && !this.#isSettled ? "selected" : "suggested", { path })
      : say(answer ? "failed" : "waiting");
    this.#view.show({
      loader: this.#loader,
      choices: this.#choices(),
      value,
      outcome,
      hasSuggestions: Boolean(path),
      required,
    });
    this.#internals.setFormValue(value, this.#isSettled ? value : "");
    this.#internals.setValidity({ valueMissing: required && !value }, say("required"), this.#view.firstControl);
  }

  #report(error: Error): void {
    const unheard = this.dispatchEvent(new ErrorEvent("error", { error, message: error.message, cancelable: true }));
    if (unheard) console.error("aislewise-picker:", error);
  }
}
