//! From a listing's vectors to paths of the taxonomy.

mod answer;
pub mod names;
pub mod ttc;

pub use answer::{Answer, Input, Step, Suggestion};
use names::{Names, Similarities};
use serde::Deserialize;
use ttc::Distribution;

use crate::encoders::{Encoder, Vector};
use crate::taxonomy::{Labels, Taxonomy};
use crate::{Error, ErrorCode, Result};

/// The probability from which a path is right about nine times in ten. From names alone, probabilities run high.
const CONFIDENT: f32 = 0.95;
/// While large text is still reading names, a photo counts once this much of the title's probability has been read.
const ENOUGH_READ: f32 = 0.95;

/// Which paths to suggest.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    /// How many, at least one.
    pub top: usize,
    /// The id or path of the category to stay inside.
    pub within: Option<String>,
    /// Only paths that end at a category with no children.
    pub leaves_only: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { top: 3, within: None, leaves_only: false }
    }
}

/// What the encoders made of a listing.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// The title that the text vectors stand for.
    pub title: Option<String>,
    /// At most one from each encoder.
    pub vectors: Vec<(Encoder, Vector)>,
    /// Why there is no vector for a photo that was given.
    pub photo_error: Option<Error>,
}

/// [`Options`], checked against a taxonomy.
#[derive(Clone, Debug)]
pub struct Choice {
    top: usize,
    /// Where paths may end, in order. Never empty.
    endings: Vec<usize>,
}

/// A taxonomy, and the vectors of its names.
pub struct Head {
    taxonomy: Taxonomy,
    small_text_names: Option<Names>,
    large_text_names: Option<Names>,
}

impl Head {
    /// A head that has no names yet.
    pub fn new(taxonomy: Taxonomy) -> Self {
        Self { taxonomy, small_text_names: None, large_text_names: None }
    }

    /// The tree that it answers from.
    pub fn taxonomy(&self) -> &Taxonomy {
        &self.taxonomy
    }

    /// The names that this encoder's vectors are compared with.
    pub fn names(&self, encoder: Encoder) -> Option<&Names> {
        if encoder == Encoder::SmallText { self.small_text_names.as_ref() } else { self.large_text_names.as_ref() }
    }

    /// Sets what [`Self::names`] returns.
    pub fn set_names(&mut self, encoder: Encoder, names: Names) {
        *if encoder == Encoder::SmallText { &mut self.small_text_names } else { &mut self.large_text_names } =
            Some(names);
    }

    /// Checks options, so that bad ones fail before anything is encoded.
    pub fn choice(&self, options: &Options) -> Result<Choice> {
        let bad = |cause: String| ErrorCode::BadOption.because(cause);
        if options.top == 0 {
            return Err(bad("top must be 1 or more".into()));
        }
        let categories = self.taxonomy.categories();
        let range = match &options.within {
            None => 0..categories.len(),
            Some(label) => {
                // Indexing every path would take longer than answering.
                let by_id = categories.iter().position(|category| category.id == *label);
                let found = by_id.map_or_else(|| Labels::new(&self.taxonomy).find(label), Ok);
                self.taxonomy.subtree(found.map_err(|cause| bad(cause).at("within"))?)
            }
        };
        let allowed = |&index: &usize| categories[index].selectable && (categories[index].leaf || !options.leaves_only);
        let endings: Vec<_> = range.filter(allowed).collect();
        if endings.is_empty() {
            return Err(bad("the options leave no category to choose".into()));
        }
        Ok(Choice { top: options.top, endings })
    }

