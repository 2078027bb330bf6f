use std::io::Write;
use std::path::{Path, PathBuf};

use aislewise::internal::files::{Catalogue, Columns, Format, Placement};
use aislewise::{Result, Taxonomy};
use calamine::Reader;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

pub const SHOP: &str = "Gift cards
Men > Shoes
Men > Shirts
Women > Shoes
Women > Dresses
Books > Books
Home > Kitchen
Home > Kitchen > Mugs
Home > Kitchen > Kettles
Home > Sofas
Uncategorized
";

pub fn parse(text: &str) -> Taxonomy {
    Taxonomy::parse(text.as_bytes(), "tree").unwrap()
}

/// A folder of files that may not be republished. Tests that use it are marked `ignore`, and `npm test` runs them when
/// it lies beside the repository.
pub fn shared(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(name)
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// The file and the summary, with every product confidently in the tree's last category.
pub fn answered_as(catalogue: &Catalogue, tree: &str, format: Format) -> Result<(Vec<u8>, String)> {
    let (taxonomy, mut output) = (parse(tree), Vec::new());
    let placements = &mut std::iter::repeat(Ok(Placement::chosen(taxonomy.categories().len() - 1)));
    let summary = catalogue.write_answers(&taxonomy, placements, format, &mut output)?;
    Ok((output, summary.to_string()))
}

pub fn open(bytes: impl AsRef<[u8]>) -> Result<Catalogue> {
    Catalogue::parse(bytes.as_ref(), "rows", &Columns::default())
}

/// The file, the rows to review, and the summary.
pub fn filled(
    bytes: &[u8],
    tree: &str,
    column: &str,
    all: &[Placement],
) -> Result<(Vec<u8>, Vec<Vec<String>>, String)> {
    let (mut output, mut review, placements) = (Vec::new(), Vec::new(), &mut all.iter().cloned().cycle().map(Ok));
    let summary =
        open(bytes)?.write_filled(&parse(tree), placements, column, Format::Same, [&mut output, &mut review])?;
    Ok((output, cells(&review, 0), summary.to_string()))
}

/// Each product's paths in a tree, or else in the one that the catalogue spells out: `A > B + C; D`.
pub fn read(catalogue: &Catalogue, tree: Option<&str>) -> std::result::Result<String, String> {
    let taxonomy = tree.map_or_else(|| catalogue.taxonomy(), |tree| Ok(parse(tree))).map_err(|it| it.to_string())?;
    let (labelling, mut all) = (catalogue.labelling(&taxonomy).unwrap(), Vec::new());
    for product in catalogue.products().unwrap() {
        let categories = labelling.categories(&product.unwrap()).map_err(|label| labelling.explain(&label))?;
        all.push(Vec::from_iter(categories.into_iter().map(|category| taxonomy.path_text(category))).join(" + "));
    }
    Ok(all.join("; "))
}

/// A workbook whose cells are numbers and formulas where they look like them.
pub fn xlsx<const N: usize>(sheets: &[&[[&str; N]]]) -> Vec<u8> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for rows in sheets {
        let sheet = workbook.add_worksheet();
        sheet.set_formula_result_default("");
        for (cells, row) in rows.iter().zip(0..) {
            for (&text, column) in cells.iter().zip(0..) {
                let written = match text.parse::<f64>() {
                    Ok(number) if number.to_string() == text => sheet.write_number(row, column, number),
                    _ if text.starts_with('=') => sheet.write_formula(row, column, text),
                    _ => sheet.write_string(row, column, text),
                };
                written.unwrap();
            }
        }
    }
    workbook.save_to_buffer().unwrap()
}

pub fn cells(xlsx: &[u8], sheet: usize) -> Vec<Vec<String>> {
    let range = calamine::Xlsx::new(std::io::Cursor::new(xlsx)).unwrap().worksheet_range_at(sheet).unwrap().unwrap();
    range.rows().map(|row| row.iter().map(ToString::to_string).collect()).collect()
}

pub fn seeded() -> ProptestConfig {
    ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// Ragged trees with repeated names and some selectable parents.
pub fn trees() -> impl Strategy<Value = Taxonomy> {
    let node = |children: BoxedStrategy<Vec<Value>>| {
        ("[A-Cé&,\"/]{1,2}", any::<bool>(), children).prop_map(
            |(name, selectable, children)| json!({ "name": name, "selectable": selectable, "children": children }),
        )
    };
    let branch = node(Just(vec![]).boxed())
        .prop_recursive(5, 40, 4, move |child| node(prop::collection::vec(child, 1..4).boxed()));
    prop::collection::vec(branch, 1..5).prop_map(|mut categories| {
        number(&mut categories, &mut 0);
        parse(&json!({ "categories": categories }).to_string())
    })
}

fn number(categories: &mut [Value], next: &mut usize) {
    for category in categories {
        *next += 1;
        category["id"] = json!(*next);
        number(category["children"].as_array_mut().unwrap(), next);
    }
}
