import { platform } from "#platform";
import type { Remote } from "comlink";
import { AislewiseError } from "../common/errors.js";
import { isAbort, once } from "../common/promises.js";
import { type EncoderName, ENCODERS } from "../generated.js";
import type { EncoderApi } from "../worker/encoder.js";
import { Device } from "./device.js";
import { type Owner, startCpuThread, type Thread } from "./thread.js";

export type EncoderThread = Thread<EncoderApi>;

/** Gives a worker an encoder's files. */
export type Feed = (thread: EncoderThread, name: EncoderName, isFirst: boolean) => Promise<void>;

interface Lane {
  thread: EncoderThread;
  onGpu: boolean;
}

/** A lane's place in a long job. */
interface Slot {
  /** With none, it is the first worker's. */
  helper?: Promise<Lane>;
  /** Resolves when it is free again. */
  busy?: Promise<void>;
}

type Work<T> = (remote: Remote<EncoderApi>) => Promise<T>;

/** An encoder in a worker, which starts when it is first used. During a long job, more workers join it. */
export class Encoder {
  #first = once(() => this.#startFirst());
  #started: Lane | undefined;
  #slots: Slot[] = [{}];
  #longJobs = 0;

  constructor(
    readonly name: EncoderName,
    private readonly owner: Owner,
    private readonly feed: Feed,
    /** A worker that holds it already, or else where to start one. */
    private readonly home: EncoderThread | Device,
  ) {}

  /** How many calls can run at once during a long job. */
  get lanes(): number {
    return this.#started?.onGpu ? 1 : platform.workers(ENCODERS[this.name].isLight);
  }

  async start(): Promise<void> {
    await this.#first();
  }

  async run<T>(work: Work<T>): Promise<T> {
    if (this.#longJobs === 0) return this.#runOnFirst(work);
    await this.#first();
    let slot: Slot | undefined;
    while (!(slot = this.#freeSlot())) await Promise.race(this.#slots.map(({ busy }) => Promise.resolve(busy)));
    const taken = slot;
    const result = taken.helper?.then(({ thread }) => thread.call(work)) ?? this.#runOnFirst(work);
    const free = (): void => {
      taken.busy = undefined;
      this.#dismissHelpers();
    };
    taken.busy = result.then(free, free);
    return result;
  }

  /** Lets calls run side by side until a long job has ended. */
  spreadUntil(job: Promise<unknown>): void {
    this.#longJobs++;
    const end = (): void => {
      this.#longJobs--;
      this.#dismissHelpers();
    };
    job.then(end, end);
  }

  /** Frees the worker. The next call starts another. */
  stop(): void {
    this.#started?.thread.stop();
    this.#started = undefined;
    this.#first = once(() => this.#startFirst());
  }

  /** If the GPU fails in the middle of `work`, it is done again on the CPU. */
  async #runOnFirst<T>(work: Work<T>): Promise<T> {
    const first = await this.#first();
    try {
      return await first.thread.call(work);
    } catch (thrown) {
      if (!first.onGpu || this.owner.life.aborted) throw thrown;
      if (first === this.#started) {
        this.#giveUpGpu(thrown);
        this.stop();
      }
      return this.#runOnFirst(work);
    }
  }

  async #startFirst(): Promise<Lane> {
    if (!(this.home instanceof Device)) return { thread: this.home, onGpu: false };
    const thread = await this.home.startOnGpu();
    try {
      if (thread) return (this.#started = await this.#load({ thread, onGpu: true }, true));
    } catch (thrown) {
      if (isAbort(thrown) || (thrown instanceof AislewiseError && thrown.code === "download")) throw thrown;
      this.#giveUpGpu(thrown);
    }
    return (this.#started = await this.#startOnCpu(true));
  }

  async #startOnCpu(isFirst: boolean): Promise<Lane> {
    return this.#load({ thread: await startCpuThread(this.owner), onGpu: false }, isFirst);
  }

  async #load(lane: Lane, isFirst: boolean): Promise<Lane> {
    try {
      await this.feed(lane.thread, this.name, isFirst);
      await lane.thread.call((remote) => remote.startEncoder(this.name));
      return lane;
    } catch (thrown) {
      lane.thread.stop();
      throw thrown;
    }
  }

  #freeSlot(): Slot | undefined {
    if (this.#longJobs > 0 && this.#slots.every(({ busy }) => busy !== undefined) && this.#slots.length < this.lanes)
      this.#slots.push({ helper: this.#startOnCpu(false) });
    return this.#slots.find(({ busy }) => !busy);
  }

  #dismissHelpers(): void {
    const idle = this.#slots.filter(({ helper, busy }) => helper && !busy && this.#longJobs === 0);
    for (const { helper } of idle) helper?.then(({ thread }) => thread.stop()).catch(() => undefined);
    this.#slots = this.#slots.filter((slot) => !idle.includes(slot));
  }

  #giveUpGpu(cause: unknown): void {
    if (this.home instanceof Device) this.home.giveUpGpu(cause);
  }
}
