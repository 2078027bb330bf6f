//! Learns a catalogue's rows as corrections, and prints the scores on another's rows, as `eval --json` does.
//!
//! Usage: `corrections MODEL CORRECTIONS.csv TEST.csv`

use std::error::Error;
use std::path::{Path, PathBuf};

use aislewise::internal::files::{Catalogue, Columns, Product};
use aislewise::{Cache, Classifier, Listing, Model, Options, Photo};

fn main() -> Result<(), Box<dyn Error>> {
    let files: Vec<PathBuf> = std::env::args_os().skip(1).map(Into::into).collect();
    let classifier = Classifier::new(Model::open(&files[0])?).with_vector_cache(&Cache::new()?);
    for (listing, label) in rows(&files[1])? {
        classifier.learn(&listing, &label)?;
    }
    let (listings, labels): (Vec<_>, Vec<_>) = rows(&files[2])?.into_iter().unzip();
    println!("{}", serde_json::to_string(&classifier.evaluate(&listings, &labels, &Options::default())?)?);
    Ok(())
}

fn rows(file: &Path) -> aislewise::Result<Vec<(Listing, String)>> {
    let row = |Product { title, photo, category, .. }| {
        let photos = Vec::from_iter(photo.map(|photo| Photo::File(file.with_file_name(photo))));
        (Listing { title, photos, features: None }, category.unwrap_or_default())
    };
    Catalogue::read(file, &Columns::default())?.products()?.map(|product| product.map(row)).collect()
}
