//! Finding the category that an item of a cell stands for.

use std::collections::HashMap;

use super::dialect::Form;
use super::spelling::Spelling;
use crate::taxonomy::{Labels, SEPARATOR, Taxonomy};
use crate::text::folded;

/// The most items that one name's commas may have been split into.
const MAX_JOINED: usize = 8;
/// What a name may hold, and a path be spelled with.
const PATH_MARKS: [char; 7] = ['>', '/', '|', '›', '»', ':', '\\'];

/// A category, and what stood for it.
pub type Found = (usize, Form);

pub struct Index<'a> {
    pub taxonomy: &'a Taxonomy,
    pub labels: Labels<'a>,
    /// What else stands for categories: names, slugs, the last parts of ids, and paths with marks in their names.
    aliases: HashMap<(Form, String), Vec<usize>>,
}

impl<'a> Index<'a> {
    pub fn new(taxonomy: &'a Taxonomy, forms: &[Form]) -> Self {
        let mut aliases = HashMap::<_, Vec<_>>::new();
        for (at, category) in taxonomy.categories().iter().enumerate() {
            let has_marks = taxonomy.path_names(at).iter().any(|name| name.contains(PATH_MARKS) || name.contains(';'));
            let short_id = category.id.strip_prefix("gid://").and_then(|id| id.rsplit('/').next());
            let own = [
                (Form::Id, short_id.map(String::from)),
                (Form::Path, has_marks.then(|| loose(&html_escape::decode_html_entities(&taxonomy.path_text(at))))),
                (Form::Name, forms.contains(&Form::Name).then(|| folded(&category.name))),
                (Form::Slug, forms.contains(&Form::Slug).then(|| slug(&category.name))),
            ];
            for alias in own.into_iter().filter_map(|(form, alias)| Some((form, alias?))) {
                aliases.entry(alias).or_default().push(at);
            }
        }
        Self { taxonomy, labels: Labels::new(taxonomy), aliases }
    }

    /// The categories of a product's parts, split as the spelling says. Fails with a label that is not known.
    pub fn split(&self, spelling: &Spelling, parts: &[String]) -> Result<Vec<Found>, String> {
        let items = spelling.items(parts);
        items.iter().filter_map(|item| self.find(spelling, item, &items)).collect()
    }

    /// The same, except that a comma that was not escaped is a part of a name if there is such a category.
    pub fn joined(&self, spelling: &Spelling, parts: &[String]) -> Vec<Result<Found, String>> {
        if let Ok(all) = self.split(spelling, parts) {
            return all.into_iter().map(Ok).collect();
        }
        let (items, mut all) = (spelling.items(parts), Vec::new());
        let mut rest = &items[..];
        while let [first, ..] = rest {
            let known = |count: usize| {
                let found = self.find(spelling, &rest[..count].join(spelling.list.as_ref()?), &items)?;
                found.is_ok().then_some((count, Some(found)))
            };
            let longest = (2..=rest.len().min(MAX_JOINED)).rev().find_map(known);
            let (count, found) = longest.unwrap_or_else(|| (1, self.find(spelling, first, &items)));
            all.extend(found);
            rest = &rest[count..];
        }
        all
    }

    /// Says why a label is not known.
    pub fn explain(&self, label: &str) -> String {
        match self.aliases.get(&(Form::Name, folded(label))) {
            Some(_) => format!("several categories are named \"{label}\"; give its path or its id"),
            None => self.labels.explain(label),
        }
    }

    /// `None` if the item stands for no category. The `others` of its cell may say which of two namesakes it is.
    fn find(&self, spelling: &Spelling, item: &str, others: &[String]) -> Option<Result<Found, String>> {
        let (item, all) = (item.trim(), spelling.names(item));
        let own = Some(spelling.below_root(&all)).filter(|own| !own.is_empty())?;
        let categories = self.taxonomy.categories();
        let by_label = |label: &str| {
            let found = self.labels.get(label)?;
            let is_path = label.contains('>') || folded(label) == folded(&self.taxonomy.path_text(found));
            Some((found, if is_path { Form::Path } else { Form::Id }))
        };
        let by_alias = |form: Form, alias: String| {
            let is_listed = |at: usize| others.iter().any(|other| folded(other) == folded(&categories[at].name));
            match &self.aliases.get(&(form, alias))?[..] {
                [only] => Some((*only, form)),
                several => {
                    let mut below_others = several.iter().filter(|&&at| categories[at].parent.is_some_and(is_listed));
                    below_others.next().filter(|_| below_others.next().is_none()).map(|&at| (at, form))
                }
            }
        };
        let by_path = |names: &[String]| {
            let path = names.join(SEPARATOR);
            by_label(&path)
                .or_else(|| by_alias(Form::Path, loose(&path)).filter(|_| names.len() > 1 || path.contains('&')))
        };
        let by_own_name = || match own {
            [name] => by_alias(Form::Name, folded(name)).or_else(|| by_alias(Form::Slug, name.to_lowercase())),
            _ => None,
        };
        let found = by_path(&all).or_else(|| by_path(own)).or_else(|| by_label(item));
        Some(found.or_else(|| by_alias(Form::Id, item.into())).or_else(by_own_name).ok_or_else(|| own.join(SEPARATOR)))
    }
}

/// A path in a form in which it does not matter whether a mark parts levels or stands in a name.
fn loose(path: &str) -> String {
    Vec::from_iter(path.split(PATH_MARKS).map(folded)).join(SEPARATOR)
}

pub fn slug(name: &str) -> String {
    let name = name.to_lowercase();
    Vec::from_iter(name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())).join("-")
}
