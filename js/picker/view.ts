import { type Choice, Choices } from "./choices.js";
import { button, make, setText } from "./dom.js";
import { Finder } from "./finder.js";
import type { Say } from "./messages.js";
import type { Loader } from "./loader.js";
import style from "./style.css";

export interface Actions {
  choose: (id: string) => void;
  retry: () => void;
}

export interface State {
  loader: Loader | undefined;
  choices: readonly Choice[];
  value: string;
  /** What the suggestions came to, in words. */
  outcome: string;
  hasSuggestions: boolean;
  required: boolean;
}

/** What a picker shows, in its shadow root. */
export class View {
  readonly choices: Choices;
  readonly finder: Finder;
  readonly frame = make("fieldset", "frame");
  readonly #label = make("slot", "", { name: "label" });
  readonly #status = make("span", "status", { role: "status" });
  // Apart from the status, which screen readers would read out every second.
  readonly #timeLeft = make("span", "time-left");
  readonly #bar = make("progress", "progress");
  readonly #retry: HTMLElement;
  readonly #clear: HTMLElement;

  constructor(
    root: ShadowRoot,
    private readonly say: Say,
    { choose, retry }: Actions,
  ) {
    const chooseAndFocus = (id: string): void => {
      choose(id);
      this.firstControl?.focus();
    };
    this.choices = new Choices(choose);
    this.finder = new Finder(say, chooseAndFocus);
    this.#retry = button("button retry", retry);
    this.#clear = button("button clear", () => chooseAndFocus(""));
    const note = make("div", "note", {}, this.#status, this.#timeLeft, this.#retry, this.#clear);
    const legend = make("legend", "label", {}, this.#label);
    this.frame.append(legend, this.choices.element, note, this.#bar, this.finder.element);
    // Unlike a style element, a constructed sheet needs nothing from a content security policy.
    root.adoptedStyleSheets = [new CSSStyleSheet()];
    root.adoptedStyleSheets[0].replaceSync(style);
    root.append(this.frame);
    root.addEventListener("input", (event) => event.stopPropagation());
  }

  get firstControl(): HTMLElement | undefined {
    const others = [
      this.finder.element.hidden ? undefined : this.finder.summary,
      this.#retry.hidden ? undefined : this.#retry,
    ];
    return this.choices.first ?? others.find(Boolean);
  }

  show({ loader, choices, value, outcome, hasSuggestions, required }: State): void {
    const { say } = this;
    const progress = loader?.progress;
    const failure = loader?.treeFailed
      ? "noTree"
      : loader?.modelFailed
        ? hasSuggestions
          ? "rough"
          : "failed"
        : undefined;
    const wait = progress?.input === "photo" ? "loadingPhoto" : progress || !loader?.classifier ? "loading" : undefined;
    const news = failure ?? wait;
    setText(this.#label, say("label"));
    setText(this.#status, news ? say(news) : outcome);
    // Those who see the suggestions need no sentence about them.
    this.#status.classList.toggle("unseen", !news && hasSuggestions);
    const seconds = progress?.secondsLeft;
    setText(this.#timeLeft, seconds ? say("timeLeft", { seconds: Math.ceil(seconds) }) : "");
    Object.assign(this.#bar, { hidden: !progress, value: progress ? progress.done / progress.total : 0 });
    this.#bar.ariaLabel = say(wait ?? "loading");
    Object.assign(this.#retry, { hidden: !failure, textContent: say("retry") });
    Object.assign(this.#clear, { hidden: !value || required, textContent: say("clear") });
    Object.assign(this.choices.element, {
      role: choices.length > 0 ? "radiogroup" : null,
      ariaRequired: choices.length > 0 ? String(required) : null,
      ariaLabel: choices.length > 0 ? (this.#label.assignedNodes()[0]?.textContent ?? say("label")) : null,
    });
    this.choices.show(choices, value);
  }
}
