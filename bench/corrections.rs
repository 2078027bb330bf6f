//! Learns a catalogue's rows as corrections, and prints the share of another's rows that are then right.
//!
//! Usage: `corrections TAXONOMY CORRECTIONS.csv TEST.csv`

use std::path::{Path, PathBuf};

use aislewise::catalogue::{Catalogue, Columns, Product};
use aislewise::{Cache, Classifier, Listing, Model, Options, Photo, Result, Taxonomy};

fn main() -> Result<()> {
    let files: Vec<PathBuf> = std::env::args_os().skip(1).map(Into::into).collect();
    let model = Model::from_names(Taxonomy::read(&files[0])?, None, Cache::new()?)?;
    let mut classifier = Classifier::new(model).remembering(&Cache::new()?);
    for (listing, label) in rows(&files[1])? {
        classifier.learn(&listing, &label)?;
    }
    let (listings, labels): (Vec<_>, Vec<_>) = rows(&files[2])?.into_iter().unzip();
    let answers = classifier.suggest_all(&listings, &Options::default(), |_| ())?;
    let paths = answers.into_iter().map(|answer| Ok(answer?.suggestions[0].path_text())).collect::<Result<Vec<_>>>()?;
    println!(
        "{}",
        paths.iter().zip(&labels).filter(|(path, label)| path == label).count() as f64 / labels.len() as f64
    );
    Ok(())
}

fn rows(file: &Path) -> Result<Vec<(Listing, String)>> {
    let row = |Product { title, photo, category, .. }| {
        let photo = photo.map(|photo| Photo::File(file.with_file_name(photo)));
        (Listing { title, photo, features: None }, category.unwrap_or_default())
    };
    Catalogue::read(file, &Columns::default())?.products()?.map(|product| product.map(row)).collect()
}
