// Gathers a model's files, and holds one encoder, or a share of one.

import { LoadedEncoder, Parts, Trial } from "#bindings";
import { expose, transfer, wrap } from "comlink";
import type { Bytes } from "../common/setting.js";
import type { EncoderName, Part, Share } from "../generated.js";

/** Enough for the wait at their end to weigh little. */
const TRIAL_PASSES = 6;
/** A device that takes longer for one pass needs no closer look. */
const SLOW_PASS_MS = 200;

export let parts: Parts;
export let encoder: LoadedEncoder;
let helpers: ConstructorParameters<typeof LoadedEncoder>[2];

const withBuffer = (values: Float32Array): Float32Array => transfer(values, [values.buffer]);
const helperApi = { term: (job: unknown, input: Float32Array) => withBuffer(encoder.term(job, input)) };

export const encoderApi = {
  /** Takes its place in a team. The lead has a port to each helper, and a helper one to the lead. */
  join(share: Share, ports: MessagePort[]): void {
    parts = new Parts(share);
    if (share.index > 0) return expose(helperApi, ports[0]);
    const remotes = ports.map((port) => wrap<typeof helperApi>(port));
    if (remotes.length > 0)
      helpers = { terms: (job, input) => Promise.all(remotes.map((it) => it.term(job, withBuffer(input.slice())))) };
  },

  addFile: (part: Part, name: string, bytes: Bytes) => parts.add(part, name, bytes),
  startEncoder: (name: EncoderName) => void (encoder = new LoadedEncoder(name, parts, helpers)),
  encodeTexts: (texts: string[]) => encoder.encodeTexts(texts),
  encodePhoto: (pixels: Bytes) => encoder.encodePhoto(pixels),

  /** The milliseconds that its share of one block of the photo encoder takes here, at best. */
  async timeBlock(members: number): Promise<number> {
    const trial = new Trial(members);
    let least = Infinity;
    for (const passes of [1, TRIAL_PASSES, TRIAL_PASSES]) {
      const start = performance.now();
      await trial.run(passes);
      least = Math.min(least, (performance.now() - start) / passes);
      if (least > SLOW_PASS_MS) break;
    }
    trial.free();
    return least;
  },
};
export type EncoderApi = typeof encoderApi;
