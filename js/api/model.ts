import { type Report, tracker } from "../common/progress.js";
import { once } from "../common/promises.js";
import type { Bytes, Setting } from "../common/setting.js";
import type { Progress } from "../common/types.js";
import { BASIC_TEXT, type EncoderName, ENCODERS, FOR_PHOTO_NAMES, MANIFEST } from "../generated.js";
import type { Manifest, Modality, Part, Plan } from "../generated.js";
import type { Folder } from "../loading/folder.js";
import { Device } from "../pool/device.js";
import { Encoder, type Feed } from "../pool/encoder.js";
import { Team } from "../pool/team.js";
import { type CpuThread, startCpuThread } from "../pool/thread.js";
import { readNames } from "./names.js";
import { fileOf, forEngine } from "./taxonomy.js";

/** The workers that hold a model. It brings the engine whatever that says it needs. */
export class Model {
  readonly device: Device;
  readonly encoders = {} as Record<EncoderName, Encoder>;
  /** What has to be encoded for each listing. This and `ready` are set before `open` resolves. */
  plan!: Plan;
  /** Resolves when titles get full answers. */
  ready!: () => Promise<void>;
  /** Whether titles get full answers. */
  isReady = false;
  /** Whether any of a raw taxonomy's names have been read for photos. */
  hasPhotoNames = false;

  /** Resolves as soon as titles can be answered: in full, unless the setting asks for early answers. */
  static async open(setting: Setting, folder: Folder, manifestJson: Promise<Bytes>): Promise<Model> {
    const { taxonomy, quality, corrections } = setting;
    const [core, json, file] = await Promise.all([
      startCpuThread(setting),
      manifestJson,
      taxonomy && fileOf(taxonomy, setting),
    ]);
    // A bad taxonomy or bad corrections fail here, before anything large is fetched.
    const raw = file && (await forEngine(file, core, setting));
    const opening = { place: folder.place, isPackage: !setting.model, quality, corrections };
    const manifest = await core.call((remote) => remote.openEngine(json, opening, raw));
    const model = new Model(core, await Team.of([core], false), setting, folder, manifest);
    await model.#start();
    return model;
  }

  private constructor(
    /** Holds the engine and the basic text encoder. */
    readonly core: CpuThread,
    /** The core alone. */
    private readonly coreTeam: Team,
    private readonly setting: Setting,
    private readonly folder: Folder,
    private readonly manifest: Manifest,
  ) {
    // Nothing could take its place.
    coreTeam.hangMs = Infinity;
    this.device = new Device(setting);
    const feed: Feed = (team, name, isFirst) =>
      this.#feed(team, [ENCODERS[name].part], isFirst ? this.#tracker("download", name) : undefined);
    for (const name of Object.keys(ENCODERS) as EncoderName[])
      this.encoders[name] = new Encoder(name, setting, feed, name === BASIC_TEXT ? coreTeam : this.device);
  }

  /** Whether the category names are read here, and not by a build. */
  get isRaw(): boolean {
    return this.setting.taxonomy !== undefined;
  }

  /** Resolves when the engine has all that photos are compared with. */
  readonly photoNames = once(() => this.#supply("image"));

  /** The files of a model folder, the manifest last. */
  async save(): Promise<File[]> {
    await (this.isRaw ? this.photoNames() : this.ready());
    const { manifest, made, copied } = await this.core.call(({ engine }) => engine.save());
    const files = new Map(made.map(([name, bytes]) => [name, new File([bytes], name)]));
    const accept = async (_part: Part, name: string, bytes: Bytes): Promise<boolean> => {
      files.set(name, new File([bytes], name));
      return (await this.core.call((remote) => remote.contentName(bytes))) === name;
    };
    await this.folder.read(this.manifest, copied, accept, tracker("download", "photo", this.setting.onProgress));
    return [...files.values(), new File([manifest], MANIFEST, { type: "application/json" })];
  }

  async #start(): Promise<void> {
    const { core, coreTeam, folder, manifest } = this;
    const [{ parts }, plan] = await core.call(({ engine }) => Promise.all([engine.needs("text"), engine.plan()]));
    this.plan = plan;
    // A raw taxonomy has no word index until an encoder has read it.
    const isEarly = this.setting.early && !this.isRaw;
    const { part: basicText } = ENCODERS[BASIC_TEXT];
    const [first, rest] = isEarly ? [parts, [basicText]] : [[], [basicText, ...parts]];
    // A seller sees one bar for both.
    const [report, firstBytes] = [this.#tracker("download", BASIC_TEXT), folder.size(manifest, first)];
    const total = firstBytes + folder.size(manifest, rest);
    await this.#feed(coreTeam, first, (done) => report(done, total));

    const startBasicText = once(async () => {
      await this.#feed(coreTeam, rest, (done) => report(firstBytes + done, total));
      await core.call((remote) => remote.startEncoder(BASIC_TEXT));
      if (!isEarly) await core.call((remote) => remote.give(parts));
    });
    this.ready = once(() => startBasicText().then(() => this.#finishStarting()));
    const ready = this.ready();
    // Whoever calls `ready` hears of a failure.
    ready.catch(() => undefined);
    await (isEarly ? core.call((remote) => remote.give(parts)) : ready);
  }

  async #finishStarting(): Promise<void> {
    await this.core.call((remote) => remote.tellLanguage());
    this.plan = await this.core.call(({ engine }) => engine.plan());
    await this.#supply("text");
    for (const [, name] of this.plan.texts) await this.encoders[name].start();
    this.isReady = true;
  }

  async #supply(modality: Modality): Promise<void> {
    for (;;) {
      const { parts, names, titles } = await this.core.call(({ engine }) => engine.needs(modality));
      if (parts.length === 0 && !names && !titles) return;
      await Promise.all([
        this.#giveParts(parts),
        names && this.#giveNames(names),
        titles && this.#giveTitles(...titles),
      ]);
    }
  }

  async #giveParts(parts: Part[]): Promise<void> {
    await this.#feed(this.coreTeam, parts);
    await this.core.call((remote) => remote.give(parts));
  }

  async #giveNames(name: EncoderName): Promise<void> {
    const track = this.#tracker("names", name);
    const report: Report = (done, total) => {
      this.hasPhotoNames ||= name === FOR_PHOTO_NAMES && done > 0;
      track(done, total);
    };
    await readNames(this.core, this.encoders[name], report).finally(() => {
      if (!this.#readsTitles(name)) this.encoders[name].stop();
    });
  }

  async #giveTitles(name: EncoderName, titles: string[]): Promise<void> {
    const vectors = await this.encoders[name].run((remote) => remote.encodeTexts(titles));
    await this.core.call(({ engine }) => engine.giveTitles(name, vectors));
  }

  #feed(team: Team, parts: Part[], report?: Report): Promise<void> {
    const accept = async (part: Part, name: string, bytes: Bytes): Promise<boolean> =>
      (await team.callAll((remote) => remote.addFile(part, name, bytes))).every(Boolean);
    return this.folder.read(this.manifest, parts, accept, report);
  }

  #readsTitles(name: EncoderName): boolean {
    return name === BASIC_TEXT || this.plan.texts.some(([, encoder]) => encoder === name);
  }

  #tracker(task: Progress["task"], encoder: EncoderName): Report {
    return tracker(task, this.#readsTitles(encoder) ? "title" : "photo", this.setting.onProgress);
  }
}
