//! Against `tests/reference/upstream.json`, which `bench/write_reference.py` writes with PyTorch.

use std::collections::HashMap;

use aislewise::ErrorCode;
use aislewise::internal::encoders::{
    Encoder, Helper, Job, PhotoEncoder, Plain, Share, Team, Terms, TextEncoder, Tuned, Vector, dot, quantized,
    unquantized,
};
use aislewise::internal::files::Pixels;
use burn::tensor::{Device, read_sync};
use serde::Deserialize;
use serde_json::Value;

use crate::support::photo;

#[derive(Deserialize)]
struct Case {
    text: String,
    ids: Vec<u32>,
    vector: Vector,
}

fn reference<T: serde::de::DeserializeOwned>(encoder: &str) -> T {
    let mut all: Value = serde_json::from_str(include_str!("../reference/upstream.json")).unwrap();
    serde_json::from_value(all[encoder].take()).unwrap()
}

fn pixels(name: &str) -> Pixels {
    Pixels::decode(&std::fs::read(photo(name)).unwrap()).unwrap()
}

fn shipped(encoder: Encoder) -> TextEncoder {
    TextEncoder::load(encoder, quantized(encoder).unwrap(), &Device::flex()).unwrap()
}

#[test]
fn text_vectors_equal_pytorchs() {
    for (encoder, name) in [(Encoder::SmallText, "small_text"), (Encoder::LargeText, "large_text")] {
        let cases: Vec<Case> = reference(name);
        let texts: Vec<_> = cases.iter().map(|case| &case.text).collect();
        let weights = unquantized(encoder).unwrap();
        let plain = TextEncoder::<Plain>::load(encoder, weights, &Device::flex()).unwrap();
        let cosines = |vectors: Vec<Vector>| {
            Vec::from_iter(vectors.iter().zip(&cases).map(|(ours, case)| dot(ours, &case.vector)))
        };
        let plain = cosines(read_sync(plain.encode(&texts)).unwrap());
        let shipped = cosines(read_sync(shipped(encoder).encode(&texts)).unwrap());
        assert!(plain.iter().all(|&cosine| cosine >= 0.9999), "{name}: {plain:?}");
        assert!(shipped.iter().sum::<f32>() / cases.len() as f32 >= 0.98, "{name}: {shipped:?}");
    }
}

#[test]
fn the_photo_vector_equals_pytorchs() {
    let (device, expected) = (Device::flex(), reference::<Vector>("photo"));
    let plain = PhotoEncoder::<Plain>::load(unquantized(Encoder::Photo).unwrap(), &device).unwrap();
    // The reference is of the photo as Pillow squashed it. Our own squashing rounds some pixels the other way.
    for (name, least) in [("mug-squashed.png", 0.9999), ("mug.png", 0.999)] {
        let cosine = dot(&read_sync(plain.encode(&pixels(name))).unwrap(), &expected);
        assert!(cosine >= least, "{name}: {cosine}");
    }

    let shipped = PhotoEncoder::<Tuned>::load(quantized(Encoder::Photo).unwrap(), &device).unwrap();
    for name in ["mug.png", "mug-transparent.png", "mug-sideways.jpg"] {
        let cosine = dot(&read_sync(shipped.encode(&pixels(name))).unwrap(), &expected);
        assert!(cosine >= 0.975, "{name}: {cosine}");
    }
}

#[test]
fn small_text_ids_equal_pythons() {
    let encoder = shipped(Encoder::SmallText);
    for case in reference::<Vec<Case>>("small_text") {
        assert_eq!(encoder.tokenizer().ids(&case.text).unwrap(), case.ids, "{}", case.text);
    }
}

#[test]
fn large_text_ids_equal_pythons_but_for_the_gaps_that_pruning_closes() {
    let encoder = shipped(Encoder::LargeText);
    let mut renumbered = HashMap::new();
    for case in reference::<Vec<Case>>("large_text") {
        let ids = encoder.tokenizer().ids(&case.text).unwrap();
        assert_eq!(ids.len(), case.ids.len(), "{}", case.text);
        for (ours, theirs) in ids.into_iter().zip(case.ids) {
            assert_eq!(*renumbered.entry(theirs).or_insert(ours), ours, "{}", case.text);
        }
    }
    let mut pairs = Vec::from_iter(renumbered);
    pairs.sort_unstable();
    assert!(pairs.is_sorted_by(|a, b| a.1 < b.1), "{pairs:?}");

    // Other scripts are spelled in bytes: three for each of these characters, and none unknown.
    let ids = encoder.tokenizer().ids("炊飯器").unwrap();
    assert_eq!((ids.len(), ids.iter().filter(|&&id| id > 3).count()), (64, 9));
}

#[test]
fn a_text_has_the_same_vector_alone_and_in_a_batch() {
    let encoder = shipped(Encoder::SmallText);
    let texts: Vec<_> = (0..300).map(|number| format!("{} mug {number}", "big ".repeat(number % 3))).collect();
    let together = read_sync(encoder.encode(&texts)).unwrap();
    for index in [0, 151, 299] {
        assert_eq!(read_sync(encoder.encode(&texts[index..=index])).unwrap()[0], together[index]);
    }
}

#[test]
fn what_is_no_whole_photo_is_refused() {
    let [jpeg, png] = ["mug-sideways.jpg", "mug.png"].map(|name| std::fs::read(photo(name)).unwrap());
    for bytes in [&[][..], b"<html>", &jpeg[..300], &jpeg[..jpeg.len() / 2], &png[..png.len() / 2]] {
        assert_eq!(Pixels::decode(bytes).map(drop).unwrap_err().code(), ErrorCode::BadPhoto, "{} bytes", bytes.len());
    }
}

/// Helpers that work when they are asked, in this thread.
struct InTurn(Vec<Helper>);

impl Team for InTurn {
    fn start(&self, job: Job, input: &[f32]) -> Terms<'_> {
        Box::pin(std::future::ready(self.0.iter().map(|helper| helper.term(job, input.to_vec())).collect()))
    }
}

#[test]
fn a_team_of_any_size_gives_nearly_the_vector_of_an_encoder_alone() {
    let (device, titles) = (Device::flex(), ["Oak coffee table", "Bicicleta de montaña"]);
    for encoder in [Encoder::Photo, Encoder::LargeText] {
        let whole = quantized(encoder).unwrap();
        let vectors = |count| {
            let share = |index| Share { index, count };
            let cut = |index| {
                let mut weights = whole.clone();
                share(index).cut(encoder, &mut weights).map(|()| weights).unwrap()
            };
            let team =
                InTurn((1..count).map(|index| Helper::load(encoder, cut(index), share(index)).unwrap()).collect());
            if encoder == Encoder::Photo {
                let lead = PhotoEncoder::<Tuned>::load_share(cut(0), share(0), &device).unwrap();
                return vec![read_sync(lead.encode_with(&pixels("mug.png"), Some(&team))).unwrap()];
            }
            let lead = TextEncoder::<Tuned>::load_share(encoder, cut(0), share(0), &device).unwrap();
            read_sync(lead.encode_with(&titles, Some(&team))).unwrap()
        };
        let alone = vectors(1);
        for count in [2, 3, 6] {
            let cosines = Vec::from_iter(vectors(count).iter().zip(&alone).map(|(a, b)| dot(a, b)));
            assert!(cosines.iter().all(|&cosine| cosine > 0.995), "{encoder:?} by {count}: {cosines:?}");
        }
        assert!(Share { index: 0, count: 4 }.cut(encoder, &mut whole.clone()).is_err());
    }
}
