// Generated from Rust by `npm run types`. Do not edit.

/** The best paths for a listing. */
export type Answer = { 
/** Best first, and never empty. */
suggestions: Array<Suggestion>, 
/** The deepest path that is right about 90% of the time. It may stop at a parent. */
confident: Suggestion | null, 
/** What the answer rests on. */
used: Array<Input>, 
/** Why something that was given is not used. */
warnings: Array<string>, 
/** Whether it goes by a title's words alone, because the encoders have not arrived yet. It is then never confident. */
early?: boolean, };

/** Which columns hold what, and how, where the file itself does not settle it. */
export type Columns = { 
/** The column of titles [default: found by its name] */
title?: string, 
/** The column of photos' paths or URLs [default: found by its name] */
photo?: string, 
/** The column of categories' paths or ids [default: found by its name] */
category?: string, 
/** The platform that wrote the file, such as woocommerce, or none [default: told by its columns] */
dialect?: string, 
/** What stands between the levels of a category's path [default: the dialect's, or told by the column] */
pathSeparator?: string, 
/** What stands between the categories of one product, or none [default: the dialect's, or told by the column] */
listSeparator?: string, };

/** A listing, and the category that a person gave it. */
export type Correction = { 
/** An id. */
category: string, 
/** Empty if it had none. */
title: string, 
/** The name of its first photo's file, if it had one. */
photo?: string, 
/** What the encoders made of it, in whole numbers. The photos themselves are not kept. */
vectors: { [key in EncoderName]?: Array<number> }, };

/** All that a classifier has learned from people, as JSON to keep. It fits either quality and any version of the tree. */
export type Corrections = { format: 1, 
/** The latest last. */
corrections: Array<Correction>, };

/** What a host made of a listing, as the plan told it to. `V` is a vector. */
export type EncodedListing<V> = { 
/** One for each of the plan's texts that the listing has. */
texts: Array<EncodedText<V>>, 
/** One for each of the photos that count. */
photos: Array<EncodedPhoto<V>>, 
/** How many photos the listing has in all. */
photoCount: number, };

/** What became of one photo. */
export type EncodedPhoto<V> = { "vector": V } | { "failed": Failure } | { "postponed": Failure | null };

/** One input, as one encoder has read it. */
export type EncodedText<V> = { input: Input, text: string, encoder: EncoderName, 
/** Empty if the text is blank, or if the encoder has not arrived and an early answer is wanted. */
vector: V, };

/** A frozen model that turns a text or a photo into a vector. */
export type EncoderName = "small_text" | "large_text" | "photo";

/**
 * A stable code, a place, and a message that names the thing at fault and says what to do.
 *
 * The message is complete: it repeats the place, and what the [`source`](std::error::Error::source) says.
 */
export type Failure = { code: ErrorCode, message: string, };

/** What kind of thing went wrong. JavaScript sees these as `error.code`, in kebab case. */
export type ErrorCode = "empty-listing" | "bad-option" | "bad-taxonomy" | "bad-photo" | "bad-catalogue" | "bad-model" | "newer-model" | "download" | "io" | "device" | "unsupported" | "internal";

/** One of the things that a listing has. */
export type Input = "title" | "photo";

/** What a model folder holds. */
export type Manifest = { 
/** The version of the folder's layout. */
format: number, 
/** Which encoders read a listing. */
quality: Quality, 
/** Whether it is only a head, trained on vectors from a backbone of the user's. */
own_features?: boolean, 
/** The scripts that its large text reads, beside Latin. */
scripts?: Array<Script>, 
/** Its fitted numbers, which the head reads. */
parameters: unknown, 
/** The files of each part. */
parts: { [key in Part]?: Array<ModelFile> }, };

/** What an input is made of, which decides the encoders that can read it. */
export type Modality = "text" | "image";

/** A file in a model's folder, named by the hash of its content. */
export type ModelFile = { 
/** The first 128 bits of its BLAKE3 hash in hexadecimal, then `.bin`. */
name: string, 
/** Its size. */
bytes: number, };

