//! The commands that work on a catalogue's labelled rows: `train` and `eval`.

use std::path::Path;

use super::arguments::{Eval, Lora, Train};
use super::{bars, output, print, trouble_of, warn_about};
use crate::encoders::Encoder;
use crate::eval::report::{self, Entry};
use crate::store::files::WholeFile;
use crate::store::read_features;
use crate::train::Settings;
use crate::{Catalogue, Classifier, ErrorCode, Listing, Model, Quality, Result, Scores, Task, Taxonomy};

pub fn train(arguments: Train) -> Result<()> {
    let Train { catalogue, taxonomy, output, features, making, head, level_weights, temperature, ablation, lora, seed } =
        arguments;
    let lora = lora.map(|lora| if lora == Lora::Text { Encoder::SmallText } else { Encoder::Photo });
    let settings = Settings { kind: head, level_weights, temperature, ablation, lora, seed };
    Model::check_destination(&output)?;
    let catalogue = Catalogue::read(&catalogue)?;
    let taxonomy = taxonomy.map_or_else(|| catalogue.taxonomy(), |file| Taxonomy::read(&file))?;
    let Labelled { rows, listings, labels } = Labelled::new(&catalogue, &taxonomy, features.as_deref())?;

    let cache = making.cache()?;
    // The user's own features need no encoder, not even to tell the language.
    let quality = making.quality.or(features.map(|_| Quality::Compact));
    let model = Model::from_names(taxonomy, quality, cache.clone())?;
    let (model, summary) = crate::train::train(model, &listings, &labels, &settings, &cache)?;
    warn_about(&catalogue, summary.troubles.iter().map(|(listing, error)| (rows[*listing], error.to_string())));
    let manifest = model.save(&output)?;
    eprintln!(
        "{}\n{}",
        print::trained(&summary, catalogue.len() - rows.len()),
        print::built(&model, &manifest, &output)
    );
    Ok(())
}

pub fn eval(arguments: Eval) -> Result<()> {
    let Eval { catalogue: path, json, report, model: folders, taxonomy, features, decoding, mask, making } = arguments;
    let catalogue = Catalogue::read(&path)?;
    let report = report.as_deref().map(WholeFile::create).transpose()?;
    let mut models: Vec<_> =
        folders.iter().map(|folder| Ok((folder.display().to_string(), Model::open(folder)?))).collect::<Result<_>>()?;
    if models.is_empty() {
        models.push(("From names alone".into(), making.model(taxonomy.as_deref())?));
    }

    let (cache, options) = (making.cache()?, mask.options(3));
    let mut entries = Vec::new();
    for (name, model) in models {
        let taxonomy = model.taxonomy().clone();
        let Labelled { rows, listings, labels } = Labelled::new(&catalogue, &taxonomy, features.as_deref())?;
        let (mut classifier, progress) = (Classifier::new(model).remembering(&cache), bars::progress());
        let report = |done| progress(Task::Classify, done as u64, rows.len() as u64);
        let outcomes = crate::eval::evaluate(&mut classifier, (&listings, &labels), &options, decoding, report)?;
        if entries.is_empty() {
            warn_about(
                &catalogue,
                rows.iter().zip(&outcomes).filter_map(|(&row, outcome)| Some((row, trouble_of(&outcome.answer)?))),
            );
        }
        let rows =
            rows.iter().zip(listings).map(|(&row, listing)| (catalogue.line(row), listing.title.unwrap_or_default()));
        entries.push(Entry {
            name,
            scores: Scores::new(&taxonomy, &outcomes),
            taxonomy,
            rows: rows.collect(),
            outcomes,
        });
    }

    if let Some(file) = report {
        file.finish(report::render(&path.file_name().unwrap_or_default().to_string_lossy(), &entries).as_bytes())?;
    }
    output(&if json { print::scores_json(&entries) } else { print::scores(&entries) })
}

/// The rows that have a category.
struct Labelled {
    rows: Vec<usize>,
    listings: Vec<Listing>,
    labels: Vec<usize>,
}

impl Labelled {
    fn new(catalogue: &Catalogue, taxonomy: &Taxonomy, features: Option<&Path>) -> Result<Self> {
        let with_features = |vector| Listing { features: Some(vector), ..Listing::default() };
        let listings = match features {
            Some(file) => read_features(file, catalogue.len())?.into_iter().map(with_features).collect(),
            None => catalogue.listings()?,
        };
        let all = catalogue.labels(taxonomy)?.into_iter().zip(listings).enumerate();
        let (rows, listings, labels): (Vec<_>, _, _) =
            all.filter_map(|(row, (label, listing))| Some((row, listing, label?))).collect();
        if rows.is_empty() {
            return Err(ErrorCode::BadCatalogue.because("no row has a \"category\"").at(catalogue.path().display()));
        }
        Ok(Self { rows, listings, labels })
    }
}
