// The messages between a team's lead and its helpers.

import { expose, type Remote, transfer, wrap } from "comlink";

type Term = (job: unknown, input: Float32Array) => Float32Array;

/** A term may have one value more than its input for each row, and no row is narrower than this. */
const NARROWEST_ROW = 128;

const moved = (values: Float32Array): Float32Array => transfer(values, [values.buffer]);

export function serveLead(port: MessagePort, term: Term): void {
  expose((job: unknown, input: Float32Array) => moved(term(job, input)), port);
}

/** The same few buffers go back and forth: a fresh one for each message makes the swaps four times as slow. */
export class Helpers {
  readonly #remotes: Remote<Term>[];
  readonly #spare: ArrayBufferLike[] = [];

  constructor(ports: MessagePort[]) {
    this.#remotes = ports.map((port) => wrap<Term>(port));
  }

  terms(job: unknown, input: Float32Array): Promise<Float32Array[]> {
    return Promise.all(this.#remotes.map((term) => term(job, moved(this.#copyOf(input)))));
  }

  recycle({ buffer }: Float32Array): void {
    this.#spare.push(buffer);
  }

  #copyOf(input: Float32Array): Float32Array {
    const [spare, bytes] = [this.#spare.pop(), input.byteLength + Math.ceil(input.byteLength / NARROWEST_ROW)];
    const copy = new Float32Array(spare && spare.byteLength >= bytes ? spare : new ArrayBuffer(bytes), 0, input.length);
    copy.set(input);
    return copy;
  }
}
