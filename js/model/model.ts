import type { Setting } from "../options.js";
import { type Report, tracker } from "../progress.js";
import { once } from "../promises.js";
import { Device } from "../threads/device.js";
import { Encoder, type Feed } from "../threads/encoder.js";
import { type CpuThread, startCpuThread } from "../threads/thread.js";
import type { Progress, Quality } from "../types.js";
import type { Folder } from "./folder.js";
import { readNames } from "./names.js";
import { type Bytes, type EncoderName, type Manifest, MANIFEST, type ModelFile, type Part } from "./parts.js";
import { giveTaxonomy } from "./taxonomy.js";

/** The workers that hold a model. Each part is loaded into them when it is first needed. */
export class Model {
  readonly device: Device;
  readonly encoders: Record<EncoderName, Encoder>;
  quality: Quality;
  /** Whether photos can be compared with any names yet. */
  hasLargeTextNames = false;

  /** Resolves as soon as titles can be answered. */
  static async open(setting: Setting, folder: Folder, manifestJson: Promise<Bytes>): Promise<Model> {
    const [core, json] = await Promise.all([startCpuThread(setting), manifestJson]);
    // A bad taxonomy fails before anything large is fetched.
    if (setting.taxonomy) await giveTaxonomy(core, setting.taxonomy, setting);
    const manifest = await core.call((remote) => remote.parseManifest(json, folder.place));
    const model = new Model(core, setting, folder, manifest);
    await (model.isRaw ? model.#openRaw() : model.#openBuilt());
    if (model.quality === "best") await Promise.all([model.encoders.large_text.start(), model.largeTextNames()]);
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

  /** Resolves when the head has every name vector that large text's and photos' vectors are compared with. */
  readonly largeTextNames = once(async () => {
    if (this.isRaw) {
      const track = this.#tracker("names", "large_text");
      const report: Report = (done, total) => {
        this.hasLargeTextNames ||= done > 0;
        track(done, total);
      };
      await readNames(this.core, this.encoders.large_text, this.manifest, report).finally(() => {
        if (this.quality === "compact") this.encoders.large_text.stop();
      });
    } else {
      await this.#feed(this.core, ["large_text_names"]);
      await this.core.call((remote) => remote.loadParts(["large_text_names"]));
    }
    this.hasLargeTextNames = true;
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
    const made: Part[] = this.isRaw ? ["taxonomy", "small_text_names", "large_text_names"] : [];
    if (this.isRaw) await this.largeTextNames();
    for (const part of made) {
      parts[part] = (await core.call((remote) => remote.pack(part))).map(({ name, bytes }) => keep(name, bytes));
    }
    const manifest = await core.call((remote) => remote.newManifest(this.quality, parts));
    const others = (Object.keys(manifest.parts) as Part[]).filter((part) => !made.includes(part));
    const accept = async (_part: Part, name: string, bytes: Bytes): Promise<boolean> =>
      (await core.call((remote) => remote.contentName(bytes))) === keep(name, bytes).name;
    await this.folder.read(manifest, others, accept, this.#tracker("download", "photo"));
    return [...files.values(), new File([JSON.stringify(manifest, null, 2)], MANIFEST, { type: "application/json" })];
  }

  async #openBuilt(): Promise<void> {
    const parts: Part[] = ["taxonomy", "small_text_names", "head"];
    const present = parts.filter((part) => this.manifest.parts[part]);
    await this.#feed(this.core, ["small_text", ...present], this.#tracker("download", "small_text"));
    await this.core.call((remote) => remote.startEncoder("small_text"));
    await this.core.call((remote) => remote.loadParts(present));
  }

  async #openRaw(): Promise<void> {
    await this.#feed(this.core, ["small_text"], this.#tracker("download", "small_text"));
    await this.core.call((remote) => remote.startEncoder("small_text"));
    this.quality = this.setting.quality ?? (await this.core.call((remote) => remote.defaultQuality()));
    await readNames(this.core, this.encoders.small_text, this.manifest, this.#tracker("names", "small_text"));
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
