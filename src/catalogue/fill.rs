//! A file to import again: one column's empty cells filled in, and nothing else touched.

use std::io::Write;

use super::columns::{named, no_column};
use super::summary::Tally;
use super::{Catalogue, Format, Placement, Platform, Summary, bad, our_columns};
use crate::table::{Cell, Edits, Fresh, Row};
use crate::taxonomy::is_placeholder;
use crate::text::key;
use crate::{ErrorCode, Result, Taxonomy};

const GOOGLES_TREE: &str = "https://www.google.com/basepages/producttype/taxonomy-with-ids.en-US.txt";
const SHOPIFYS_TREE: &str = "https://github.com/Shopify/product-taxonomy/releases/latest/download/categories.en.txt.gz";

impl Catalogue {
    /// The column to fill. Fails if there is none of this name, or if its platform would reject this taxonomy's paths.
    pub fn check_fill(&self, taxonomy: &Taxonomy, name: &str) -> Result<usize> {
        let column = match named(name, &self.header)[..] {
            [column] => column,
            [] => return Err(no_column(name, &self.header).in_file(&self.name)),
            _ => {
                return Err(bad(format!("several columns are named \"{name}\"; rename the others")).in_file(&self.name));
            }
        };
        let is_shopifys = || taxonomy.categories().iter().any(|category| category.id.starts_with("gid://shopify/"));
        let wrong_tree = |owner, url| {
            format!("\"{name}\" takes only {owner}'s categories, and this is another taxonomy; get theirs from {url}")
        };
        let cause = if [self.title, self.photo].contains(&Some(column)) {
            format!("\"{name}\" holds the titles or the photos; fill a column of categories")
        } else if key(name).contains("googleproductcategory") && !is_googles(taxonomy) {
            wrong_tree("Google", GOOGLES_TREE)
        } else if key(name) == "productcategory" && matches!(self.platform, Platform::Shopify { .. }) && !is_shopifys()
        {
            wrong_tree("Shopify", SHOPIFYS_TREE)
        } else {
            return Ok(column);
        };
        Err(ErrorCode::BadOption.because(cause).in_file(&self.name))
    }

    /// Writes the file with whole, confident paths in a column's empty cells, and an XLSX file of products to review:
    /// those that stay empty, and those whose own category is disputed.
    pub fn write_filled(
        &self,
        taxonomy: &Taxonomy,
        placements: &mut dyn Iterator<Item = Result<Placement>>,
        column: &str,
        format: Format,
        [output, review]: [&mut dyn Write; 2],
    ) -> Result<Summary> {
        let column = self.check_fill(taxonomy, column)?;
        let id = ["Handle", "URL handle", "ID", "SKU"].iter().find_map(|name| named(name, &self.header).pop());
        let mut review = Fresh::xlsx(review)?;
        let header = ["row", "id", "title", "photo", "category"].into_iter().chain(our_columns::NAMES);
        review.push(header.map(|name| Cell::Text(name.into())))?;

        let (mut tally, mut filled, mut left) = (Tally::new(taxonomy, placements), 0, 0);
        let mut editor = |row: &Row| {
            let Some(product) = self.product(row, Some(column)) else { return Ok(Edits::new()) };
            let (placement, disputed) = tally.place(&product)?;
            let edit = self.filling(row, column, &placement, taxonomy);
            filled += usize::from(edit.is_some());
            if disputed || (edit.is_none() && product.category.is_none()) {
                left += 1;
                let id = id.and_then(|id| row.text(id)).map(String::from);
                let theirs = [id, product.title, product.photo, product.category].map(Option::unwrap_or_default);
                let theirs = theirs.map(|text| Cell::Text(format!("{text:.2000}")));
                let cells = [Cell::Number(row.number as f64)].into_iter().chain(theirs);
                review.push(cells.chain(placement.cells(taxonomy, disputed)))?;
            }
            Ok(Edits::from_iter(edit))
        };
        self.write(&mut editor, Some(column), false, format, output)?;
        review.finish()?;
        tally.summary.filled = Some((filled, left));
        Ok(tally.summary)
    }

    /// What goes in a product's cell, if that is empty and the placement is sure. A column of ids gets an id.
    pub(super) fn filling(
        &self,
        row: &Row,
        column: usize,
        placement: &Placement,
        tree: &Taxonomy,
    ) -> Option<(usize, Cell)> {
        let is_empty = row.text(column).is_none_or(is_placeholder) && !row.formulas.contains(&column);
        let category = placement.sure().filter(|_| is_empty)?;
        let text = if key(&self.header.cells[column]).ends_with("categoryid") {
            tree.categories()[category].id.clone()
        } else {
            self.platform.spelled(tree.path_text(category))
        };
        Some((column, Cell::Text(text)))
    }
}

/// By the name in its file, or by its top-level ids, which are the same in every language and version.
pub(super) fn is_googles(taxonomy: &Taxonomy) -> bool {
    const TOP_IDS: [u32; 21] =
        [1, 8, 111, 141, 166, 222, 412, 436, 469, 536, 537, 632, 772, 783, 888, 922, 988, 1239, 2092, 5181, 5605];
    let top = taxonomy.categories().iter().filter(|category| category.parent.is_none());
    let ids: Option<Vec<_>> = top.map(|top| top.id.parse().ok().filter(|id| TOP_IDS.contains(id))).collect();
    // Any shop's tree may start at 1.
    taxonomy.name.as_deref() == Some(Taxonomy::GOOGLE) || ids.is_some_and(|ids| ids.iter().any(|&id| id > 100))
}
