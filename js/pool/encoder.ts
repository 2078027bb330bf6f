import { platform } from "#platform";
import { AislewiseError } from "../common/errors.js";
import { isAbort, once } from "../common/promises.js";
import { type EncoderName, ENCODERS } from "../generated.js";
import { Device } from "./device.js";
import { CALLS_AT_ONCE, Team, type Work } from "./team.js";
import type { Owner } from "./thread.js";

/** Gives a team an encoder's files. */
export type Feed = (team: Team, name: EncoderName, isFirst: boolean) => Promise<void>;

/** A place for one call of a long job. */
interface Lane {
  /** A worker with a further copy of the encoder. With none, the call goes to the first team. */
  copy?: Promise<Team>;
  /** Resolves when it is free again. */
  busy?: Promise<void>;
}

/** An encoder in a team of workers, which starts when it is first used. In a long job, copies take the other cores. */
export class Encoder {
  #first = once(() => this.#startFirst());
  #started: Team | undefined;
  #lanes: Lane[] = [];
  #longJobs = 0;

  constructor(
    readonly name: EncoderName,
    private readonly owner: Owner,
    private readonly feed: Feed,
    /** A team that holds it already, or else where to start one. */
    private readonly home: Team | Device,
  ) {}

  get onGpu(): boolean {
    return this.#started?.onGpu ?? false;
  }

  /** How many calls can run at once during a long job. It is only a guess until the encoder has started. */
  get lanes(): number {
    const freeCores = this.onGpu ? 0 : navigator.hardwareConcurrency - (this.#started?.members.length ?? 1);
    return this.#firstLanes + Math.max(0, Math.min(freeCores, platform.copies(ENCODERS[this.name].isLight) - 1));
  }

  async start(): Promise<void> {
    await this.#first();
  }

  async run<T>(work: Work<T>): Promise<T> {
    if (this.#longJobs === 0) return this.#runOnFirst(work);
    await this.#first();
    let free: Lane | undefined;
    while (!(free = this.#freeLane())) await Promise.race(this.#lanes.map(({ busy }) => Promise.resolve(busy)));
    const lane = free;
    const onFirst = (): Promise<T> => this.#runOnFirst(work);
    // A copy that has failed leaves its calls to the first team.
    const result = lane.copy?.then((team) => team.run(work)).catch(onFirst) ?? onFirst();
    const release = (): void => {
      lane.busy = undefined;
      this.#dismissCopies();
    };
    lane.busy = result.then(release, release);
    return result;
  }

  /** Lets calls run side by side until a long job has ended. */
  spreadUntil(job: Promise<unknown>): void {
    this.#longJobs++;
    const end = (): void => {
      this.#longJobs--;
      this.#dismissCopies();
    };
    job.then(end, end);
  }

  /** Frees the workers. The next call starts others. */
  stop(reason?: unknown): void {
    this.#started?.stop(reason);
    this.#started = undefined;
    this.#first = once(() => this.#startFirst());
  }

  get #firstLanes(): number {
    return this.onGpu || (this.#started?.members.length ?? 1) > 1 ? CALLS_AT_ONCE : 1;
  }

  /** If the GPU fails, `work` is done again on the CPU. If a worker there dies, new ones get one more try. */
  async #runOnFirst<T>(work: Work<T>, mayRetry = true): Promise<T> {
    const team = await this.#first();
    try {
      return await team.run(work);
    } catch (thrown) {
      const hasDied = thrown instanceof AislewiseError && thrown.code === "internal";
      if (!(this.home instanceof Device) || this.owner.life.aborted || !(team.onGpu || hasDied)) throw thrown;
      if (team === this.#started) {
        if (team.onGpu) this.home.giveUpGpu(thrown);
        this.stop(thrown);
      }
      if (!team.onGpu && !mayRetry) throw thrown;
      return this.#runOnFirst(work, team.onGpu);
    }
  }

  async #startFirst(): Promise<Team> {
    if (!(this.home instanceof Device)) return this.home;
    const team = await this.home.startTeam();
    try {
      return (this.#started = await this.#load(team, true));
    } catch (thrown) {
      if (!team.onGpu || isAbort(thrown) || (thrown instanceof AislewiseError && thrown.code === "download"))
        throw thrown;
      this.home.giveUpGpu(thrown);
      return this.#startFirst();
    }
  }

  async #load(team: Team, isFirst: boolean): Promise<Team> {
    try {
      await this.feed(team, this.name, isFirst);
      await team.callAll((remote) => remote.startEncoder(this.name));
      return team;
    } catch (thrown) {
      team.stop();
      throw thrown;
    }
  }

  #freeLane(): Lane | undefined {
    const { length } = this.#lanes;
    const mayGrow =
      length < (this.#longJobs > 0 ? this.lanes : 1) && this.#lanes.every(({ busy }) => busy !== undefined);
    const startCopy = async (): Promise<Team> => this.#load(await Team.onCpu(1, this.owner), false);
    if (mayGrow) this.#lanes.push(length < this.#firstLanes ? {} : { copy: startCopy() });
    return this.#lanes.find(({ busy }) => !busy);
  }

  #dismissCopies(): void {
    const idle = this.#lanes.filter(({ copy, busy }) => copy && !busy && this.#longJobs === 0);
    for (const { copy } of idle) copy?.then((team) => team.stop()).catch(() => undefined);
    this.#lanes = this.#lanes.filter((lane) => !idle.includes(lane));
  }
}
