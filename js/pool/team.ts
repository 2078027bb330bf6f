import { platform } from "#platform";
import { type Remote, transfer } from "comlink";
import pLimit from "p-limit";
import { inTime, onAbort } from "../common/promises.js";
import type { EncoderApi } from "../worker/encoder.js";
import { type Owner, startCpuThread, type Thread } from "./thread.js";

export type Work<T> = (remote: Remote<EncoderApi>) => Promise<T>;

/** The sizes that divide the large encoders evenly, the largest first. */
const SIZES = [6, 3, 2, 1];
/** While one call waits for a helper or the GPU, a second fills the gap. More would only take memory. */
export const CALLS_AT_ONCE = 2;
/** A call is under a second of work, so one that takes this long hangs. */
const HANG_MS = { cpu: 60_000, gpu: 15_000 };

/**
 * How many workers should share one input. Shares are equal, so a team is as slow as its slowest core, and half of the
 * cores that a browser counts are often second threads or efficiency cores. A phone may have only two quick ones.
 */
export function teamSize(): number {
  const cores = navigator.hardwareConcurrency || 1;
  const quickCores = platform.isPhone() ? 2 : Math.max(2, cores / 2);
  return SIZES.find((size) => size <= Math.min(cores, quickCores)) ?? 1;
}

/** The workers that hold one copy of an encoder between them. The first leads, and if one stops, all do. */
export class Team {
  readonly #inTurn = pLimit(CALLS_AT_ONCE);
  hangMs: number;

  static async onCpu(size: number, owner: Owner): Promise<Team> {
    const starting = Array.from({ length: size }, () => startCpuThread(owner));
    try {
      return await Team.of(await Promise.all(starting), false);
    } catch (thrown) {
      for (const member of starting) member.then((it) => it.stop()).catch(() => undefined);
      throw thrown;
    }
  }

  static async of(members: Thread<EncoderApi>[], onGpu: boolean): Promise<Team> {
    const channels = members.slice(1).map(() => new MessageChannel());
    const join = (member: Thread<EncoderApi>, index: number): Promise<void> => {
      const ports = index === 0 ? channels.map(({ port1 }) => port1) : [channels[index - 1].port2];
      return member.call((remote) => remote.join({ index, count: members.length }, transfer(ports, ports)));
    };
    await Promise.all(members.map(join));
    return new Team(members, onGpu);
  }

  private constructor(
    readonly members: Thread<EncoderApi>[],
    readonly onGpu: boolean,
  ) {
    this.hangMs = HANG_MS[onGpu ? "gpu" : "cpu"];
    for (const { life } of members) onAbort(life, () => this.stop(life.reason));
  }

  /** A call to the lead. */
  run<T>(work: Work<T>): Promise<T> {
    return this.#inTurn(() => inTime(this.members[0].call(work), this.hangMs));
  }

  /** The same call to every member. */
  callAll<T>(work: Work<T>): Promise<T[]> {
    return Promise.all(this.members.map((member) => member.call(work)));
  }

  stop(reason?: unknown): void {
    for (const member of this.members) member.stop(reason);
  }
}
