//! The taxonomy that a catalogue's own categories spell out.

use super::dialect::Form;
use super::{Catalogue, bad};
use crate::taxonomy::SEPARATOR;
use crate::{Error, Result, Taxonomy};

impl Catalogue {
    /// The tree of its products' paths. Fails if they are ids, or if it is not clear how they are spelled.
    pub fn taxonomy(&self) -> Result<Taxonomy> {
        let in_file = |error: Error| error.in_file(&self.name);
        let spelling = self.sample(&self.category)?.tell().map_err(in_file)?;
        let mut paths = Vec::new();
        for product in self.products()? {
            let product = product?;
            let all: Vec<_> = spelling.items(&product.parts).iter().map(|item| spelling.names(item)).collect();
            let own: Vec<_> = all.iter().map(|names| spelling.below_root(names)).collect();
            // Many shops list a category's parents beside it, which must not make them selectable.
            let is_parent = |names: &[String]| own.iter().any(|it| it.len() > names.len() && it.starts_with(names));
            let deepest = own.iter().filter(|names| !names.is_empty() && !is_parent(names));
            paths.extend(deepest.map(|names| (names.join(SEPARATOR), product.row)));
        }
        let Some((example, _)) = paths.first() else { return Err(self.no_labels()) };
        let ids = paths.iter().filter(|(path, _)| is_id(path)).count();
        if 2 * ids > paths.len() || (self.category.notation.forms == [Form::Id] && !example.contains('>')) {
            return Err(in_file(bad(format!(
                "its categories are ids, such as \"{example:.60}\", which say nothing of a tree; pass the --taxonomy \
                 that has them, or name a column of paths with --category-column"
            ))));
        }
        Taxonomy::from_paths(paths.iter().map(|(path, row)| (path.as_str(), *row))).map_err(in_file)
    }

    /// The error for a job that needs products with a category, and finds none.
    pub fn no_labels(&self) -> Error {
        bad("no row has a \"category\"; if another column holds them, name it with --category-column")
            .in_file(&self.name)
    }
}

/// Whether a label is a number, a list of numbers, or one of Shopify's ids, such as `aa-1-13`.
fn is_id(label: &str) -> bool {
    let numbers = match label.split_once('-') {
        Some((letters, numbers)) if letters.len() == 2 && letters.bytes().all(|it| it.is_ascii_lowercase()) => numbers,
        _ => label,
    };
    let is_numeric = numbers.chars().all(|c| c.is_ascii_digit() || " .,;|->".contains(c));
    is_numeric || label.starts_with("gid:")
}
