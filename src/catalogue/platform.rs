//! What Shopify's and WooCommerce's exports mean by their rows and cells.

use std::collections::HashMap;

use super::columns::named;
use crate::digest::{Digest, digest};
use crate::table::Row;

pub enum Platform {
    Plain,
    /// A product has a row for each variant and image, all with its handle.
    Shopify {
        handle: usize,
        /// For each handle's digest, the product's first row with a title, or else its first row; and which it is.
        first_rows: HashMap<Digest, (usize, bool)>,
    },
    /// Cells hold lists and HTML entities, and a variation takes its category from its product.
    WooCommerce {
        kind: Option<usize>,
    },
}

impl Platform {
    pub fn of(header: &Row) -> Self {
        let any = |names: &[&str]| names.iter().find_map(|name| named(name, header).first().copied());
        let shopifys = ["Product Category", "Image Src", "Product image URL", "Option1 Name", "Variant SKU", "Vendor"];
        match any(&["Handle", "URL handle"]) {
            Some(handle) if any(&shopifys).is_some() => Self::Shopify { handle, first_rows: HashMap::new() },
            _ if any(&["Name"]).and(any(&["Categories", "Images", "Attribute 1 name"])).is_some() => {
                Self::WooCommerce { kind: any(&["Type"]) }
            }
            _ => Self::Plain,
        }
    }

    /// Has to see every row before [`Self::leads`] is asked. Sorting may have parted a product's rows.
    pub fn note(&mut self, row: &Row, has_title: bool) {
        if let Self::Shopify { handle, first_rows } = self
            && let Some(handle) = row.text(*handle)
        {
            let first = first_rows.entry(digest(handle.as_bytes())).or_insert((row.number, has_title));
            if has_title && !first.1 {
                *first = (row.number, true);
            }
        }
    }

    /// Whether a row stands for a product, and is not blank, a variant or an image.
    pub fn leads(&self, row: &Row) -> bool {
        row.width() > 0
            && match self {
                Self::Plain => true,
                Self::Shopify { handle, first_rows } => {
                    let first = row.text(*handle).and_then(|handle| first_rows.get(&digest(handle.as_bytes())));
                    first.is_none_or(|first| first.0 == row.number)
                }
                Self::WooCommerce { kind } => {
                    !kind.and_then(|kind| row.text(kind)).is_some_and(|kind| kind.to_lowercase().contains("variation"))
                }
            }
    }

    pub fn text(&self, cell: &str) -> String {
        match self {
            Self::WooCommerce { .. } => html_escape::decode_html_entities(cell).into(),
            _ => cell.into(),
        }
    }

    /// The photos or categories in a cell.
    pub fn list(&self, cell: &str) -> Vec<String> {
        let Self::WooCommerce { .. } = self else { return vec![cell.into()] };
        // No cell holds a NUL.
        let items = cell.replace("\\,", "\0");
        items
            .split(',')
            .map(|item| self.text(&item.trim().replace('\0', ",")))
            .filter(|item| !item.is_empty())
            .collect()
    }

    /// A path as the platform's importer wants it.
    pub fn spelled(&self, path: String) -> String {
        if matches!(self, Self::WooCommerce { .. }) { path.replace(',', "\\,") } else { path }
    }
}
