import type { Setting } from "../options.js";
import { type Report, tracker } from "../progress.js";
import { once } from "../promises.js";
import { Device } from "../threads/device.js";
import { Encoder, type Feed } from "../threads/encoder.js";
import { type CpuThread, startCpuThread } from "../threads/thread.js";
import type { Progress, Quality } from "../types.js";
import type { Folder } from "./folder.js";
import { readNames } from "./names.js";
import {
  type Bytes,
  type EncoderName,
  type Manifest,
  MANIFEST,
  type ModelFile,
  type Part,
  type TextEncoderName,
} from "./parts.js";
import { giveTaxonomy } from "./taxonomy.js";

export function notEnglish(what: string): string {
  return `the ${what} do not look English, which is all that this model reads; use the quality "best"`;
}

/** The workers that hold a model. Each part is loaded into them when it is first needed. */
export class Model {
  readonly device: Device;
  readonly encoders: Record<EncoderName, Encoder>;
  quality: Quality;
  /** Whether photos can be compared with any names yet. */
  hasPhotoNames = false;
  /** Runs when all those names have arrived. */
  onPhotoNames: (() => Promise<unknown>) | undefined;
  /** Set if a raw taxonomy's language is read with the wrong encoder, as the caller asked. */
  warning: string | undefined;

  /** Resolves as soon as titles can be answered. */
  static async open(setting: Setting, folder: Folder, manifestJson: Promise<Bytes>): Promise<Model> {
    const [core, json] = await Promise.all([startCpuThread(setting), manifestJson]);
    // A bad taxonomy fails before anything large is fetched.
    if (setting.taxonomy) await giveTaxonomy(core, setting.taxonomy, setting);
    const manifest = await core.call((remote) => remote.parseManifest(json, folder.place));
    const model = new Model(core, setting, folder, manifest);
    await (model.isRaw ? model.#openRaw() : model.#openBuilt());
    if (model.quality === "best") await model.encoders.large_text.start();
    return model;
  }

  private constructor(
    /** Holds the head and small text. */
    readonly core: CpuThread,
    private readonly setting: Setting,
    private readonly folder: Folder,
    private readonly manifest: Manifest,
  ) {
    this.quality = setting.quality ?? (setting.model ? manifest.quality : "compact");
    this.device = new Device(setting);
    const feed: Feed = (thread, name, isFirst) =>
      this.#feed(thread, [name], isFirst ? this.#tracker("download", name) : undefined);
    this.encoders = {
      small_text: new Encoder("small_text", setting, feed, core),
      large_text: new Encoder("large_text", setting, feed, this.device),
      photo: new Encoder("photo", setting, feed, this.device),
    };
  }

  /** Whether the category names are read here, and not by a build. */
  get isRaw(): boolean {
    return this.setting.taxonomy !== undefined;
  }

  /** The encoder whose vector of a title is compared with the names. */
  get nameEncoder(): TextEncoderName {
    return this.quality === "best" ? "large_text" : "small_text";
  }

  /** Resolves when the head has every name vector that photos are compared with. */
  readonly photoNames = once(async () => {
    if (this.isRaw) {
      await this.#readNames("large_text").finally(() => {
        if (this.quality === "compact") this.encoders.large_text.stop();
      });
    } else {
      await this.#give(["photo_names"]);
    }
    await this.onPhotoNames?.();
    this.hasPhotoNames = true;
  });

  /** The files of a model folder, the manifest last. */
  async save(): Promise<File[]> {
    const { core } = this;
    const parts = { ...this.manifest.parts };
    const files = new Map<string, File>();
    const keep = (name: string, bytes: Bytes): ModelFile => {
      files.set(name, new File([bytes], name));
      return { name, bytes: bytes.length };
    };
    const made: Part[] = this.isRaw ? ["taxonomy", "words", `${this.nameEncoder}_names`, "photo_names"] : [];
    if (this.isRaw) await this.photoNames();
    for (const part of made) {
      parts[part] = (await core.call((remote) => remote.pack(part))).map(({ name, bytes }) => keep(name, bytes));
    }
    const manifest = await core.call((remote) => remote.newManifest(this.quality, this.manifest.scripts ?? [], parts));
    const others = (Object.keys(manifest.parts) as Part[]).filter((part) => !made.includes(part));
    const accept = async (_part: Part, name: string, bytes: Bytes): Promise<boolean> =>
      (await core.call((remote) => remote.contentName(bytes))) === keep(name, bytes).name;
    await this.folder.read(manifest, others, accept, this.#tracker("download", "photo"));
    return [...files.values(), new File([JSON.stringify(manifest, null, 2)], MANIFEST, { type: "application/json" })];
  }

  async #openBuilt(): Promise<void> {
    const { core, nameEncoder: encoder, manifest } = this;
    const parts: Part[] = ["words", "concept_words", `${encoder}_concepts`, `${encoder}_names`];
    if (manifest.parts.head) parts.push("head");
    await this.#feed(core, ["small_text", "taxonomy", ...parts], this.#tracker("download", "small_text"));
    await core.call((remote) => remote.startEncoder("small_text"));
    await core.call((remote) => remote.loadBuilt(manifest.scripts ?? [], parts, encoder));
  }

  async #openRaw(): Promise<void> {
    await this.#feed(this.core, ["small_text"], this.#tracker("download", "small_text"));
    await this.core.call((remote) => remote.startEncoder("small_text"));
    const isEnglish = await this.core.call((remote) => remote.areNamesEnglish());
    this.quality = this.setting.quality ?? (isEnglish ? "compact" : "best");
    if (this.quality === "best") return this.photoNames();
    if (!isEnglish) this.warning = notEnglish("category names");
    await this.#readNames("small_text");
  }

  async #readNames(encoder: TextEncoderName): Promise<void> {
    const track = this.#tracker("names", encoder);
    const report: Report = (done, total) => {
      this.hasPhotoNames ||= encoder === "large_text" && done > 0;
      track(done, total);
    };
    await Promise.all([
      this.#give(["concept_words", `${encoder}_concepts`, `${encoder}_labels`]),
      readNames(this.core, this.encoders[encoder], this.manifest, report),
    ]);
    await this.core.call((remote) => remote.finishNames(encoder));
  }

  async #give(parts: Part[]): Promise<void> {
    await this.#feed(this.core, parts);
    await this.core.call((remote) => remote.give(parts));
  }

  #feed(thread: Parameters<Feed>[0], parts: Part[], report?: Report): Promise<void> {
    const accept = (part: Part, name: string, bytes: Bytes): Promise<boolean> =>
      thread.call((remote) => remote.addFile(part, name, bytes));
    return this.folder.read(this.manifest, parts, accept, report);
  }

  #tracker(task: Progress["task"], encoder: EncoderName): Report {
    const forTitles = encoder === "small_text" || (encoder === "large_text" && this.quality === "best");
    return tracker(task, forTitles ? "title" : "photo", this.setting.onProgress);
  }
}
