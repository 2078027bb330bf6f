//! Which row is the header, and which columns hold the title, the photo and the category.

use std::cmp::Reverse;

use serde::Deserialize;

use super::bad;
use crate::Result;
use crate::table::{HEADER_ROWS, Row};
use crate::text::{is_among, key};

/// The names of columns that are not to be found by their usual ones.
#[derive(Clone, Debug, Default, Deserialize)]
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
        "categoryname producttype",
        "categoryid",
    ],
];
const ROLES: [&str; 3] = ["title", "photo", "category"];

impl Columns {
    /// How well rows read as a catalogue, to choose among separators or sheets.
    pub(super) fn fit(&self, rows: &[Row]) -> impl Ord + use<> {
        self.header(rows).map(|header| {
            let too_wide = rows.iter().filter(|row| row.number > header.number && row.width() > header.cells.len());
            (self.known(header), Reverse(header.number), header.width(), Reverse(too_wide.count()))
        })
    }

    /// The row with the most known columns; of equals, the fullest and then the first.
    pub(super) fn header<'a>(&self, rows: &'a [Row]) -> Option<&'a Row> {
        if let Some(implied) = rows.first().filter(|row| row.number == 0) {
            return Some(implied);
        }
        let filled = |row: &Row| (0..row.cells.len()).filter_map(|column| row.text(column)).count();
        let known = rows.iter().take(HEADER_ROWS).filter(|row| self.known(row) > 0);
        known.min_by_key(|row| Reverse((self.known(row), filled(row))))
    }

    /// The title's, the photo's and the category's column.
    pub(super) fn find(&self, header: &Row) -> Result<[Option<usize>; 3]> {
        let find = |role: usize| match (&self.candidates(role, header)[..], self.given(role)) {
            ([], Some(name)) => Err(no_column(name, header)),
            ([], None) => Ok(None),
            ([only], _) => Ok(Some(*only)),
            (several, _) => {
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

    fn known(&self, row: &Row) -> usize {
        (0..ROLES.len()).filter(|&role| !self.candidates(role, row).is_empty()).count()
    }

    fn candidates(&self, role: usize, row: &Row) -> Vec<usize> {
        if let Some(name) = self.given(role) {
            return named(name, row);
        }
        let keys: Vec<_> = row.cells.iter().map(key).collect();
        let ranks =
            USUAL[role].iter().map(|names| Vec::from_iter((0..keys.len()).filter(|&at| is_among(names, &keys[at]))));
        ranks.into_iter().find(|columns| !columns.is_empty()).unwrap_or_default()
    }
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

fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names = names.into_iter().map(str::trim).filter(|name| !name.is_empty()).take(60);
    names.map(|name| format!("\"{name:.60}\"")).collect::<Vec<_>>().join(", ")
}
