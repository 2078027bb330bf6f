import type { ErrorCode, Failure } from "../generated.js";

/** Every failure except an abort. `code` is stable; the message may change. */
export class AislewiseError extends Error {
  override name = "AislewiseError";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export function describe(thrown: unknown): string {
  return (thrown as Partial<Failure> | null)?.message ?? String(thrown);
}

/** What survives the trip into or out of a worker. */
export function toFailure(thrown: unknown): Failure {
  const code = (thrown as Partial<Failure> | null)?.code;
  return { code: typeof code === "string" ? code : "internal", message: describe(thrown) };
}

export function toError({ code, message }: Failure): AislewiseError {
  return new AislewiseError(code, message);
}

export function undecodable(cause: unknown): never {
  const advice = "use a whole JPEG, PNG, WebP or GIF file";
  throw new AislewiseError("bad-photo", `the photo cannot be decoded (${describe(cause)}); ${advice}`);
}
