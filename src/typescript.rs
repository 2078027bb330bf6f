//! Generates `js/generated.ts`: TypeScript's view of what crosses the boundary. The test fails if it is out of date.

use std::collections::BTreeMap;

use serde_json::json;
use ts_rs::{Config, TS};

use crate::catalogue::{Columns, Product, RowOutcome};
use crate::encoders::{Encoder, Share};
use crate::engine::{Correction, EncodedListing, EncodedPhoto, EncodedText, Needs, Opening, Plan, Saved};
use crate::format::{Manifest, ModelFile, Part};
use crate::listing::Modality;
use crate::script::Script;
use crate::taxonomy::PLACEHOLDER_NAMES;
use crate::{Answer, Corrections, Error, ErrorCode, Input, Options, Quality, Step, Suggestion, Taxonomy};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/js/generated.ts");

macro_rules! declarations {
    ($($type:ty),* $(,)?) => {
        [$(format!("{}export {}\n", <$type>::docs().unwrap_or_default(), <$type>::decl(&Config::new()))),*]
    };
}

fn generated() -> String {
    let types = declarations![
        Answer,
        Columns,
        Correction,
        Corrections,
        EncodedListing<()>,
        EncodedPhoto<()>,
        EncodedText<()>,
        Encoder,
        Error,
        ErrorCode,
        Input,
        Manifest,
        Modality,
        ModelFile,
        Needs,
        Opening,
        Options,
        Part,
        Plan,
        Product,
        Quality,
        RowOutcome,
        Saved<()>,
        Script,
        Share,
        Step,
        Suggestion,
    ];
    let describe = |it: Encoder| (it, json!({ "part": it.traits().part, "isLight": it.traits().is_light }));
    let constants = [
        (
            "Each encoder's weights, and whether it is small enough to copy to every core.",
            "ENCODERS",
            json!(BTreeMap::from(Encoder::ALL.map(describe))),
        ),
        ("The encoder that runs beside the engine.", "BASIC_TEXT", json!(Encoder::BASIC_TEXT)),
        ("The encoder that reads the names for photos.", "FOR_PHOTO_NAMES", json!(Encoder::FOR_PHOTO_NAMES)),
        ("The name of a model folder's manifest.", "MANIFEST", json!(Manifest::FILE_NAME)),
        ("The largest taxonomy that is read.", "MAX_TAXONOMY_BYTES", json!(Taxonomy::MAX_BYTES)),
        (
            "The names of categories at which no path ends, in lower case.",
            "PLACEHOLDER_NAMES",
            json!(PLACEHOLDER_NAMES),
        ),
    ];
    let constants =
        constants.map(|(what, name, value)| format!("/** {what} */\nexport const {name} = {value} as const;\n"));
    let heading = "// Generated from Rust by `npm run types`. Do not edit.\n".to_owned();
    let text = Vec::from_iter([heading].into_iter().chain(types).chain(constants)).join("\n");
    // ts-rs spends three lines on a comment of one.
    let mut parts = text.split("/**\n * ");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| match part.split_once('\n') {
        Some((line, rest)) if rest.starts_with(" */") => format!("{text}/** {line}{rest}"),
        _ => format!("{text}/**\n * {part}"),
    })
}

#[test]
fn the_typescript_types_are_those_of_rust() {
    if std::env::var_os("WRITE_TYPES").is_some() {
        std::fs::write(FILE, generated()).unwrap();
    }
    assert!(
        std::fs::read_to_string(FILE).unwrap() == generated(),
        "js/generated.ts is out of date: run `npm run types`"
    );
}
