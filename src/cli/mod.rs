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

use arguments::{Build, Command, Making, Mask, ModelChoice, Suggest};
use clap::Parser;
use outputs::Outputs;

use crate::engine::Blueprint;
use crate::format::Part;
use crate::head::Parameters;
use crate::native::{files, replaced_manifest};
use crate::script::scripts_of;
use crate::taxonomy::{Diff, Import};
use crate::{Cache, Classifier, Corrections, ErrorCode, Listing, Model, Options, Photo, Result, Taxonomy};

/// What the npm package needs beside a `best` model: `compact`'s parts, and those for raw taxonomies.
const FOR_PACKAGE: [Part; 4] =
    [Part::SmallTextNames, Part::SmallTextConcepts, Part::SmallTextLabels, Part::LargeTextLabels];
const MAX_PARAMETERS_BYTES: usize = 1 << 20;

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

fn suggest(Suggest { title, photos, top, json, mask, model: choice }: Suggest) -> Result<()> {
    if title.is_none() && photos.is_empty() {
        return Err(ErrorCode::EmptyListing.because("there is no title and no photo; pass --title, --photo or both"));
    }
    let listing = Listing { title, photos: photos.into_iter().map(Photo::File).collect(), features: None };
    let mut model = if listing.photos.is_empty() { choice.open()?.without_large_text() } else { choice.open()? };
    model.choose_for_titles(&[], scripts_of(&listing.title, 1))?;
    // Freeing it piece by piece would only delay the exit.
    let answer = ManuallyDrop::new(choice.classifier(model)?).suggest(&listing, &mask.options(top))?;
    answer.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    output(&if json { print::json(&answer) } else { print::answer(&answer) })
}

fn build(Build { taxonomy, from, output, for_package, making }: Build) -> Result<()> {
    replaced_manifest(&output)?;
    Outputs::new([&output]).spare(&from)?;
    let model = match from {
        None => making.model(read_taxonomy(taxonomy.as_deref())?)?,
        Some(folder) => {
            let (old, new) = (Model::open(&folder)?, read_taxonomy(taxonomy.as_deref())?);
            let diff = Diff::new(old.taxonomy(), &new);
            eprintln!("Since {}: {}", folder.display(), diff.counts());
            old.carried_along(diff.matches(), new.clone(), making.cache()?)?
        }
    };
    language::warn(model.blueprint().warning.as_ref());
    let further = if for_package { &FOR_PACKAGE[..] } else { &[] };
    eprintln!("{}", print::built(&model, &model.save_with(&output, further)?, &output));
    Ok(())
}

fn taxonomy(file: Option<&Path>) -> Result<()> {
    let taxonomy = read_taxonomy(file)?;
    if file.is_none() {
        eprintln!("{}", taxonomy.counts());
    }
    output(&print::json(&taxonomy))
}

fn diff(old: Option<&Path>, new: &Path) -> Result<()> {
    let (old, new) = (read_taxonomy(old)?, read_taxonomy(Some(new))?);
    let diff = Diff::new(&old, &new);
    eprintln!("{}", diff.counts());
    diff.to_string().lines().try_for_each(output)
}

/// Says what it read from a file.
fn read_taxonomy(file: Option<&Path>) -> Result<Taxonomy> {
    let Some(file) = file else { return Ok(Taxonomy::built_in()) };
    let name = file.display().to_string();
    let import = Import::parse(&files::read(file, Taxonomy::MAX_BYTES)?, &name)?;
    eprintln!("{}", import.describe(&name));
    Ok(import.taxonomy)
}

/// A reader that stops early, as `head` does, is no error.
fn output(text: &str) -> Result<()> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(ErrorCode::Io.because(cause).context("standard output"))
        }
        _ => Ok(()),
    }
}

impl Mask {
    fn options(self, top: usize) -> Options {
        Options { top, within: self.within, leaves_only: self.leaves_only }
    }
}

impl ModelChoice {
    fn open(&self) -> Result<Model> {
        let from_names = || self.making.model(read_taxonomy(self.taxonomy.as_deref())?);
        self.model.as_deref().map_or_else(from_names, Model::open)
    }

    /// A classifier of what [`Self::open`] gave, with any corrections.
    fn classifier(&self, model: Model) -> Result<Classifier> {
        let classifier = Classifier::new(model);
        self.corrections.iter().try_for_each(|file| classifier.restore(Corrections::read(file)?))?;
        Ok(classifier)
    }
}

impl Making {
    fn cache(&self) -> Result<Cache> {
        Ok(Cache { weights: self.weights.clone(), progress: Some(bars::progress()), ..Cache::new()? })
    }

    fn model(&self, taxonomy: Taxonomy) -> Result<Model> {
        let read = |file: &Path| {
            let parameters = serde_json::from_slice(&files::read(file, MAX_PARAMETERS_BYTES)?);
            parameters.map_err(|cause| ErrorCode::BadOption.because(cause).in_file(file.display()))
        };
        let parameters = self.parameters.as_deref().map_or_else(|| Ok(Parameters::current()), read)?;
        Model::from_blueprint(taxonomy, Blueprint::new(self.quality, parameters.into()), self.cache()?)
    }
}
