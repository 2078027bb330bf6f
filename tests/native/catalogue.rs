use aislewise::{Catalogue, ErrorCode, Result};
use proptest::prelude::*;

use crate::support::{SHOP, Scratch, parse, seeded};

const CLEAN: &str = "sku,title,category\n0017,\"Mug, red\",Home > Kitchen > Mugs\n18,55\" sofa,Home > Sofas\n";

fn titles_and_labels(content: impl AsRef<[u8]>) -> Result<Vec<(String, Option<usize>)>> {
    let scratch = Scratch::new();
    let catalogue = Catalogue::read(&scratch.write("rows.csv", content))?;
    let rows = catalogue.listings()?.into_iter().zip(catalogue.labels(&parse(SHOP))?);
    Ok(rows.filter_map(|(listing, label)| Some((listing.title?, label))).collect())
}

#[test]
fn a_catalogue_reads_the_same_however_it_was_saved() {
    let expected = titles_and_labels(CLEAN).unwrap();
    assert_eq!(expected, [("Mug, red".into(), Some(11)), ("55\" sofa".into(), Some(13))]);
    let separated = |separator| CLEAN.replace(',', separator).replace(&format!("Mug{separator}"), "Mug,");
    let variants = [
        separated(";"),
        separated("\t"),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        format!("Spring stock\n\nexported by, the shop\n{CLEAN}\n,,\n"),
        CLEAN.replace("title,category", " TITLE ,Category").replace("Home > Sofas", "home>sofas"),
    ];
    for variant in variants {
        assert_eq!(titles_and_labels(&variant).unwrap(), expected, "{variant}");
    }
}

#[test]
fn errors_name_the_file_the_row_and_the_cause() {
    let cases: [(&[u8], &str); 6] = [
        (b"name,price\nMug,3\n", "rows.csv: no header row has a \"title\""),
        (b"title\nMug\nSofa, red\n", "rows.csv, row 3: it has 2 cells"),
        (b"title\r\nMug\r\n\r\n\"Sofa\r\nKettle\r\n", "rows.csv, row 4: a quote opens here"),
        (b"title,Title\na,b\n", "rows.csv, row 1: two columns"),
        (b"title\nCaf\xe9\n", "rows.csv: line 2 is not UTF-8"),
        (
            b"title,category\nBoots,Men > Shose\n",
            "rows.csv, row 2: category \"Men > Shose\" is not in the taxonomy\n  did you mean \"Men > Shoes\"?",
        ),
    ];
    for (content, expected) in cases {
        let error = titles_and_labels(content).unwrap_err();
        assert!(error.code() == ErrorCode::BadCatalogue && error.to_string().contains(expected), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_cell_comes_back_unchanged(
        rows in prop::collection::vec(prop::array::uniform2("[a0é=,;\t\"\n ]{0,6}"), 0..6),
        separator in prop::sample::select(&b",;\t"[..]),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
        writer.write_record(["sku", "title"]).unwrap();
        rows.iter().for_each(|row| writer.write_record(row).unwrap());
        let scratch = Scratch::new();
        let catalogue = Catalogue::read(&scratch.write("rows.csv", writer.into_inner().unwrap())).unwrap();
        let written = catalogue.with_answers(&vec![Err(ErrorCode::EmptyListing.because("empty")); rows.len()]);
        let records = csv::ReaderBuilder::new().delimiter(separator).from_reader(&written[..]).into_records();
        let read: Vec<_> = records.map(|record| [0, 1].map(|column| record.as_ref().unwrap()[column].to_owned())).collect();
        prop_assert_eq!(read, rows);
    }
}
