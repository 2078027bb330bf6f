//! How one file's cells spell paths and lists of them.

use std::fmt;

use super::dialect::Notation;
use crate::taxonomy::import::separators::{self, split};
use crate::taxonomy::{SEPARATOR, is_placeholder};
use crate::text::{folded, key};

/// The length of the tokens that Square puts after namesakes.
const TOKEN_LENGTH: usize = 24;

/// A [`Notation`], with all that it leaves open settled.
#[derive(Clone)]
pub struct Spelling {
    pub notation: &'static Notation,
    /// With the spaces that it is written with.
    pub path: String,
    pub list: Option<String>,
    /// Whether the column puts a backslash before separators in names, although its notation does not say so.
    pub has_backslashes: bool,
    /// Whether several columns, or the items of a JSON list, are the levels of one path. Otherwise each is a category.
    pub parts_are_levels: bool,
    /// What the column's paths start with, above the shop's categories.
    pub root: Option<String>,
}

impl Spelling {
    /// A product's parts, with levels joined.
    pub fn texts(&self, parts: &[String]) -> Vec<String> {
        if self.parts_are_levels { vec![parts.join(&self.path)] } else { parts.to_vec() }
    }

    /// The paths or ids that a product's parts list. They keep their spaces, so that they can be joined again.
    pub fn items(&self, parts: &[String]) -> Vec<String> {
        let listed = |text: String| self.list.as_ref().map_or_else(|| vec![text.clone()], |list| split(&text, list));
        let mut items: Vec<String> = Vec::new();
        for item in self.texts(parts).into_iter().flat_map(listed).filter(|item| !item.trim().is_empty()) {
            // Where each path has a root and commas have no escape, what has no root is the rest of a name.
            let lacks_root = |root| self.names(&item).first().is_some_and(|first| folded(first) != folded(root));
            let goes_on =
                self.notation.needs_root && item.starts_with(' ') && self.root.as_deref().is_some_and(lacks_root);
            match (items.last_mut(), &self.list) {
                (Some(last), Some(list)) if goes_on => *last += &format!("{list}{item}"),
                _ => items.push(item),
            }
        }
        items
    }

    /// The names of an item, with the root if it has one.
    pub fn names(&self, item: &str) -> Vec<String> {
        let names = separators::names(item, self.path.trim()).into_iter();
        names.map(|name| if self.notation.has_tokens { without_token(&name).into() } else { name }).collect()
    }

    /// The names that are the shop's own. There are none if the item only says that there is no category.
    pub fn below_root<'a>(&self, names: &'a [String]) -> &'a [String] {
        let mut roots = self.notation.roots.iter().copied().chain(self.root.as_deref());
        match names {
            [first, rest @ ..] if roots.any(|root| folded(root) == folded(first)) => rest,
            [only] if self.notation.means_none(only) => &[],
            _ => names,
        }
    }

    /// The path with these names, unless one holds a separator that cannot be escaped.
    pub fn join(&self, names: &[&str]) -> Option<String> {
        let separators = || self.list.iter().map(String::as_str).chain([self.path.trim()]);
        let escaped = |name: &&str| {
            separators().try_fold(name.to_string(), |name, separator| {
                match self.notation.escapes.iter().find(|(escaped, _)| *escaped == separator) {
                    _ if !name.contains(separator) => Some(name),
                    Some((_, escape)) => Some(name.replace(separator, escape)),
                    None if self.has_backslashes => Some(name.replace(separator, &format!("\\{separator}"))),
                    // With no platform to read it, it is enough that we do.
                    None => (separator == ">" && self.notation.path.is_none()).then_some(name),
                }
            })
        };
        Some(names.iter().map(escaped).collect::<Option<Vec<_>>>()?.join(&self.path))
    }

    /// Whether the column was found to be spelled in another way than `Men > Shoes`.
    pub fn is_worth_telling(&self) -> bool {
        self.notation.path.is_none() && (self.path != SEPARATOR || self.list.is_some())
    }
}

impl Notation {
    /// Whether a whole cell, or an item, only says that there is no category.
    pub(super) fn means_none(&self, text: &str) -> bool {
        let is_own_word = self.uncategorized.split_whitespace().any(|word| word == key(text));
        text.is_empty() || is_placeholder(text) || is_own_word || self.roots.contains(&text)
    }
}

impl fmt::Display for Spelling {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Categories are read with \"{}\" between levels", self.path.trim())?;
        self.list.iter().try_for_each(|list| write!(out, ", and \"{list}\" between those of one product"))
    }
}

fn without_token(name: &str) -> &str {
    let is_token = |token: &str| token.len() == TOKEN_LENGTH && token.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let parts = name.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    parts.filter(|(_, token)| is_token(token)).map_or(name, |(name, _)| name)
}
