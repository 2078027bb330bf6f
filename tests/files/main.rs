//! Taxonomies and catalogues. These tests need no burn, no weights and no browser.

mod catalogue;
mod diff;
mod layouts;
mod results;
mod support;
mod taxonomy;
