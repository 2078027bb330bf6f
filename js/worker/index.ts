// The one worker script. A classifier starts it once for its core, and again for each large encoder.

import { expose, transferHandlers } from "comlink";
import { toFailure } from "../errors.js";
import * as core from "./core.js";
import * as encoder from "./encoder.js";

const api = { ...core, ...encoder };
export type WorkerApi = typeof api;

// Comlink would drop an error's `code`. It passes on plain objects whole.
const throwing = transferHandlers.get("throw");
if (throwing) {
  throwing.serialize = (thrown) => [{ isError: false, value: toFailure((thrown as { value: unknown }).value) }, []];
}

// A panic in asynchronous Rust leaves its call unsettled. As an error of the worker's, it ends that call.
addEventListener("unhandledrejection", (event) => reportError(event.reason));

expose(api);
