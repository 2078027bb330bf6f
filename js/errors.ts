export type ErrorCode =
  | "empty-listing"
  | "bad-option"
  | "bad-taxonomy"
  | "bad-photo"
  | "bad-catalogue"
  | "bad-model"
  | "newer-model"
  | "download"
  | "device"
  | "unsupported"
  | "internal";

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

/** What survives the trip out of Rust or out of a worker. */
export interface Failure {
  code: ErrorCode;
  message: string;
}

export function describe(thrown: unknown): string {
  return (thrown as Partial<Failure> | null)?.message ?? String(thrown);
}

export function toFailure(thrown: unknown): Failure {
  const code = (thrown as Partial<Failure> | null)?.code;
  return { code: typeof code === "string" ? code : "internal", message: describe(thrown) };
}

export function undecodable(cause: unknown): never {
  const advice = "use a whole JPEG, PNG, WebP or GIF file";
  throw new AislewiseError("bad-photo", `the photo cannot be decoded (${describe(cause)}); ${advice}`);
}
