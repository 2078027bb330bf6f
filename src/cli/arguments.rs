//! The commands and their flags.

use std::path::PathBuf;

use clap::{Args, Parser};

use crate::Quality;
use crate::catalogue::Columns;
use crate::eval::Decoding;
use crate::head::HeadKind;
use crate::train::Ablation;

/// Puts a listing's title and photo in the right place of a shop's category tree.
#[derive(Parser)]
#[command(name = "aislewise", version)]
pub enum Command {
    /// Suggest categories for one listing
    Suggest(Suggest),
    /// Add a suggested category to each row of a catalogue
    Classify(Classify),
    /// Build a model from a taxonomy's names: a static folder, ready to serve
    Build(Build),
    /// Teach a model with a catalogue's labelled rows
    Train(Train),
    /// Score a model against a catalogue's own categories
    Eval(Eval),
    /// Print a taxonomy as JSON, or what has changed in its next version
    Taxonomy {
        /// JSON, a table, or text with one "A > B > C" path a line [default: the built-in taxonomy]
        file: Option<PathBuf>,
        /// List what was renamed, moved, added and removed in this version
        #[arg(long, value_name = "NEW")]
        diff: Option<PathBuf>,
    },
}

#[derive(Args)]
pub struct Suggest {
    /// The listing's title
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub title: Option<String>,
    /// One of the listing's photos; repeat it for more, of which the first eight count
    #[arg(long = "photo", value_name = "FILE")]
    pub photos: Vec<PathBuf>,
    /// How many paths to print
    #[arg(long, value_name = "N", default_value_t = 3)]
    pub top: usize,
    /// Print JSON, as in the browser
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub mask: Mask,
    #[command(flatten)]
    pub model: ModelChoice,
}

#[derive(Args)]
pub struct Classify {
    #[command(flatten)]
    pub rows: Rows,
    /// Where to write the same rows with suggestions added
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Add no columns, but write whole, confident paths into this column's empty cells
    #[arg(long, value_name = "COLUMN")]
    pub fill: Option<String>,
    /// Where --fill puts the products to review [default: beside the output, as NAME.review.xlsx]
    #[arg(long, value_name = "FILE.xlsx", requires = "fill")]
    pub review: Option<PathBuf>,
    #[command(flatten)]
    pub mask: Mask,
    #[command(flatten)]
    pub model: ModelChoice,
}

#[derive(Args)]
pub struct Build {
    /// JSON, a table, or text with one "A > B > C" path a line [default: the built-in taxonomy]
    pub taxonomy: Option<PathBuf>,
    /// Carry over what this model has learned about an earlier version of the tree
    #[arg(long, value_name = "MODEL", conflicts_with = "quality")]
    pub from: Option<PathBuf>,
    /// The folder to write
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    /// Add what the npm package needs for the other quality, and for raw taxonomies
    #[arg(long, hide = true)]
    pub for_package: bool,
    #[command(flatten)]
    pub making: Making,
}

#[derive(Args)]
pub struct Train {
    #[command(flatten)]
    pub rows: Rows,
    /// The category tree [default: the paths in the catalogue]
    #[arg(long, value_name = "FILE")]
    pub taxonomy: Option<PathBuf>,
    /// The folder to write
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    #[command(flatten)]
    pub making: Making,
    /// The same rows and seed give the same model
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// The kind of head
    #[arg(long, value_enum, default_value_t, help_heading = "Research")]
    pub head: HeadKind,
    /// Each level's weight in a per-level head's loss, from the top down [default: 1 each]
    #[arg(long, value_name = "W1,W2,..", value_delimiter = ',', help_heading = "Research")]
    pub level_weights: Vec<f32>,
    /// Divides a per-level head's logits
    #[arg(long, value_name = "T", default_value_t = 1.0, help_heading = "Research")]
    pub temperature: f32,
    /// Keep only half of dhc
    #[arg(long, help_heading = "Research")]
    pub ablation: Option<Ablation>,
    /// First tune an encoder with low-rank adapters
    #[arg(long, help_heading = "Research")]
    pub lora: Option<Lora>,
    /// Train on these vectors, one for each row, instead of titles and photos
    #[arg(long, value_name = "FILE.safetensors", conflicts_with_all = ["lora", "quality"], help_heading = "Research")]
    pub features: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Lora {
    /// Small text
    Text,
    /// The photo encoder, which takes seconds for each photo
    Photo,
}

#[derive(Args)]
pub struct Eval {
    #[command(flatten)]
    pub rows: Rows,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Also write a page with charts, confusions and doubtful labels
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
    /// A built or trained model; give several to compare them
    #[arg(long, value_name = "DIR", conflicts_with_all = ["taxonomy", "quality"])]
    pub model: Vec<PathBuf>,
    /// The category tree [default: the built-in taxonomy]
    #[arg(long, value_name = "FILE")]
    pub taxonomy: Option<PathBuf>,
    #[command(flatten)]
    pub making: Making,
    #[command(flatten)]
    pub mask: Mask,
    /// How a path is picked
    #[arg(long, value_enum, default_value_t, help_heading = "Research")]
    pub decoding: Decoding,
    /// Score the answers that a page gives from a title's words alone, before the encoders have arrived
    #[arg(long, conflicts_with = "features", help_heading = "Research")]
    pub early: bool,
    /// A vector for each row, for a model that was trained on such vectors
    #[arg(long, value_name = "FILE.safetensors", requires = "model", help_heading = "Research")]
    pub features: Option<PathBuf>,
}

#[derive(Args)]
pub struct Rows {
    /// CSV, TSV, XLSX, JSON Lines, a Google Merchant feed, or a folder of photos with a sub-folder for each category
    pub catalogue: PathBuf,
    #[command(flatten)]
    pub columns: Columns,
    /// Download the photos that are given as URLs
    #[arg(long)]
    pub fetch_photos: bool,
}

#[derive(Args)]
pub struct Mask {
    /// Stay inside this category, given as an id or a path
    #[arg(long, value_name = "CATEGORY")]
    pub within: Option<String>,
    /// Only paths that end at a category with no children
    #[arg(long)]
    pub leaves_only: bool,
}

#[derive(Args)]
pub struct ModelChoice {
    /// The category tree [default: the built-in taxonomy]
    #[arg(long, value_name = "FILE")]
    pub taxonomy: Option<PathBuf>,
    /// A built or trained model, which records its own taxonomy and quality
    #[arg(long, value_name = "DIR", conflicts_with_all = ["taxonomy", "quality"])]
    pub model: Option<PathBuf>,
    /// Follow these saved corrections: the JSON that a page's `saveCorrections` gave
    #[arg(long, value_name = "FILE")]
    pub corrections: Option<PathBuf>,
    #[command(flatten)]
    pub making: Making,
}

#[derive(Args)]
pub struct Making {
    /// [default: best for `classify` and for names that are not English, otherwise compact]
    #[arg(long)]
    pub quality: Option<Quality>,
    /// Read the upstream weights from this folder instead of downloading them
    #[arg(long, value_name = "DIR", env = "AISLEWISE_WEIGHTS")]
    pub weights: Option<PathBuf>,
    /// Make the model with these fitted numbers, as `bench/fit.py` does
    #[arg(long, value_name = "FILE.json", hide = true)]
    pub parameters: Option<PathBuf>,
}
