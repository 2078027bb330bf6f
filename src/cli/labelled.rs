//! The commands that work on a catalogue's labelled rows: `train` and `eval`.

use std::path::Path;

use super::arguments::{Eval, Lora, Train};
use super::input::{FETCH_HINT, Input, Warnings};
use super::outputs::Outputs;
use super::{bars, language, output, print, read_taxonomy};
use crate::catalogue::{Catalogue, Product};
use crate::encoders::Encoder;
use crate::error::Unit;
use crate::eval::report::{self, Entry};
use crate::native::files::{WholeFile, failed};
use crate::native::{read_features, replaced_manifest};
use crate::taxonomy::Import;
use crate::train::Settings;
use crate::{Answer, Classifier, ErrorCode, Listing, Model, Quality, Result, Scores, Task, Taxonomy};

pub fn train(arguments: Train) -> Result<()> {
    let Train { rows, taxonomy, output, features, mut making, head, level_weights, temperature, ablation, lora, seed } =
        arguments;
    let lora = lora.map(|lora| if lora == Lora::Text { Encoder::SmallText } else { Encoder::Photo });
    let settings = Settings { kind: head, level_weights, temperature, ablation, lora, seed };
    replaced_manifest(&output)?;
    let cache = making.cache()?;
    let input = Input::open(&rows, &cache, Outputs::default())?;
    let catalogue = &input.catalogue;
    let taxonomy = taxonomy.map_or_else(|| taxonomy_of(catalogue), |file| read_taxonomy(Some(&file)))?;
    let Labelled { rows, listings, labels } = Labelled::new(&input, &taxonomy, features.as_deref())?;
    let labels: Vec<_> = labels.iter().map(|deepest_first| deepest_first[0]).collect();

    // The user's own features need no encoder, and at this quality none is needed to tell the language.
    making.quality = making.quality.or(features.map(|_| Quality::Best));
    let mut model = making.model(taxonomy)?;
    language::warn(model.blueprint().warning.as_ref());
    language::choose_for_listings(&mut model, &listings)?;
    let (model, summary) = model.train_with(&listings, &labels, &settings)?;
    warn_about(catalogue, summary.troubles.iter().map(|(listing, error)| (rows[*listing], error.to_string())));
    let manifest = model.save_with(&output, &[])?;
    eprintln!(
        "{}\n{}",
        print::trained(&model, &summary, catalogue.product_count() - rows.len()),
        print::built(&model, &manifest, &output)
    );
    Ok(())
}

pub fn eval(arguments: Eval) -> Result<()> {
    let Eval { rows: source, json, report, model: folders, taxonomy, features, decoding, early, mask, making } =
        arguments;
    let cache = making.cache()?;
    let outputs = Outputs::new(&report);
    let files = [&taxonomy, &features, &making.weights].into_iter().flatten();
    outputs.spare(files.chain(&folders).chain([&source.catalogue]))?;
    let input = Input::open(&source, &cache, outputs)?;
    let report = report.as_deref().map(|path| WholeFile::create(path).map(|file| (file, path))).transpose()?;
    let mut models: Vec<_> =
        folders.iter().map(|folder| Ok((folder.display().to_string(), Model::open(folder)?))).collect::<Result<_>>()?;
    if models.is_empty() {
        models.push(("From names alone".into(), making.model(read_taxonomy(taxonomy.as_deref())?)?));
    }

    let options = mask.options(3);
    let mut entries = Vec::new();
    for (name, mut model) in models {
        let taxonomy = model.taxonomy().clone();
        let Labelled { rows, listings, labels } = Labelled::new(&input, &taxonomy, features.as_deref())?;
        language::choose_for_listings(&mut model, &listings)?;
        let (classifier, progress) = (Classifier::new(model).with_vector_cache(&cache).early(early), bars::progress());
        let report = |done| progress(Task::Classify, done as u64, rows.len() as u64);
        let outcomes = classifier.outcomes(&listings, &labels, &options, decoding, report)?;
        if entries.is_empty() {
            warn_about(
                &input.catalogue,
                rows.iter().zip(&outcomes).filter_map(|(&row, outcome)| Some((row, trouble_of(&outcome.answer)?))),
            );
        }
        let rows = rows.iter().zip(listings).map(|(&row, listing)| (row, listing.title.unwrap_or_default()));
        entries.push(Entry {
            name,
            scores: Scores::new(&taxonomy, &outcomes),
            taxonomy,
            rows: rows.collect(),
            labels,
            outcomes,
        });
    }

    if let Some((mut file, path)) = report {
        let page = report::render(&source.catalogue.file_name().unwrap_or_default().to_string_lossy(), &entries);
        file.writer().write_all(page.as_bytes()).map_err(failed("write", path))?;
        file.finish()?;
    }
    output(&if json { print::scores_json(&entries) } else { print::scores(&entries) })
}

