//! A stored model's encoders have to load in every later release. `tests/stored` has tiny ones with made-up weights, in
//! the arrays of each format, and the vectors that they gave when they were written.

use std::path::Path;

use aislewise::internal::encoders::{Encoder, PhotoEncoder, TextEncoder, Tuned, Vector, Weights, dot};
use aislewise::internal::files::Pixels;
use burn::tensor::{Device, read_sync};

use crate::support::photo;

#[test]
fn the_tiny_encoders_of_format_1_give_the_vectors_that_they_gave() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/format-1/encoders");
    let cases: Vec<(String, String, Vector)> =
        serde_json::from_slice(&std::fs::read(folder.join("vectors.json")).unwrap()).unwrap();
    assert_eq!(cases.len(), 5);
    for (name, input, expected) in cases {
        let files = (0..).map_while(|number| std::fs::read(folder.join(format!("{name}.{number}.bin"))).ok());
        let weights = files.map(|file| Weights::unpack(&file).unwrap()).fold(Weights::default(), Weights::joined);
        let device = Device::flex();
        let vector = match serde_json::from_value(name.as_str().into()).unwrap() {
            Encoder::Photo => {
                let pixels = Pixels::decode(&std::fs::read(photo(&input)).unwrap()).unwrap();
                read_sync(PhotoEncoder::<Tuned>::load(weights, &device).unwrap().encode(&pixels)).unwrap()
            }
            text => read_sync(TextEncoder::<Tuned>::load(text, weights, &device).unwrap().encode(&[&input]))
                .unwrap()
                .remove(0),
        };
        assert!(dot(&vector, &expected) > 0.999, "{name}, {input}: {}", dot(&vector, &expected));
    }
}
