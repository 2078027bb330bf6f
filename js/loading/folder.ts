import { builtInManifest } from "#assets";
import { platform } from "#platform";
import pLimit from "p-limit";
import { AislewiseError } from "../common/errors.js";
import type { Report } from "../common/progress.js";
import type { Bytes, Setting } from "../common/setting.js";
import { type Manifest, MANIFEST, type ModelFile, type Part } from "../generated.js";
import { type Download, download } from "./download.js";

/** Enough to fill the line, and few enough that little waits in memory. */
const PARALLEL_FILES = 3;

/** Takes a file's content, or says that it is not what the name promises. */
export type Accept = (part: Part, name: string, bytes: Bytes) => Promise<boolean>;

/** Where a model's files are: at a URL, in the package, or among files that the caller holds. */
export class Folder {
  constructor(private readonly setting: Setting) {}

  /** What messages call the manifest. */
  get place(): string {
    return this.setting.model instanceof URL ? this.#url(MANIFEST) : MANIFEST;
  }

  async readManifest(): Promise<Bytes> {
    const { model, life } = this.setting;
    if (!model) return new TextEncoder().encode(builtInManifest);
    return model instanceof URL ? download(this.place, { signal: life }) : this.#held(model, MANIFEST);
  }

  /** The bytes that these parts have. */
  size(manifest: Manifest, parts: Part[]): number {
    return parts.flatMap((part) => manifest.parts[part] ?? []).reduce((sum, { bytes }) => sum + bytes, 0);
  }

  /** Gives each file of these parts to `accept`, as it arrives. */
  async read(manifest: Manifest, parts: Part[], accept: Accept, report?: Report): Promise<void> {
    const jobs = parts.flatMap((part) => (manifest.parts[part] ?? []).map((file) => ({ part, file, received: 0 })));
    const total = this.size(manifest, parts);
    let reported = 0;
    const limit = pLimit(PARALLEL_FILES);
    const reading = limit.map(jobs, async (job) => {
      const onBytes = (count: number): void => {
        job.received = Math.min(count, job.file.bytes);
        const done = jobs.reduce((sum, { received }) => sum + received, 0);
        if (done > reported + total / 200 || (done === total && reported < total)) report?.((reported = done), total);
      };
      await this.#readFile(job.file, { onBytes, accept: (bytes) => accept(job.part, job.file.name, bytes) });
      onBytes(job.file.bytes);
    });
    await reading.finally(limit.clearQueue);
  }

  async #readFile({ name }: ModelFile, { onBytes, accept }: Required<Omit<Download, "signal">>): Promise<unknown> {
    const { model, life: signal } = this.setting;
    if (Array.isArray(model)) {
      if (await accept(await this.#held(model, name))) return;
      throw new AislewiseError("bad-model", `${name} does not match its checksum; copy or build the model again`);
    }
    const url = this.#url(name);
    if (url.startsWith("file:")) return download(url, { signal, onBytes, accept });
    // Another classifier or tab that wants the same file waits, and then finds it kept.
    // Where there is no storage to be had, nothing is kept and nothing fails.
    return withLock(name, async () => {
      const cache = platform.cache("aislewise");
      const kept = await cache.get(name).catch(() => undefined);
      if (kept && (await accept(kept))) return;
      await cache.put(name, await download(url, { signal, onBytes, accept })).catch(() => undefined);
    });
  }

  #url(name: string): string {
    const { model, assetUrl } = this.setting;
    if (!(model instanceof URL)) return assetUrl(`model/${name}`);
    const url = new URL(model);
    url.pathname = `${url.pathname.replace(/\/(manifest\.json)?$/, "")}/${name}`;
    return url.href;
  }

  async #held(files: File[], name: string): Promise<Bytes> {
    const file = files.find((file) => file.name === name);
    if (!file) throw new AislewiseError("bad-model", `the model has no ${name}; give all the files of its folder`);
    return new Uint8Array(await file.arrayBuffer());
  }
}

/** Runs `work` once nobody else holds this lock. Locks are missing on insecure pages, and refused where storage is. */
async function withLock<T>(name: string, work: () => Promise<T>): Promise<T> {
  let result: Promise<T> | undefined;
  const locks = (navigator as Partial<Navigator>).locks;
  await locks?.request(`aislewise ${name}`, () => (result = work())).catch(() => undefined);
  return result ?? work();
}
