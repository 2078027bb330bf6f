//! Taxonomies and catalogues. These tests need no burn, no weights and no browser.

mod catalogue;
mod dialects;
mod diff;
mod layouts;
mod results;
mod spellings;
mod support;
mod taxonomy;
