//! A column of categories, matched with a taxonomy: what its cells mean, and what to write in them.

use super::dialect::Form;
use super::index::{Found, Index, slug};
use super::spelling::Spelling;
use super::{Catalogue, CategoryColumn, Product, cells};
use crate::table::Cell;
use crate::taxonomy::{SEPARATOR, Taxonomy, is_placeholder};
use crate::text::folded;

/// Fewer than one in so many of a column's values may be in another tree by chance.
const CHANCE_MATCHES: usize = 10;

/// Finds the categories that a catalogue's products have.
pub struct Labelling<'a> {
    index: Index<'a>,
    spelling: Spelling,
    /// The one that the column uses most.
    form: Form,
    has_json_lists: bool,
    /// Whether the column holds another tree's categories, so that one that is not in this tree is no mistake.
    pub(super) is_foreign: bool,
}

impl Catalogue {
    /// Reads the column of categories in the spelling that fits a taxonomy best.
    pub fn labelling<'a>(&self, taxonomy: &'a Taxonomy) -> crate::Result<Labelling<'a>> {
        self.labelling_of(&self.category, taxonomy)
    }

    pub(super) fn labelling_of<'a>(
        &self,
        column: &CategoryColumn,
        taxonomy: &'a Taxonomy,
    ) -> crate::Result<Labelling<'a>> {
        let (sample, index) = (self.sample(column)?, Index::new(taxonomy, column.notation.forms));
        let (mut spellings, mut best) = (sample.spellings(), (0, 0));
        for (at, spelling) in spellings.iter().enumerate() {
            let known = sample.values.iter().filter(|parts| index.split(spelling, parts).is_ok()).count();
            if known > best.0 {
                best = (known, at);
            }
            if known == sample.values.len() {
                break;
            }
        }
        let (known, at) = best;
        let is_chance = |matches: usize| matches * CHANCE_MATCHES < sample.values.len();
        let spelling =
            is_chance(known).then(|| sample.tell().ok()).flatten().unwrap_or_else(|| spellings.swap_remove(at));

        let found = sample.values.iter().flat_map(|parts| index.joined(&spelling, parts)).flatten();
        // A top-level category's name is its path too.
        let found: Vec<_> = found.filter(|&(at, form)| form == Form::Id || taxonomy.lineage(at).count() > 1).collect();
        let uses = |form: &&Form| found.iter().filter(|(_, used)| used == *form).count();
        let form = *column.notation.forms.iter().rev().max_by_key(uses).expect("a notation has a form");
        let is_foreign = match &column.notation.tree {
            Some(tree) => !(tree.matches)(taxonomy),
            None => is_chance(known.max(found.len())),
        };
        Ok(Labelling { index, spelling, form, has_json_lists: sample.has_json_lists, is_foreign })
    }
}

impl Labelling<'_> {
    /// A product's categories, the deepest first, without those that lie above another. Fails with a label that is
    /// not known.
    pub fn categories(&self, product: &Product) -> Result<Vec<usize>, String> {
        let found = self.found(product);
        Ok(self.deepest(found.map(|it| it.map(|(category, _)| category)).collect::<Result<_, _>>()?))
    }

    /// As [`Self::categories`], but a list may also have labels that are not known, as long as one is.
    pub(super) fn known_categories(&self, product: &Product) -> Vec<usize> {
        let found = self.found(product).flatten();
        self.deepest(found.map(|(category, _)| category).collect())
    }

    fn found(&self, product: &Product) -> impl Iterator<Item = Result<Found, String>> {
        self.index.joined(&self.spelling, &product.parts).into_iter()
    }

    fn deepest(&self, mut all: Vec<usize>) -> Vec<usize> {
        let taxonomy = self.index.taxonomy;
        let above: Vec<_> = all.iter().flat_map(|&category| taxonomy.lineage(category).skip(1)).collect();
        all.retain(|category| !above.contains(category) && !is_placeholder(&taxonomy.categories()[*category].name));
        all.sort_by_key(|&category| std::cmp::Reverse(taxonomy.lineage(category).count()));
        all.dedup();
        all
    }

    /// Says that a label is not known, and offers the nearest path.
    pub fn explain(&self, label: &str) -> String {
        self.index.explain(label)
    }

    /// A path of a product that the taxonomy has under several ids.
    pub fn ambiguous_path(&self, product: &Product) -> Option<String> {
        let found = self.found(product).flatten();
        let mut paths = found.filter(|&(_, form)| form == Form::Path).map(|(at, _)| self.index.taxonomy.path_text(at));
        paths.find(|path| self.index.labels.is_ambiguous(path))
    }

    /// A sentence on the separators, if they had to be told and are not the usual ones.
    pub fn describe(&self) -> Option<String> {
        self.spelling.is_worth_telling().then(|| self.spelling.to_string())
    }

    /// Whether a product's cells list nothing but a root or a placeholder.
    pub(super) fn is_blank(&self, product: &Product) -> bool {
        let items = self.spelling.items(&product.parts);
        items.iter().all(|item| self.spelling.below_root(&self.spelling.names(item)).is_empty())
    }

    pub(super) fn has_levels(&self) -> bool {
        self.spelling.parts_are_levels
    }

    /// The cell for a category, unless whatever we might write would be read as another.
    pub(super) fn cell(&self, category: usize) -> Option<Cell> {
        let (taxonomy, spelling) = (self.index.taxonomy, &self.spelling);
        let (id, names) = (&taxonomy.categories()[category].id, taxonomy.path_names(category));
        let own_name = &names[names.len() - 1..];
        let root = spelling.root.as_deref().filter(|&root| folded(root) != folded(names[0]));
        let text = |form: Form| match form {
            Form::Id => Some(id.clone()),
            Form::Path => spelling.join(&Vec::from_iter(root.into_iter().chain(names.iter().copied()))),
            Form::Name => spelling.join(own_name),
            Form::Slug => Some(slug(own_name[0])),
        };
        let reads_back = |text: &String| {
            let parts = Vec::from_iter(cells::category_parts(text));
            let read = self.index.split(spelling, &parts).unwrap_or_default();
            matches!(read[..], [(read, _)] if taxonomy.path_names(read) == names || read == category)
        };
        let forms =
            [self.form].into_iter().chain(spelling.notation.forms.iter().copied().filter(|&it| it == Form::Path));
        let text = forms.filter_map(text).find(reads_back)?;
        Some(match self.has_json_lists {
            true if text.contains(SEPARATOR) && spelling.path == SEPARATOR && spelling.parts_are_levels => {
                Cell::List(names.into_iter().map(String::from).collect())
            }
            true => Cell::List(vec![text]),
            false => Cell::Text(text),
        })
    }
}
