//! The library as a server uses it.

use std::error::Error;

use aislewise::{Cache, Classifier, ErrorCode, Listing, Model, Options, Photo, Taxonomy};
use rayon::prelude::*;

use crate::support::{SHOP, Scratch, parse, photo};

#[test]
fn threads_share_a_classifier_that_has_loaded_nothing_yet() {
    let classifier = Classifier::new(Model::from_names(parse(SHOP), None, Cache::new().unwrap()).unwrap());
    let listing = |number: usize| Listing {
        title: Some(format!("Red cup {number}")),
        photos: vec![Photo::File(photo("mug.png")); number % 2],
        ..Listing::default()
    };
    let ask = |number| classifier.suggest(&listing(number), &Options::default()).unwrap();
    let (in_pool, in_thread) = std::thread::scope(|scope| {
        let other = scope.spawn(|| Vec::from_iter((0..8).map(ask)));
        ((0..8).into_par_iter().map(ask).collect::<Vec<_>>(), other.join().unwrap())
    });
    assert_eq!(in_pool, in_thread);
    assert_eq!((in_pool[1].suggestions[0].id.as_str(), in_pool[1].used.len()), ("Home > Kitchen > Mugs", 2));
}

#[test]
fn an_error_has_a_place_and_a_source() {
    let scratch = Scratch::new();
    let missing = Taxonomy::read(&scratch.path("gone.csv")).unwrap_err();
    let cause = missing.source().and_then(|cause| cause.downcast_ref::<std::io::Error>());
    assert_eq!((missing.code(), cause.map(std::io::Error::kind)), (ErrorCode::Io, Some(std::io::ErrorKind::NotFound)));

    let bad = Taxonomy::parse(b"id,parent_id,name\n1,,Home\n1,,Garden\n", "tree.csv").unwrap_err();
    assert_eq!((bad.place().file.as_deref(), bad.place().row), (Some("tree.csv"), Some(3)));
}
