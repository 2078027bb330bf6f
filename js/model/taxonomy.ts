import { AislewiseError, describe } from "../errors.js";
import type { Setting } from "../options.js";
import { type CpuThread, startCpuThread, startToolsThread } from "../threads/thread.js";
import type { TaxonomyJson } from "../types.js";
import { download, startOf } from "./download.js";
import { Folder } from "./folder.js";
import type { Bytes, Manifest } from "./parts.js";

/** Has `core` read a raw taxonomy. */
export async function giveTaxonomy(core: CpuThread, source: URL | Blob, setting: Setting): Promise<void> {
  const file = await fileOf(source, setting);
  const bytes = await startOf(file, await core.call((remote) => remote.maxTaxonomyBytes()));
  if (!(await core.call((remote) => remote.isTable(bytes, file.name))))
    return core.call((remote) => remote.parseTaxonomy(bytes, file.name));
  const tools = await startToolsThread(setting);
  const json = await tools.call((remote) => remote.taxonomyJson(bytes, file.name)).finally(() => tools.stop());
  await core.call((remote) => remote.parseTaxonomy(new TextEncoder().encode(json), "taxonomy"));
}

/** A model's tree, or one that is JSON, needs no WebAssembly, so a form can list it whatever else fails. */
export function readTaxonomy(setting: Setting): Promise<TaxonomyJson> {
  return setting.taxonomy ? ofRaw(setting.taxonomy, setting) : ofModel(new Folder(setting));
}

async function ofRaw(source: URL | Blob, setting: Setting): Promise<TaxonomyJson> {
  const file = await fileOf(source, setting);
  try {
    const core = await startCpuThread(setting);
    await giveTaxonomy(core, file, setting);
    return JSON.parse(await core.call((remote) => remote.taxonomyJson())) as TaxonomyJson;
  } catch (thrown) {
    const isBad = thrown instanceof AislewiseError && thrown.code === "bad-taxonomy";
    const json = (await new Response(file).json().catch(() => null)) as Partial<TaxonomyJson> | null;
    if (isBad || !json?.categories) throw thrown;
    return json as TaxonomyJson;
  }
}

async function ofModel(folder: Folder): Promise<TaxonomyJson> {
  const decode = (bytes: Uint8Array): unknown => JSON.parse(new TextDecoder().decode(bytes));
  let tree: unknown;
  // The part is a zlib stream, with a checksum of its own, around a header's length, that header and the JSON.
  const accept = async (_part: string, _name: string, bytes: Bytes): Promise<boolean> => {
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    const content = await new Response(stream).arrayBuffer().catch(() => undefined);
    if (content) tree = decode(new Uint8Array(content, 8 + new DataView(content).getUint32(0, true)));
    return content !== undefined;
  };
  const json = await folder.readManifest();
  try {
    await folder.read(decode(json) as Manifest, ["taxonomy"], accept);
    if (!tree) throw new Error("it lists no taxonomy");
    return tree as TaxonomyJson;
  } catch (thrown) {
    if (thrown instanceof AislewiseError) throw thrown;
    throw new AislewiseError("bad-model", `${folder.place}: not an aislewise manifest (${describe(thrown)})`);
  }
}

async function fileOf(source: URL | Blob, { life: signal }: Setting): Promise<File> {
  if (source instanceof URL) return new File([await download(source.href, { signal })], source.pathname);
  return source instanceof File ? source : new File([source], "taxonomy");
}
