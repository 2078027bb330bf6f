//! The command line. Results go to standard output, and everything else to standard error.

mod arguments;
mod bars;
mod labelled;
mod print;

use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use arguments::{Build, Classify, Command, Making, Mask, Source, Suggest};
use clap::Parser;

use crate::store::files::WholeFile;
use crate::{
    Answer, Cache, Catalogue, Classifier, ErrorCode, Listing, Model, Options, Photo, Quality, Result, Task, Taxonomy,
};

/// Runs the command in the program's arguments.
pub fn run() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Suggest(arguments) => suggest(arguments),
        Command::Classify(arguments) => classify(arguments),
        Command::Build(arguments) => build(arguments),
        Command::Train(arguments) => labelled::train(arguments),
        Command::Eval(arguments) => labelled::eval(arguments),
        Command::Taxonomy { file } => taxonomy(file.as_deref()),
    };
    outcome.map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

fn suggest(Suggest { title, photo, top, json, mask, source }: Suggest) -> Result<()> {
    if title.is_none() && photo.is_none() {
        return Err(ErrorCode::EmptyListing.because("there is no title and no photo; pass --title, --photo or both"));
    }
    let listing = Listing { title, photo: photo.map(Photo::File), features: None };
    let answer = Classifier::new(source.open()?).suggest(&listing, &mask.options(top))?;
    answer.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    output(&if json { print::json(&answer) } else { print::answer(&answer) })
}

fn classify(Classify { catalogue, output, mask, mut source }: Classify) -> Result<()> {
    let catalogue = Catalogue::read(&catalogue)?;
    let file = WholeFile::create(&output)?;
    // No seller is waiting for a download.
    source.making.quality.get_or_insert(Quality::Best);
    let (listings, progress) = (catalogue.listings()?, bars::progress());
    let report = |done| progress(Task::Classify, done as u64, listings.len() as u64);
    let answers = Classifier::new(source.open()?).suggest_all(&listings, &mask.options(1), report)?;
    warn_about(&catalogue, answers.iter().enumerate().filter_map(|(row, answer)| Some((row, trouble_of(answer)?))));
    file.finish(&catalogue.with_answers(&answers))?;
    let confident = answers.iter().flatten().filter(|answer| answer.confident.is_some()).count();
    eprintln!("Wrote {} rows to {}; {confident} have a confident category", answers.len(), output.display());
    Ok(())
}

fn build(Build { taxonomy, output, making }: Build) -> Result<()> {
    let model = making.model(taxonomy.as_deref())?;
    eprintln!("{}", print::built(&model, &model.save(&output)?, &output));
    Ok(())
}

fn taxonomy(file: Option<&Path>) -> Result<()> {
    let taxonomy = read_taxonomy(file)?;
    eprintln!("{}", print::counts(&taxonomy));
    output(&print::json(&taxonomy))
}

/// Why a row could not be read whole.
fn trouble_of(answer: &Result<Answer>) -> Option<String> {
    answer.as_ref().map_or_else(|error| Some(error.to_string()), |answer| answer.warnings.first().cloned())
}

/// Shows the first few rows' troubles, and counts the rest.
fn warn_about(catalogue: &Catalogue, mut troubles: impl Iterator<Item = (usize, String)>) {
    const SHOWN: usize = 5;
    for (row, trouble) in troubles.by_ref().take(SHOWN) {
        eprintln!("warning: {}: {trouble}", catalogue.place(row));
    }
    if let more @ 1.. = troubles.count() {
        eprintln!("warning: {more} more rows have no title and no photo, or a photo that cannot be read");
    }
}

fn read_taxonomy(file: Option<&Path>) -> Result<Taxonomy> {
    file.map_or_else(|| Ok(Taxonomy::built_in()), Taxonomy::read)
}

/// A reader that stops early, as `head` does, is no error.
fn output(text: &str) -> Result<()> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(ErrorCode::Io.because(cause).at("standard output")),
        _ => Ok(()),
    }
}

impl Mask {
    fn options(self, top: usize) -> Options {
        Options { top, within: self.within, leaves_only: self.leaves_only }
    }
}

impl Source {
    fn open(self) -> Result<Model> {
        self.model.map_or_else(|| self.making.model(self.taxonomy.as_deref()), |folder| Model::open(&folder))
    }
}

impl Making {
    fn cache(&self) -> Result<Cache> {
        Ok(Cache { weights: self.weights.clone(), progress: Some(bars::progress()), ..Cache::new()? })
    }

    fn model(&self, taxonomy: Option<&Path>) -> Result<Model> {
        Model::from_names(read_taxonomy(taxonomy)?, self.quality, self.cache()?)
    }
}