/** What an engine lacks. A host may bring all of it at once, and then asks again until nothing is left. */
export type Needs = { 
/** Parts of the model, for `give`. */
parts: Array<Part>, 
/** An encoder that has to read a raw taxonomy's names, for `give_names`. */
names: EncoderName | null, 
/** An encoder, and the titles of corrections that it has to read, for `give_titles`. */
titles: [EncoderName, Array<string>] | null, };

/** How a model's folder is to be used. */
export type Opening = { 
/** What errors call the folder's manifest. */
place: string, 
/** Whether the folder is the package's own, which has the parts of both qualities. */
isPackage: boolean, 
/** For the package's folder. With none it is compact, unless a raw taxonomy's language calls for more. */
quality?: Quality, 
/** Saved corrections, as JSON. */
corrections?: string, };

/** Which paths to suggest. */
export type Options = { 
/** How many paths to give, at least one. The default is 3. */
top: number, 
/** The id or path of the category to stay inside. */
within?: string, 
/** Only paths that end at a category with no children. */
leavesOnly: boolean, };

/** A piece of a model that is loaded on its own, when it is first needed. */
export type Part = "taxonomy" | "small_text" | "large_text" | "photo" | "words" | "concept_words" | "small_text_concepts" | "large_text_concepts" | "small_text_labels" | "large_text_labels" | "small_text_names" | "large_text_names" | "photo_names" | "head";

/** What a host has to encode for each listing. */
export type Plan = { 
/** The quality that it is the plan of. */
quality: Quality, 
/** Each input that is text, and an encoder that has to read it. */
texts: Array<[Input, EncoderName]>, 
/** The encoder that reads photos. */
photoEncoder: EncoderName, 
/** How many of a listing's photos count. */
mostPhotos: number, };

/** A listing as its catalogue has it. */
export type Product = { 
/** Its first row, as a spreadsheet counts. */
row: number, 
/** Cut to what the encoders read. */
title: string | null, 
/** A path or a URL. */
photo: string | null, 
/** The whole cell, unless it is a placeholder. */
category: string | null, };

/** Which encoders read a listing. */
export type Quality = "compact" | "best";

/** A classifier's answer, why there is none, or the id of the category that a person chose. */
export type RowOutcome = { "answer": Answer } | { "error": string } | { "chosen": string };

/** A model's folder, to be written. */
export type Saved<B> = { 
/** The text of its manifest. */
manifest: string, 
/** The files that were made here, by name. */
made: Array<[string, B]>, 
/** The parts whose files are to be copied from the folder that the model was opened from. */
copied: Array<Part>, };

/** A family of letters beyond the Latin ones that every model has. */
export type Script = "extended_latin" | "greek" | "cyrillic" | "hebrew" | "arabic" | "indic" | "thai" | "korean" | "chinese_japanese" | "other";

/** One member's place in a team. The lead's is the first. */
export type Share = { 
/** From 0. */
index: number, 
/** The size of the team. */
count: number, };

/** A category along a path. */
export type Step = { 
/** Its id. */
id: string, 
/** Its name. */
name: string, 
/** That the listing belongs in it or below it. */
probability: number, };

/** A path of the taxonomy. */
export type Suggestion = { 
/** That of the path's last category. */
id: string, 
/** That this path is the listing's. */
probability: number, 
/** From the top level down. */
path: Array<Step>, };

/** Each encoder's weights, and whether it is small enough to copy to every core. */
export const ENCODERS = {"large_text":{"isLight":false,"part":"large_text"},"photo":{"isLight":false,"part":"photo"},"small_text":{"isLight":true,"part":"small_text"}} as const;

/** The encoder that runs beside the engine. */
export const BASIC_TEXT = "small_text" as const;

/** The encoder that reads the names for photos. */
export const FOR_PHOTO_NAMES = "large_text" as const;

/** The name of a model folder's manifest. */
export const MANIFEST = "manifest.json" as const;

/** The largest taxonomy that is read. */
export const MAX_TAXONOMY_BYTES = 67108864 as const;

/** The names of categories at which no path ends, in lower case. */
export const PLACEHOLDER_NAMES = ["uncategorized","uncategorised"] as const;
