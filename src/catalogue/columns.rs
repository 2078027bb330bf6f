//! Which row is the header, and which columns hold the title, the photo and the category.

use std::cmp::Reverse;

use serde::Deserialize;

use super::bad;
use super::dialect::{Dialect, column};
use crate::Result;
use crate::table::{HEADER_ROWS, Row};
use crate::text::{is_among, key, listed};

/// Which columns hold what, and how, where the file itself does not settle it.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct Columns {
    /// The column of titles [default: found by its name]
    #[cfg_attr(feature = "cli", arg(long = "title-column", value_name = "NAME"))]
    pub title: Option<String>,
    /// The column of photos' paths or URLs [default: found by its name]
    #[cfg_attr(feature = "cli", arg(long = "photo-column", value_name = "NAME"))]
    pub photo: Option<String>,
    /// The column of categories' paths or ids [default: found by its name]
    #[cfg_attr(feature = "cli", arg(long = "category-column", value_name = "NAME"))]
    pub category: Option<String>,
    /// The platform that wrote the file, such as woocommerce, or none [default: told by its columns]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub dialect: Option<String>,
    /// What stands between the levels of a category's path [default: the dialect's, or told by the column]
    #[cfg_attr(feature = "cli", arg(long, value_name = "TEXT", allow_hyphen_values = true))]
    pub path_separator: Option<String>,
    /// What stands between the categories of one product, or none [default: the dialect's, or told by the column]
    #[cfg_attr(feature = "cli", arg(long, value_name = "TEXT"))]
    pub list_separator: Option<String>,
}

/// For the title, the photo and the category: the usual names as [`key`]s, in ranks. Two of one rank are ambiguous.
const USUAL: [&[&str]; 3] = [
    &[
        "title",
        "producttitle productname itemtitle itemname listingtitle posttitle name titel titre titulo título titolo \
         produktname artikelname bezeichnung nom nombre nome",
        "product item",
    ],
    &[
        "photo",
        "image images imagesrc imagelink imageurl imageurls imagepath imagefile productimage productimageurl mainimage \
         mainimageurl photos photourl photopath picture pictureurl picurl img bild foto imagen",
        "image1 photo1 imageurl1 thumbnail",
    ],
    &[
        "category",
        "productcategory categories categorypath kategorie catégorie categorie categoría categoria",
        "googleproductcategory googleshoppinggoogleproductcategory",
        "breadcrumb breadcrumbs categorybreadcrumb categorytree productcategorytree productcategories kategorien \
         catégories categorías categorias",
        "categoryname producttype",
        "categoryid",
    ],
];
const ROLES: [&str; 3] = ["title", "photo", "category"];

impl Columns {
    /// Fails if an option cannot be meant as it is.
    pub(super) fn check(&self) -> Result<()> {
        let [path, list] = [&self.path_separator, &self.list_separator].map(|it| it.as_deref());
        if path.is_some_and(|path| path.trim().is_empty() || Some(path) == list) || list == Some("") {
            let cause = "--path-separator and --list-separator may be neither blank nor the same";
            return Err(crate::ErrorCode::BadOption.because(cause));
        }
        self.dialect.as_deref().map(Dialect::named).transpose().map(drop)
    }

    /// How well rows read as a catalogue, to choose among separators or sheets.
    pub(super) fn fit(&self, rows: &[Row]) -> impl Ord + use<> {
        self.header(rows).map(|(header, dialect)| {
            let too_wide = rows.iter().filter(|row| row.number > header.number && row.width() > header.cells.len());
            (self.known(header, dialect), Reverse(header.number), header.width(), Reverse(too_wide.count()))
        })
    }

