// `import "aislewise/picker"` defines the element. On a server it does nothing.

import type { Classifier, Device, Listing, LoadOptions } from "../common/types.js";
import type { Quality } from "../generated.js";
import { AislewisePicker } from "./element.js";
import type { Messages } from "./messages.js";

export { AislewisePicker, type Messages };

if (globalThis.customElements && !customElements.get("aislewise-picker")) {
  customElements.define("aislewise-picker", AislewisePicker);
}

/** What JSX may give the element. */
export interface PickerProps {
  name?: string;
  value?: string | number | null;
  required?: boolean;
  disabled?: boolean;
  "title-input"?: string;
  "photo-input"?: string;
  model?: string;
  taxonomy?: string;
  quality?: Quality;
  device?: Device | "auto";
  "assets-url"?: string;
  top?: number;
  within?: string;
  "any-level"?: boolean;
  options?: LoadOptions;
  classifier?: Classifier | null;
  photo?: Listing["photo"];
  messages?: Partial<Messages>;
  onChange?: (event: { target: AislewisePicker; currentTarget: AislewisePicker }) => void;
  onerror?: (event: ErrorEvent) => void;
  ref?: { current: AislewisePicker | null } | ((picker: AislewisePicker | null) => void);
  key?: string | number;
  id?: string;
  className?: string;
  style?: object;
  hidden?: boolean;
  children?: unknown;
}

declare global {
  interface HTMLElementTagNameMap {
    "aislewise-picker": AislewisePicker;
  }
}

declare module "react" {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- JSX's types live in a namespace.
  namespace JSX {
    interface IntrinsicElements {
      "aislewise-picker": PickerProps;
    }
  }
}
