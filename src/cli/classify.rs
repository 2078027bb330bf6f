//! `classify`: a catalogue flows through the model a batch at a time.

use super::arguments::Classify;
use super::bars;
use super::input::{FETCH_HINT, Input, Warnings};
use super::outputs::{Outputs, are_same};
use crate::catalogue::{Placement, Product};
use crate::native::Journal;
use crate::native::files::WholeFile;
use crate::{Classifier, ErrorCode, Options, Progress, Quality, Result, Task};

pub fn classify(Classify { rows, output, fill, review, mask, model: mut choice }: Classify) -> Result<()> {
    // No seller is waiting for a download.
    choice.making.quality.get_or_insert(Quality::Best);
    let cache = choice.making.cache()?;
    let review = review.unwrap_or_else(|| output.with_extension("review.xlsx"));
    if fill.is_some() && [&output, &rows.catalogue].iter().any(|other| are_same(&review, other)) {
        return Err(ErrorCode::BadOption
            .because("the rows to review need a file of their own")
            .in_file(review.display()));
    }
    let outputs = Outputs::new([&output].into_iter().chain(fill.as_ref().map(|_| &review)));
    outputs
        .spare([&choice.taxonomy, &choice.model, &choice.corrections, &choice.making.weights].into_iter().flatten())?;
    let input = Input::open(&rows, &cache, outputs)?;
    let catalogue = &input.catalogue;
    catalogue.check_inputs()?;
    let format = catalogue.format_for(&output.extension().unwrap_or_default().to_string_lossy())?;
    let mut file = WholeFile::create(&output)?;

    let (mut model, options) = (choice.open()?, mask.options(3));
    let language_warning = super::language::choose_for_catalogue(&mut model, catalogue)?;
    let (taxonomy, identity) = (model.taxonomy().clone(), model.identity());
    let classifier = choice.classifier(model)?;
    let corrections = classifier.corrections().to_json();
    let run = format!("{:?} {options:?} {identity} {corrections}", std::path::absolute(&rows.catalogue).ok());
    let mut run = Run {
        input: &input,
        journal: Journal::open(&cache.folder, &run),
        classifier,
        language_warning,
        options,
        progress: bars::progress(),
        warnings: Warnings::default(),
        done: 0,
        resumed: 0,
    };
    let mut products = catalogue.products()?;
    let batches = std::iter::from_fn(|| {
        let batch = products.by_ref().take(128 * rayon::current_num_threads()).collect::<Result<Vec<_>>>();
        Some(batch.and_then(|batch| run.place(&batch))).filter(|placed| !placed.as_ref().is_ok_and(Vec::is_empty))
    });
    let placements = &mut batches
        .flat_map(|batch| batch.map_or_else(|error| vec![Err(error)], |all| all.into_iter().map(Ok).collect()));
    let summary = match &fill {
        None => catalogue.write_answers(&taxonomy, placements, format, file.writer())?,
        Some(column) => {
            let mut second = WholeFile::create(&review)?;
            let summary =
                catalogue.write_filled(&taxonomy, placements, column, format, [file.writer(), second.writer()])?;
            second.finish().map(|()| summary)?
        }
    };
    file.finish()?;
    run.journal.finish();
    drop(run.warnings);

    if run.resumed > 0 {
        eprintln!("Resumed: {} products were answered by an earlier run", run.resumed);
    }
    eprintln!("{summary}");
    if summary.skipped_urls > 0 && !input.fetches_photos() {
        eprintln!("Photos on the web were skipped; {FETCH_HINT}");
    }
    let to_review = fill.map(|_| format!(", and the products to review to {}", review.display()));
    eprintln!("Wrote {}{}", output.display(), to_review.unwrap_or_default());
    Ok(())
}

struct Run<'a> {
    input: &'a Input,
    journal: Journal,
    classifier: Classifier,
    /// What every answer has to say of the titles' language.
    language_warning: Option<String>,
    options: Options,
    progress: Progress,
    warnings: Warnings,
    done: usize,
    resumed: usize,
}

impl Run<'_> {
    fn place(&mut self, products: &[Product]) -> Result<Vec<Placement>> {
        let listings = self.input.listings(products)?;
        let keys =
            Vec::from_iter(listings.iter().zip(self.done..).map(|(listing, index)| Journal::key(index, listing)));
        let known = self.journal.get_all(&keys);
        let (places, unread): (Vec<_>, Vec<_>) =
            listings.into_iter().enumerate().filter(|(at, _)| known[*at].is_none()).unzip();
        let mut placements: Vec<_> = known.into_iter().map(Option::unwrap_or_default).collect();

        let catalogue = &self.input.catalogue;
        let report =
            |done| (self.progress)(Task::Classify, (self.done + done) as u64, catalogue.product_count() as u64);
        let answers = self.classifier.answer_each(&unread, &self.options, report)?;
        places.iter().zip(answers).for_each(|(&at, answer)| placements[at] = answer.into());
        self.journal.put_all(places.iter().map(|&at| (&keys[at], &placements[at])));
        for (placement, product) in placements.iter_mut().zip(products) {
            if !placement.note.is_empty() {
                self.warnings.add(catalogue, product.row, &placement.note);
            }
            if let Some(warning) = self.language_warning.as_ref().filter(|_| !placement.best.is_empty()) {
                placement.note += &format!("{}{warning}", if placement.note.is_empty() { "" } else { "; " });
            }
        }
        self.done += products.len();
        self.resumed += products.len() - unread.len();
        Ok(placements)
    }
}
