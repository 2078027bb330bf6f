//! What a platform's export means by its columns, rows and cells.

use super::bad;
use super::dialects::DIALECTS;
use crate::table::Row;
use crate::text::{is_among, key};
use crate::{Result, Taxonomy};

/// One platform's way of writing a catalogue. Columns and words are given without case or punctuation, with spaces
/// between them, the likeliest first.
pub struct Dialect {
    /// The platform's.
    pub name: &'static str,
    /// The columns that only it has: a header has one of each group. The values of [`Rows::kind`] tell it as well.
    pub signs: &'static [&'static str],
    /// What a person finds a product by.
    pub id: &'static str,
    /// The column of titles.
    pub title: &'static str,
    /// The column of descriptions.
    pub description: &'static str,
    /// The columns of photos. The first that is not blank counts.
    pub photos: &'static str,
    /// The column of categories. It may be repeated, with a number after its name.
    pub category: &'static str,
    /// Columns with a usual name, which mean something else here.
    pub misleading: &'static str,
    /// What a photo that is not a URL is relative to, even if it starts with a slash.
    pub photo_base: Option<&'static str>,
    /// What stands in a cell for no photo.
    pub no_photo: &'static str,
    /// Whether titles have HTML entities.
    pub has_entities: bool,
    /// Which rows are products.
    pub rows: Rows,
    /// How its own column of categories is written.
    pub notation: Notation,
}

/// Which rows belong to one product. With no columns, each row is one.
pub struct Rows {
    /// The column that a product's rows share.
    pub shared: &'static str,
    /// Whether each of those rows has to have the product's category.
    pub repeat_category: bool,
    /// The column that says what a row is.
    pub kind: &'static str,
    /// The kinds of products.
    pub products: &'static str,
    /// The kinds that are a part of a product.
    pub parts: &'static str,
    /// Of those, the kinds that follow their product and hold its photos.
    pub photos: &'static str,
}

/// How a column names categories.
pub struct Notation {
    /// What stands between the names of a path. `None` if the column has to tell, and whether it has lists too.
    pub path: Option<&'static str>,
    /// What stands between the categories of one cell.
    pub list: Option<&'static str>,
    /// How those two are written inside a name. A name that holds one with no escape cannot be written.
    pub escapes: &'static [(&'static str, &'static str)],
    /// What may stand for a category. A fill takes the one that the column uses most, or else the first.
    pub forms: &'static [Form],
    /// Its words for having no category, besides the English ones.
    pub uncategorized: &'static str,
    /// The names of a root that lies above the shop's categories.
    pub roots: &'static [&'static str],
    /// Whether every path starts with a root, which the shop may have renamed.
    pub needs_root: bool,
    /// Whether a name may be followed by a token in brackets, which tells namesakes apart.
    pub has_tokens: bool,
    /// The only kind of tree whose categories the platform accepts.
    pub tree: Option<Tree>,
}

/// What stands for a category.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// The names from the top level down.
    Path,
    /// Its own name alone.
    Name,
    /// Its own name in lower case, with hyphens.
    Slug,
    /// Its id.
    Id,
}

/// A kind of tree.
pub struct Tree {
    /// Whether a taxonomy is one.
    pub matches: fn(&Taxonomy) -> bool,
    /// What a column takes, to follow "takes only".
    pub what: &'static str,
    /// How to get one.
    pub advice: &'static str,
}

impl Dialect {
    /// A file of no known platform.
    pub const NONE: Self = Self {
        name: "none",
        signs: &[],
        id: "handle urlhandle id sku",
        title: "",
        description: "",
        photos: "",
        category: "",
        misleading: "",
        photo_base: None,
        no_photo: "",
        has_entities: false,
        rows: Rows::APART,
        notation: Notation::UNKNOWN,
    };

    /// That of a header, with the first few rows below it.
    pub(super) fn of(header: &Row, below: &[Row]) -> &'static Self {
        let keys: Vec<_> = header.cells.iter().map(key).collect();
        let has_signs = |dialect: &&Self| dialect.has_signs(&keys);
        let has_kinds = |dialect: &&Self| {
            let Rows { kind, products, parts, .. } = dialect.rows;
            let kinds =
                column(&keys, kind).into_iter().flat_map(|at| below.iter().filter_map(move |row| kind_of(row, at)));
            let (known, others): (Vec<_>, Vec<_>) = kinds.partition(|it| is_among(products, it) || is_among(parts, it));
            known.len() > others.len()
        };
        DIALECTS.iter().find(has_signs).or_else(|| DIALECTS.iter().find(has_kinds)).unwrap_or(&Self::NONE)
    }

    pub(super) fn named(name: &str) -> Result<&'static Self> {
        let all = || DIALECTS.iter().chain([&Self::NONE]);
        all().find(|dialect| key(dialect.name) == key(name)).ok_or_else(|| {
            let names: Vec<_> = all().map(|dialect| dialect.name.to_lowercase().replace(' ', "-")).collect();
            bad(format!("there is no dialect \"{name}\"; choose one of {}", names.join(", ")))
                .with_code(crate::ErrorCode::BadOption)
        })
    }

    /// Whether a header's [`key`]s have the columns that only this dialect has.
    pub(super) fn has_signs(&self, keys: &[String]) -> bool {
        !self.signs.is_empty() && self.signs.iter().all(|group| column(keys, group).is_some())
    }

    /// Its own columns of categories, among a header's [`key`]s.
    pub(super) fn category_columns(&self, keys: &[String]) -> Vec<usize> {
        let is_named = |name: &str, at: usize| keys[at].trim_end_matches(|c: char| c.is_ascii_digit()) == name;
        let named = |name| Vec::from_iter((0..keys.len()).filter(|&at| is_named(name, at)));
        self.category.split_whitespace().map(named).find(|columns| !columns.is_empty()).unwrap_or_default()
    }
}

impl Rows {
    /// Each row is a product.
    pub const APART: Self = Self { shared: "", repeat_category: false, kind: "", products: "", parts: "", photos: "" };
}

impl Notation {
    /// That of a column which is no platform's own.
    pub const UNKNOWN: Self = Self { path: None, forms: &[Form::Path, Form::Id], ..Self::ARROWS };
    /// One path, as `Men > Shoes`.
    pub const ARROWS: Self = Self {
        path: Some(" > "),
        list: None,
        escapes: &[],
        forms: &[Form::Path],
        uncategorized: "",
        roots: &[],
        needs_root: false,
        has_tokens: false,
        tree: None,
    };
}

/// The column with the first of these names, among a header's [`key`]s.
pub fn column(keys: &[String], names: &str) -> Option<usize> {
    names.split_whitespace().find_map(|name| keys.iter().position(|key| key == name))
}

/// What a row says it is, without the traits that may follow, as in `simple, virtual`.
pub fn kind_of(row: &Row, column: usize) -> Option<String> {
    row.text(column)?.split(',').next().map(key).filter(|kind| !kind.is_empty())
}
