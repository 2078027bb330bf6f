import { AislewiseError, describe } from "../common/errors.js";
import type { Bytes, Setting } from "../common/setting.js";
import type { TaxonomyJson } from "../common/types.js";
import { type Manifest, MAX_TAXONOMY_BYTES } from "../generated.js";
import { download, startOf } from "../loading/download.js";
import { Folder } from "../loading/folder.js";
import { type CpuThread, startCpuThread, withTools } from "../pool/thread.js";

/** A raw taxonomy's content and name, as the core reads it. Only a table costs the tools module. */
export async function forEngine(file: File, core: CpuThread, setting: Setting): Promise<[Bytes, string]> {
  const bytes = await startOf(file, MAX_TAXONOMY_BYTES);
  if (!(await core.call((remote) => remote.isTable(bytes, file.name)))) return [bytes, file.name];
  const json = await withTools(setting, (remote) => remote.taxonomyJson(bytes, file.name));
  return [new TextEncoder().encode(json), "taxonomy"];
}

/** A model's tree, or one that is JSON, needs no WebAssembly, so a form can list it whatever else fails. */
export function readTaxonomy(setting: Setting): Promise<TaxonomyJson> {
  return setting.taxonomy ? ofRaw(setting.taxonomy, setting) : ofModel(new Folder(setting));
}

async function ofRaw(source: URL | Blob, setting: Setting): Promise<TaxonomyJson> {
  const file = await fileOf(source, setting);
  try {
    const core = await startCpuThread(setting);
    const raw = await forEngine(file, core, setting);
    return JSON.parse(await core.call((remote) => remote.taxonomyJson(...raw))) as TaxonomyJson;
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

export async function fileOf(source: URL | Blob, { life: signal }: Setting): Promise<File> {
  if (source instanceof URL) return new File([await download(source.href, { signal })], source.pathname);
  return source instanceof File ? source : new File([source], "taxonomy");
}
