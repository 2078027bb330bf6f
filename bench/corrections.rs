//! Learns a catalogue's rows as corrections, and prints the scores on another's rows, as `eval --json` does.
//!
//! Usage: `corrections TAXONOMY CORRECTIONS.csv TEST.csv`

use std::error::Error;
use std::path::{Path, PathBuf};

use aislewise::catalogue::{Catalogue, Columns, Product};
use aislewise::eval::evaluate;
use aislewise::taxonomy::Labels;
use aislewise::{Cache, Classifier, Decoding, Listing, Model, Options, Photo, Quality, Scores, Taxonomy};

fn main() -> Result<(), Box<dyn Error>> {
    let files: Vec<PathBuf> = std::env::args_os().skip(1).map(Into::into).collect();
    let taxonomy = Taxonomy::read(&files[0])?;
    let model = Model::from_names(taxonomy.clone(), Some(Quality::Compact), Cache::new()?)?;
    let mut classifier = Classifier::new(model).remembering(&Cache::new()?);
    for (listing, label) in rows(&files[1])? {
        classifier.learn(&listing, &label)?;
    }
    let (listings, labels): (Vec<_>, Vec<_>) = rows(&files[2])?.into_iter().unzip();
    let index = Labels::new(&taxonomy);
    let labels = labels.iter().map(|label| index.find(label).map(|it| vec![it])).collect::<Result<Vec<_>, _>>()?;
    let outcomes = evaluate(&mut classifier, (&listings, &labels), &Options::default(), Decoding::Exact, |_| ())?;
    println!("{}", serde_json::to_string(&Scores::new(&taxonomy, &outcomes))?);
    Ok(())
}

fn rows(file: &Path) -> aislewise::Result<Vec<(Listing, String)>> {
    let row = |Product { title, photo, category, .. }| {
        let photo = photo.map(|photo| Photo::File(file.with_file_name(photo)));
        (Listing { title, photo, features: None }, category.unwrap_or_default())
    };
    Catalogue::read(file, &Columns::default())?.products()?.map(|product| product.map(row)).collect()
}