    /// The best paths for a listing.
    pub fn suggest(&self, evidence: &Evidence, choice: &Choice) -> Result<Answer> {
        let mut warnings =
            Vec::from_iter(evidence.photo_error.iter().map(|error| format!("the photo is not used: {error}")));
        let compare = |(encoder, vector): &(Encoder, Vector)| Some(self.names(*encoder)?.compare(*encoder, vector));
        let mut compared = evidence.vectors.iter().filter_map(compare).collect::<Result<Vec<_>>>()?;
        if evidence.vectors.iter().any(|(encoder, _)| *encoder == Encoder::Photo) {
            warnings.extend(self.hold_back_early_photo(&mut compared, choice));
        }
        if compared.is_empty() {
            let empty = || ErrorCode::EmptyListing.because("there is no title and no photo; give at least one");
            return Err(evidence.photo_error.clone().unwrap_or_else(empty));
        }

        let distribution = self.distribution(&compared, choice);
        let suggestions = answer::best(&self.taxonomy, &distribution, &choice.endings, choice.top);
        // Scores are relative, so some category stands out even for a listing that resembles none.
        let has_word =
            evidence.title.as_deref().is_some_and(|title| title.chars().filter(|c| c.is_alphanumeric()).count() > 1);
        let resembles = |similarities: &Similarities| {
            (has_word || similarities.encoder == Encoder::Photo) && similarities.resembles(suggestions[0].category())
        };
        let confident = compared.iter().any(resembles).then(|| self.confident(&distribution, choice)).flatten();
        let mut used: Vec<_> = compared.iter().map(|similarities| Input::read_by(similarities.encoder)).collect();
        used.sort_unstable();
        used.dedup();
        Ok(Answer { suggestions, confident, used, warnings })
    }

    /// Every selectable category, the one most like small text's `title` vector first.
    pub fn likeliest(&self, title: Option<&Vector>) -> Result<Vec<usize>> {
        let mut order = self.taxonomy.selectable();
        if let (Some(title), Some(names)) = (title, &self.small_text_names) {
            let scores = names.compare(Encoder::SmallText, title)?.standardised();
            order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        }
        Ok(order)
    }

    /// Drops the photo while too few of the names that it is compared with have been read. Returns a warning.
    fn hold_back_early_photo(&self, compared: &mut Vec<Similarities>, choice: &Choice) -> Option<String> {
        let not_yet = "the photo is not used yet: the category names are still being read";
        let Some(names) = &self.large_text_names else { return Some(not_yet.into()) };
        if choice.endings.iter().all(|&category| names.has(category)) {
            return None;
        }
        let photo = compared.remove(compared.iter().position(|similarities| similarities.encoder == Encoder::Photo)?);
        let ending = self.distribution(compared, choice).ending;
        let read: f32 =
            choice.endings.iter().filter(|&&category| names.has(category)).map(|&category| ending[category]).sum();
        if compared.is_empty() || read < ENOUGH_READ {
            return Some(not_yet.into());
        }
        compared.push(photo);
        Some("the photo is compared only with the likeliest categories: the others are still being read".into())
    }

    fn distribution(&self, compared: &[Similarities], choice: &Choice) -> Distribution {
        let count = self.taxonomy.categories().len();
        let mut endings = vec![f32::NEG_INFINITY; count];
        choice.endings.iter().for_each(|&category| endings[category] = 0.0);
        let present = |encoder| compared.iter().any(|similarities| similarities.encoder == encoder);
        for similarities in compared {
            let weight = names::weight(similarities.encoder, present);
            endings.iter_mut().zip(similarities.standardised()).for_each(|(ending, score)| *ending += weight * score);
        }
        // From names alone, nothing has been learned about the nodes along a path.
        ttc::distribution(&self.taxonomy, &vec![0.0; count], &endings)
    }

    fn confident(&self, distribution: &Distribution, choice: &Choice) -> Option<Suggestion> {
        let deepest = distribution.through.iter().rposition(|&probability| probability >= CONFIDENT)?;
        let subtree = self.taxonomy.subtree(deepest);
        let has_rivals = choice.endings.iter().any(|category| !subtree.contains(category));
        has_rivals.then(|| Suggestion::new(&self.taxonomy, distribution, deepest, distribution.through[deepest]))
    }
}