    /// The row with the most known columns; of equals, a platform's, then the fullest, and then the first.
    pub(super) fn header<'a>(&self, rows: &'a [Row]) -> Option<(&'a Row, &'static Dialect)> {
        let given = self.dialect.as_deref().and_then(|name| Dialect::named(name).ok());
        let with_dialect = |at: usize| (&rows[at], given.unwrap_or_else(|| Dialect::of(&rows[at], &rows[at + 1..])));
        if rows.first().is_some_and(|implied| implied.number == 0) {
            return Some(with_dialect(0));
        }
        let filled = |row: &Row| (0..row.cells.len()).filter_map(|column| row.text(column)).count();
        let known = (0..rows.len().min(HEADER_ROWS)).map(with_dialect).filter(|(row, it)| self.known(row, it) > 0);
        known.min_by_key(|(row, dialect)| {
            Reverse((dialect.has_signs(&keys(row)), self.known(row, dialect), filled(row)))
        })
    }

    /// The columns of the title, of photos, and of the category. Only a dialect has more than one for each.
    pub(super) fn find(&self, header: &Row, dialect: &Dialect) -> Result<[Vec<usize>; 3]> {
        let find = |role: usize| match (self.own(role, header, dialect), &self.candidates(role, header, dialect)[..]) {
            (own, _) if !own.is_empty() => Ok(own),
            (_, []) => self.given(role).map_or(Ok(Vec::new()), |name| Err(no_column(name, header))),
            (_, [only]) => Ok(vec![*only]),
            (_, several) => {
                let (names, role) = (listed(several.iter().map(|&column| &header.cells[column])), ROLES[role]);
                Err(bad(format!(
                    "the {role} could be any of {names}; choose with --{role}-column, or rename the others"
                )))
            }
        };
        Ok([find(0)?, find(1)?, find(2)?])
    }

    fn given(&self, role: usize) -> Option<&str> {
        [&self.title, &self.photo, &self.category][role].as_deref()
    }

    fn known(&self, row: &Row, dialect: &Dialect) -> usize {
        let is_known = |&role: &usize| {
            !(self.own(role, row, dialect).is_empty() && self.candidates(role, row, dialect).is_empty())
        };
        (0..ROLES.len()).filter(is_known).count()
    }

    /// A dialect's own columns, unless the user has named another, or has given one our own name.
    fn own(&self, role: usize, row: &Row, dialect: &Dialect) -> Vec<usize> {
        let keys = keys(row);
        match role {
            _ if self.given(role).is_some() => Vec::new(),
            _ if column(&keys, USUAL[role][0]).is_some() => Vec::new(),
            0 => Vec::from_iter(column(&keys, dialect.title)),
            1 => dialect.photos.split_whitespace().filter_map(|name| column(&keys, name)).collect(),
            _ => dialect.category_columns(&keys),
        }
    }

    fn candidates(&self, role: usize, row: &Row, dialect: &Dialect) -> Vec<usize> {
        if let Some(name) = self.given(role) {
            return named(name, row);
        }
        let keys = keys(row);
        let is_usual = |names, at: usize| is_among(names, &keys[at]) && !is_among(dialect.misleading, &keys[at]);
        let ranks = USUAL[role].iter().map(|names| Vec::from_iter((0..keys.len()).filter(|&at| is_usual(names, at))));
        ranks.into_iter().find(|columns| !columns.is_empty()).unwrap_or_default()
    }
}

pub fn keys(header: &Row) -> Vec<String> {
    header.cells.iter().map(key).collect()
}

/// The columns with exactly this name, or else with this name in any letter case and punctuation.
pub fn named(name: &str, header: &Row) -> Vec<usize> {
    let (all, wanted) = (0..header.cells.len(), key(name));
    let exact: Vec<_> = all.clone().filter(|&column| header.text(column) == Some(name.trim())).collect();
    let alike = all.filter(|&column| !wanted.is_empty() && key(&header.cells[column]) == wanted);
    if exact.is_empty() { alike.collect() } else { exact }
}

pub fn no_column(name: &str, header: &Row) -> crate::Error {
    bad(format!("there is no column \"{name}\"; it has {}", listed(&header.cells)))
}

pub fn no_inputs(likeliest_header: Option<&Row>) -> crate::Error {
    let has = likeliest_header.map(|row| format!(" among {}", listed(&row.cells))).unwrap_or_default();
    bad(format!("no header has a title or a photo column{has}; name one with --title-column or --photo-column"))
}
