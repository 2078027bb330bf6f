//! The command line. Results go to standard output, and everything else to standard error.

mod arguments;
mod bars;
mod classify;
mod input;
mod labelled;
mod language;
mod outputs;
mod print;

use std::io::{ErrorKind, Write};
use std::mem::ManuallyDrop;
use std::path::Path;
use std::process::ExitCode;

use arguments::{Build, Command, Making, Mask, Source, Suggest};
use clap::Parser;
use outputs::Outputs;

use crate::language::scripts_of;
use crate::format::Part;
use crate::taxonomy::Diff;
use crate::{Cache, Classifier, ErrorCode, Listing, Model, Options, Photo, Result, Taxonomy};

/// Runs the command in the program's arguments.
pub fn run() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Suggest(arguments) => suggest(arguments),
        Command::Classify(arguments) => classify::classify(arguments),
        Command::Build(arguments) => build(arguments),
        Command::Train(arguments) => labelled::train(arguments),
        Command::Eval(arguments) => labelled::eval(arguments),
        Command::Taxonomy { file, diff: None } => taxonomy(file.as_deref()),
        Command::Taxonomy { file, diff: Some(new) } => diff(file.as_deref(), &new),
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
    let mut model = if listing.photo.is_some() { source.open()? } else { source.open()?.in_a_hurry() };
    model.read_also(scripts_of(&listing.title, 1));
    // Freeing it piece by piece would only delay the exit.
    let answer = ManuallyDrop::new(Classifier::new(model)).suggest(&listing, &mask.options(top))?;
    answer.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    output(&if json { print::json(&answer) } else { print::answer(&answer) })
}

fn build(Build { taxonomy, from, output, for_package, making }: Build) -> Result<()> {
    Model::check_destination(&output)?;
    Outputs::new([&output]).spare(&from)?;
    let model = match from {
        None => making.model(taxonomy.as_deref())?,
        Some(folder) => {
            let (old, new) = (Model::open(&folder)?, read_taxonomy(taxonomy.as_deref())?);
            eprintln!("Since {}: {}", folder.display(), Diff::new(old.taxonomy(), &new).counts());
            old.carried_over(new, making.cache()?)?
        }
    };
    let further: &[_] = if for_package {
        &[Part::SmallTextNames, Part::SmallTextConcepts, Part::SmallTextLabels, Part::LargeTextLabels]
    } else {
        &[]
    };
    eprintln!("{}", print::built(&model, &model.save_with(&output, further)?, &output));
    Ok(())
}

fn taxonomy(file: Option<&Path>) -> Result<()> {
    let taxonomy = read_taxonomy(file)?;
    eprintln!("{}", print::counts(&taxonomy));
    output(&print::json(&taxonomy))
}

fn diff(old: Option<&Path>, new: &Path) -> Result<()> {
    let (old, new) = (read_taxonomy(old)?, Taxonomy::read(new)?);
    let diff = Diff::new(&old, &new);
    eprintln!("{}", diff.counts());
    diff.to_string().lines().try_for_each(output)
}

fn read_taxonomy(file: Option<&Path>) -> Result<Taxonomy> {
    file.map_or_else(|| Ok(Taxonomy::built_in()), Taxonomy::read)
}

/// A reader that stops early, as `head` does, is no error.
fn output(text: &str) -> Result<()> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(ErrorCode::Io.because(cause).context("standard output")),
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
        let mut model = Model::from_names(read_taxonomy(taxonomy)?, self.quality, self.cache()?)?;
        language::check_names(&mut model).map(|()| model)
    }
}
