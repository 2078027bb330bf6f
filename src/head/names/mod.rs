//! Name scores: how well a listing fits each category, before any training.
//!
//! Names say little, so the built-in taxonomy's leaves serve as *concepts*: what products there are, and how sellers
//! word them. A build links each concept to the categories that it belongs in. A title then scores a category directly,
//! and through its concepts. The constants were chosen on the training rows of labelled sets; see `docs/accuracy.md`.

mod concepts;
mod links;
mod photos;
#[cfg(feature = "native")]
mod pool;
pub mod texts;
mod titles;
mod words;

pub use concepts::Concepts;
pub use links::Reading;
pub use photos::PhotoNames;
pub(super) use titles::Title;
pub use titles::TitleNames;
pub use words::Words;

use crate::Result;
use crate::encoders::Encoder;
use crate::format::{Part, Weights};

/// Part of the keys under which name vectors are cached. Raise it with any change to how the parts are made.
pub const RECIPE: u32 = 4;

/// Gives a part of a model.
pub type Parts<'a> = &'a mut dyn FnMut(Part) -> Result<Weights>;

/// Deeper categories are many and narrow, so one of them often looks like a listing by chance.
pub(super) const DEPTH_PENALTY: f32 = 0.7;

/// A tree with no more selectable categories has broad names, and no place for most products.
const SMALL_TREE: usize = 50;

/// How much each kind of evidence counts.
#[derive(Clone, Copy, Default)]
pub(super) struct Mix {
    /// The cosine of the title's vector.
    pub title: f32,
    /// The cosine of its words.
    pub words: f32,
    /// The log-probability through its concepts.
    pub concepts: f32,
    /// The cosine of the photo's vector.
    pub photo: f32,
    /// The logarithm of how many concepts belong in the category.
    pub breadth: f32,
}

impl Mix {
    /// For a title that this encoder has read, if there is one.
    pub fn of(title: Option<Encoder>, has_photo: bool) -> Self {
        let [title, words, concepts, photo, breadth] = match (title, has_photo) {
            (None, _) => [0.0, 0.0, 0.0, 113.0, 0.27],
            (Some(Encoder::SmallText), false) => [6.0, 1.4, 0.6, 0.0, 0.0],
            (Some(Encoder::SmallText), true) => [3.5, 1.8, 0.29, 67.0, 0.25],
            (Some(_), false) => [13.5, 1.6, 0.28, 0.0, 0.0],
            (Some(_), true) => [7.4, 2.0, 0.23, 49.0, 0.37],
        };
        Self { title, words, concepts, photo, breadth }
    }
}

/// Turns scores into probabilities, and returns the logarithm of what they were divided by.
pub(super) fn softmax(scores: &mut [f32]) -> f32 {
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    // Most scores are far below the highest, and an exponential costs more than the test.
    scores.iter_mut().for_each(|score| *score = if *score > highest - 16.0 { (*score - highest).exp() } else { 0.0 });
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
    highest + total.ln()
}

/// `sum += factor * values`
fn add(sum: &mut [f32], factor: f32, values: &[f32]) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}
