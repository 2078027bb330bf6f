// What `scripts/bundle.js` knows of the package's other files. Paths are relative to `dist/`.

export type ModuleName = "relaxed" | "plain" | "webgpu" | "tools";

/** Each WebAssembly module, and the worker script that goes with it. Their names hold hashes of their content. */
export const modules: Partial<Record<ModuleName, { script: string; wasm: string; bytes: number }>>;

/** The manifest of the built-in taxonomy's model at `best`, whose folder so holds all three encoders. */
export const builtInManifest: string;

/** Each file as a literal `new URL(path, import.meta.url)`: the one form that all bundlers follow. */
export const urls: Record<string, () => URL>;
