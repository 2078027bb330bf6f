//! A host with fake encoders. A text's vector is the sum of a random vector for each word, so texts are alike as far as
//! they share words. A photo is given as its caption.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use serde_json::json;

use crate::build::names::{concept_parts, texts, word_part};
use crate::encoders::{Encoder, Vector, mean, noise};
use crate::engine::{Blueprint, EncodedListing, EncodedPhoto, EncodedText, Engine, Needs};
use crate::format::{Part, Weights};
use crate::head::Parameters;
use crate::listing::Modality;
use crate::{Answer, Options, Quality, Result, Taxonomy};

pub type Parts = BTreeMap<Part, Weights>;

const PRODUCTS: [[&str; 4]; 4] = [
    ["mug", "kettle", "toaster", "pan"],
    ["sofa", "desk", "lamp", "rug"],
    ["boots", "dress", "shirt", "hat"],
    ["bicycle", "tent", "kite", "ball"],
];

/// The parts that are the same for every taxonomy, made from a small pool of concepts.
pub static SHARED: LazyLock<Parts> = LazyLock::new(|| {
    let concept = |name: &str| {
        let examples = ["new", "old", "red"].map(|word| format!("{word} {name}"));
        json!({ "name": name, "synonyms": [format!("a {name}")], "examples": examples })
    };
    let groups = PRODUCTS.map(|names| json!({ "name": format!("like {}", names[0]), "children": names.map(concept) }));
    let pool = parse(&json!({ "categories": [{ "name": "goods", "children": groups }] }).to_string());
    let build = Parameters::current().build;
    let mut parts = Parts::from([(Part::ConceptWords, word_part(&pool, &build.words))]);
    for encoder in [Encoder::SmallText, Encoder::LargeText] {
        let vectors = Vec::from_iter(texts::of(encoder, &pool).iter().map(|texts| vectors(encoder, texts)));
        let names = [encoder.text().concepts, encoder.text().labels];
        parts.extend(names.into_iter().zip(concept_parts(encoder, &pool, &vectors, build.concept_shrinkage)));
    }
    parts
});

pub fn parse(tree: &str) -> Taxonomy {
    Taxonomy::parse(tree.as_bytes(), "tree").unwrap()
}

fn vector(encoder: Encoder, text: &str) -> Vector {
    let seed = |word: &str| u32::from_le_bytes(*blake3::hash(word.as_bytes()).as_bytes().first_chunk().unwrap());
    let text = text.to_lowercase();
    let words = Vec::from_iter(text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()));
    let vectors = Vec::from_iter(words.iter().map(|word| noise(seed(word), encoder.width(), 1.0)));
    mean(vectors.iter().map(Vec::as_slice), encoder.width())
}

fn vectors(encoder: Encoder, texts: &[String]) -> Vec<Vector> {
    texts.iter().map(|text| vector(encoder, text)).collect()
}

/// The fake vocabulary holds a word whole unless it has letters beyond ASCII.
pub fn token_count(word: &str) -> Result<usize> {
    Ok(if word.is_ascii() { 3 } else { 9 })
}

/// An engine for a raw taxonomy that can answer titles.
pub fn engine(tree: &str, quality: Option<Quality>) -> Engine {
    let blueprint = Blueprint { is_vocabulary_open: false, ..Blueprint::new(quality, Arc::new(Parameters::current())) };
    let mut engine = Engine::for_raw_taxonomy(blueprint, parse(tree)).unwrap();
    engine.tell_language(&token_count).unwrap();
    supply(&mut engine, Modality::Text, &SHARED);
    engine
}

/// Brings an engine all that it needs.
pub fn supply(engine: &mut Engine, modality: Modality, stock: &Parts) {
    while engine.needs(modality) != Needs::default() {
        let Needs { parts, names, titles } = engine.needs(modality);
        engine.give(parts.into_iter().map(|part| (part, stock[&part].clone()))).unwrap();
        names.into_iter().for_each(|encoder| read_names(engine, encoder, |_| true));
        titles.into_iter().for_each(|(encoder, titles)| engine.give_titles(encoder, &vectors(encoder, &titles)));
    }
}

/// Gives an engine the names whose first text is `wanted`.
pub fn read_names(engine: &mut Engine, encoder: Encoder, wanted: impl Fn(&str) -> bool) {
    let maker = engine.name_maker().unwrap();
    let rows = maker.texts(encoder).into_iter().enumerate().filter(|(_, texts)| wanted(&texts[0].to_lowercase()));
    let rows = Vec::from_iter(rows.map(|(row, texts)| (row, maker.combine(&vectors(encoder, &texts)))));
    engine.give_names(encoder, rows).unwrap();
}

pub fn photo(caption: &str) -> EncodedPhoto<Vector> {
    EncodedPhoto::Vector(vector(Encoder::Photo, caption))
}

/// A listing, encoded as the engine's plan says.
pub fn listing(engine: &Engine, title: &str, photos: &[EncodedPhoto<Vector>]) -> EncodedListing<Vector> {
    let plan = engine.blueprint().plan();
    let encode =
        |&(input, encoder): &_| EncodedText { input, text: title.into(), encoder, vector: vector(encoder, title) };
    EncodedListing {
        texts: plan.texts.iter().map(encode).collect(),
        photos: photos.iter().take(plan.most_photos).cloned().collect(),
        photo_count: photos.len(),
        features: None,
    }
}

pub fn ask(engine: &mut Engine, title: &str, photos: &[EncodedPhoto<Vector>]) -> Result<Answer> {
    let listing = listing(engine, title, photos);
    engine.anticipate(&listing)?;
    engine.answer(&listing, &engine.head().choice(&Options { top: 99, ..Options::default() })?)
}

pub fn best(engine: &mut Engine, title: &str, photos: &[EncodedPhoto<Vector>]) -> String {
    ask(engine, title, photos).unwrap().suggestions.remove(0).id
}
