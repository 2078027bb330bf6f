//! The command line. Results go to standard output, and everything else to standard error.

mod arguments;
mod bars;
mod print;

use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use arguments::{Build, Classify, Command, Eval, Making, Mask, Source, Suggest};
use clap::Parser;

use crate::store::files::WholeFile;
use crate::{
    Answer, Cache, Catalogue, Classifier, ErrorCode, Listing, Model, Options, Photo, Quality, Result, Scores, Task,
    Taxonomy,
};

/// Runs the command in the program's arguments.
pub fn run() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Suggest(arguments) => suggest(arguments),
        Command::Classify(arguments) => classify(arguments),
        Command::Build(arguments) => build(arguments),
        Command::Eval(arguments) => eval(arguments),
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
    let listing = Listing { title, photo: photo.map(Photo::File) };
    let answer = Classifier::new(source.open()?).suggest(&listing, &mask.options(top))?;
    answer.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    output(&if json { print::json(&answer) } else { print::answer(&answer) })
}

fn classify(Classify { catalogue, output, mask, mut source }: Classify) -> Result<()> {
    let catalogue = Catalogue::read(&catalogue)?;
    let file = WholeFile::create(&output)?;
    // No seller is waiting for a download.
    source.making.quality.get_or_insert(Quality::Best);
    let listings: Vec<_> = catalogue.listings().into_iter().enumerate().collect();
    let answers = answer_rows(source.open()?, &catalogue, listings, &mask.options(1))?;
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

fn eval(Eval { catalogue: path, json, mask, source }: Eval) -> Result<()> {
    let catalogue = Catalogue::read(&path)?;
    let model = source.open()?;
    let taxonomy = model.taxonomy().clone();
    let rows = catalogue.labels(&taxonomy)?.into_iter().zip(catalogue.listings().into_iter().enumerate());
    let (labels, listings): (Vec<_>, Vec<_>) = rows.filter_map(|(label, listing)| Some((label?, listing))).unzip();
    if labels.is_empty() {
        return Err(ErrorCode::BadCatalogue.because("no row has a \"category\" to score against").at(path.display()));
    }
    let answers = answer_rows(model, &catalogue, listings, &mask.options(3))?;
    let scores = Scores::new(&taxonomy, labels.into_iter().zip(answers.iter().map(|answer| answer.as_ref().ok())));
    output(&if json { print::json(&scores) } else { print::scores(&scores) })
}

fn taxonomy(file: Option<&Path>) -> Result<()> {
    let taxonomy = read_taxonomy(file)?;
    eprintln!("{}", print::counts(&taxonomy));
    output(&print::json(&taxonomy))
}

/// Answers listings, each given with its row, and warns of the first few that could not be read whole.
fn answer_rows(
    model: Model,
    catalogue: &Catalogue,
    listings: Vec<(usize, Listing)>,
    options: &Options,
) -> Result<Vec<Result<Answer>>> {
    const WARNINGS_SHOWN: usize = 5;
    let (rows, listings): (Vec<_>, Vec<_>) = listings.into_iter().unzip();
    let progress = bars::progress();
    let report = |done| progress(Task::Classify, done as u64, listings.len() as u64);
    let answers = Classifier::new(model).suggest_all(&listings, options, report)?;
    let mut troubles = rows.into_iter().zip(&answers).filter_map(|(row, answer)| match answer {
        Ok(answer) => Some((row, answer.warnings.first()?.clone())),
        Err(error) => Some((row, error.to_string())),
    });
    for (row, trouble) in troubles.by_ref().take(WARNINGS_SHOWN) {
        eprintln!("warning: {}: {trouble}", catalogue.place(row));
    }
    if let more @ 1.. = troubles.count() {
        eprintln!("warning: {more} more rows have no title and no photo, or a photo that cannot be read");
    }
    Ok(answers)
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
    fn model(self, taxonomy: Option<&Path>) -> Result<Model> {
        let cache = Cache { weights: self.weights, progress: Some(bars::progress()), ..Cache::new()? };
        Model::from_names(read_taxonomy(taxonomy)?, self.quality, cache)
    }
}
