//! Name scores: how well a listing fits each category, before any training.
//!
//! Names say little, so the built-in taxonomy's leaves serve as *concepts*, elsewhere called prototypes: what products
//! there are, and how sellers word them. A build links each concept to the categories that it belongs in. A text then
//! scores a category directly, and through its concepts.

mod concepts;
mod link;
mod photos;
mod texts;
mod word_index;

pub use concepts::{AXES, Concepts, Whitening};
pub use link::{LINKS, Link};
pub use photos::PhotoNames;
pub use texts::{ReadText, TextNames};
pub use word_index::stems;
