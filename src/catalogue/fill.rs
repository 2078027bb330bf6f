//! A file to import again: one column's empty cells filled in, and nothing else touched.

use std::collections::HashMap;
use std::io::Write;

use super::columns::{keys, named, no_column};
use super::dialect::column;
use super::summary::{Placed, Tally};
use super::{Catalogue, CategoryColumn, Format, Labelling, Placement, Product, Summary, bad, our_columns};
use crate::table::{Cell, Edits, Fresh, Row};
use crate::taxonomy::{SEPARATOR, is_placeholder};
use crate::text::folded;
use crate::{ErrorCode, Result, Taxonomy};

const REVIEW_COLUMNS: [&str; 5] = ["row", "id", "title", "photo", "category"];
const UNWRITABLE: &str = "it is not filled in, because a separator or a namesake would make the shop misread it";

impl Catalogue {
    /// The column to fill. Fails if there is none of this name, or if its platform would reject this taxonomy.
    pub fn check_fill(&self, taxonomy: &Taxonomy, name: &str) -> Result<usize> {
        let column = match named(name, &self.header)[..] {
            [column] => column,
            [] => return Err(no_column(name, &self.header).in_file(&self.name)),
            _ => {
                return Err(bad(format!("several columns are named \"{name}\"; rename the others")).in_file(&self.name));
            }
        };
        let cause = match &self.category_with(column).notation.tree {
            _ if self.title == Some(column) || self.photos.contains(&column) => {
                format!("\"{name}\" holds the titles or the photos; fill a column of categories")
            }
            Some(tree) if !(tree.matches)(taxonomy) => {
                format!("\"{name}\" takes only {}, and this is another taxonomy; {}", tree.what, tree.advice)
            }
            _ => return Ok(column),
        };
        Err(ErrorCode::BadOption.because(cause).in_file(&self.name))
    }

    /// Writes the file with whole, confident paths in a column's empty cells, and an XLSX file of products to review:
    /// those that stay empty, and those whose own category is disputed or is not in the taxonomy.
    pub fn write_filled(
        &self,
        taxonomy: &Taxonomy,
        placements: &mut dyn Iterator<Item = Result<Placement>>,
        name: &str,
        format: Format,
        [output, review]: [&mut dyn Write; 2],
    ) -> Result<Summary> {
        let target = self.check_fill(taxonomy, name)?;
        let (category, id) = (self.category_with(target), column(&keys(&self.header), self.dialect.id));
        let (mut labelling, mut products) = (self.labelling_of(&category, taxonomy)?, self.products_with(&category)?);
        // What a column is filled from is its tree.
        labelling.is_foreign = false;
        let filler = Filler { taxonomy, labelling: &labelling, columns: &category.columns, target };
        let mut tally = Tally::new(taxonomy, &labelling, &mut products, placements);
        let mut review = Fresh::xlsx(review)?;
        review.push(REVIEW_COLUMNS.into_iter().chain(our_columns::NAMES).map(|name| Cell::Text(name.into())))?;

        let (mut filled, mut left, mut unwritable, mut to_repeat) = (0, 0, 0, HashMap::new());
        let mut editor = |row: &Row| {
            let shared = self.grouping.product_of(row).filter(|_| self.dialect.rows.repeat_category);
            let Some(placed) = tally.place(row)? else {
                let edits =
                    shared.and_then(|product| to_repeat.get(&product)).filter(|_| category.parts(row).is_empty());
                return Ok(edits.filter(|_| !row.formulas.contains(&target)).cloned().unwrap_or_default());
            };
            let (edits, is_open) = (filler.edits(row, &placed), filler.is_open(row, &placed));
            let Placed { product, placement, doubt, .. } = placed;
            let doubt = doubt.or_else(|| edits.is_none().then(|| UNWRITABLE.into()));
            unwritable += usize::from(edits.is_none());
            let edits = edits.unwrap_or_default();
            filled += usize::from(!edits.is_empty());
            if doubt.is_some() || (is_open && edits.is_empty()) {
                left += 1;
                let theirs = to_review(product, id.and_then(|id| row.text(id)));
                review.push(theirs.chain(placement.cells(taxonomy, doubt.as_deref())))?;
            }
            to_repeat.extend(shared.filter(|_| !edits.is_empty()).map(|product| (product, edits.clone())));
            Ok(edits)
        };
        self.write(&mut editor, Some(target), false, format, output)?;
        review.finish()?;
        (tally.summary.filled, tally.summary.unwritable) = (Some((filled, left)), unwritable);
        Ok(tally.summary)
    }

    /// The catalogue's columns of categories if this is one of them, or else this one alone.
    pub(super) fn category_with(&self, column: usize) -> CategoryColumn {
        if self.category.columns.contains(&column) {
            return self.category.clone();
        }
        CategoryColumn::new(vec![column], &keys(&self.header), self.dialect, &self.given)
    }
}

/// In the order of [`REVIEW_COLUMNS`].
fn to_review(product: Product, id: Option<&str>) -> impl Iterator<Item = Cell> + use<> {
    let texts = [id.map(String::from), product.title, product.photo, product.category].map(Option::unwrap_or_default);
    [Cell::Number(product.row as f64)].into_iter().chain(texts.map(|text| Cell::Text(format!("{text:.2000}"))))
}

/// Says what goes into a product's cells.
struct Filler<'a> {
    taxonomy: &'a Taxonomy,
    labelling: &'a Labelling<'a>,
    columns: &'a [usize],
    /// The one that the user named.
    target: usize,
}

impl Filler<'_> {
    fn has_levels(&self) -> bool {
        self.columns.len() > 1 && self.labelling.has_levels()
    }

    /// Whether a product still needs a category in the target column.
    fn is_open(&self, row: &Row, placed: &Placed) -> bool {
        if self.has_levels() { is_blank(row, self.target) } else { self.labelling.is_blank(&placed.product) }
    }

    /// A product's new cells, if it needs any and its placement is sure. `None` if they cannot be spelled.
    fn edits(&self, row: &Row, placed: &Placed) -> Option<Edits> {
        let is_free = self.is_open(row, placed) && !self.columns.iter().any(|column| row.formulas.contains(column));
        match placed.placement.sure().filter(|_| is_free) {
            Some(category) if self.has_levels() => Some(self.levels(row, category)),
            Some(category) => Some(vec![(self.target, self.labelling.cell(category)?)]),
            None => Some(Edits::new()),
        }
    }

    /// A name for each blank level, unless a filled one disagrees. The last column takes the rest of a longer path.
    fn levels(&self, row: &Row, category: usize) -> Edits {
        let names = self.taxonomy.path_names(category);
        let (upper, rest) = names.split_at((self.columns.len() - 1).min(names.len()));
        let names =
            upper.iter().map(ToString::to_string).chain([rest.join(SEPARATOR)]).chain(std::iter::repeat(String::new()));
        let mut edits = Edits::new();
        for (&column, name) in self.columns.iter().zip(names) {
            if is_blank(row, column) {
                edits.extend((!name.is_empty()).then_some((column, Cell::Text(name))));
            } else if row.text(column).map(folded) != Some(folded(&name)) {
                return Edits::new();
            }
        }
        edits.sort_by_key(|(column, _)| *column);
        edits
    }
}

fn is_blank(row: &Row, column: usize) -> bool {
    row.text(column).is_none_or(is_placeholder)
}
