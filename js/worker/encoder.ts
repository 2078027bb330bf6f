// Gathers a model's files, and holds one encoder, or a share of one.

import { LoadedEncoder, Parts, Trial } from "#bindings";
import type { Bytes } from "../common/setting.js";
import type { EncoderName, Part, Share } from "../generated.js";
import { Helpers, serveLead } from "./helpers.js";

/** Enough for the wait at their end to weigh little. */
const TRIAL_PASSES = 6;
/** A device that takes longer for one pass needs no closer look. */
const SLOW_PASS_MS = 200;

export let parts: Parts;
export let encoder: LoadedEncoder;
let helpers: Helpers | undefined;

export const encoderApi = {
  /** Takes its place in a team. The lead has a port to each helper, and a helper one to the lead. */
  join(share: Share, ports: MessagePort[]): void {
    parts = new Parts(share);
    if (share.index > 0) serveLead(ports[0], (job, input) => encoder.term(job, input));
    else if (ports.length > 0) helpers = new Helpers(ports);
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