/// Why a row could not be read whole.
fn trouble_of(answer: &Result<Answer>) -> Option<String> {
    answer.as_ref().map_or_else(|error| Some(error.to_string()), |answer| answer.warnings.first().cloned())
}

fn warn_about(catalogue: &Catalogue, troubles: impl Iterator<Item = (usize, String)>) {
    let mut warnings = Warnings::default();
    troubles.for_each(|(row, trouble)| warnings.add(catalogue, row, &trouble));
}

/// The tree that the products' categories spell out. Says what that is.
fn taxonomy_of(catalogue: &Catalogue) -> Result<Taxonomy> {
    let import = Import::from(catalogue.taxonomy()?);
    eprintln!("Its paths make {import}");
    Ok(import.taxonomy)
}

/// The products that have a category.
struct Labelled {
    rows: Vec<usize>,
    listings: Vec<Listing>,
    labels: Vec<Vec<usize>>,
}

impl Labelled {
    fn new(input: &Input, taxonomy: &Taxonomy, features: Option<&Path>) -> Result<Self> {
        let (catalogue, labelling) = (&input.catalogue, input.catalogue.labelling(taxonomy)?);
        labelling.describe().iter().for_each(|spelling| eprintln!("{spelling}"));
        let mut vectors =
            features.map(|file| read_features(file, catalogue.product_count())).transpose()?.map(Vec::into_iter);
        let (mut products, mut labels, mut listings, mut warnings) = (vec![], vec![], vec![], Warnings::default());
        for product in catalogue.products()? {
            let (product, features) = (product?, vectors.as_mut().and_then(Iterator::next));
            let unknown = |label: String| {
                ErrorCode::BadCatalogue
                    .because(labelling.explain(&label))
                    .at(Unit::Row, product.row)
                    .in_file(catalogue.name())
            };
            let categories = labelling.categories(&product).map_err(unknown)?;
            if let Some(path) = labelling.ambiguous_path(&product) {
                warnings.add(catalogue, product.row, &format!("several categories are \"{path}\"; the first is taken"));
            }
            if !categories.is_empty() {
                listings.extend(features.map(|vector| Listing { features: Some(vector), ..Listing::default() }));
                products.push(product);
                labels.push(categories);
            }
        }
        if products.is_empty() {
            return Err(catalogue.no_labels());
        }
        if features.is_none() {
            listings = listings_of(input, &products)?;
        }
        Ok(Self { rows: products.iter().map(|product| product.row).collect(), listings, labels })
    }
}

fn listings_of(input: &Input, products: &[Product]) -> Result<Vec<Listing>> {
    input.catalogue.check_inputs()?;
    let (progress, mut listings) = (bars::progress(), Vec::new());
    for batch in products.chunks(64) {
        listings.extend(input.listings(batch)?);
        if input.fetches_photos() {
            progress(Task::FetchPhotos, listings.len() as u64, products.len() as u64);
        }
    }
    let urls = products.iter().filter_map(Product::photo_url).count();
    if urls > 0 && !input.fetches_photos() {
        eprintln!("Photo URLs that were skipped: {urls}; {FETCH_HINT}");
    }
    Ok(listings)
}
