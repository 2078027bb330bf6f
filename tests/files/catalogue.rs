use std::io::{Cursor, Read, Write};

use aislewise::internal::files::{Catalogue, Columns, Format, Placement, labelled_csv};
use aislewise::{ErrorCode, Result};
use proptest::prelude::*;

use crate::support::{SHOP, answered_as, cells, filled, gzip, open, parse, seeded, shared, utf16, xlsx};

const CLEAN: &str =
    "sku,title,category\n0017,\"Café mug, red\",Home > Kitchen > Mugs\n18,55\" sofa 25 €,Home > Sofas\n";
const SHOPIFY: &str = "Handle,Title,Product Category,Image Src\r\nmug,Mug,,a.jpg\r\nmug,,,b.jpg\r\nhat,,,\r\n\
                       cup,\"Cup\",Uncategorized,\r\nhat,Hat,,\r\npot,Pot,Toys,\r\nmug,,,c.jpg";
const SHOPIFYS_TREE: &str = "gid://shopify/a : Toys\ngid://shopify/b : Home\ngid://shopify/b-1 : Home > Mugs, cups\n";
const FEED: &str = "<rss xmlns:g='g'><channel><title>Shop</title><item><g:id>0017</g:id><title>Caf&#233; mug, red</title>\
    <g:shipping><g:title>Post</g:title></g:shipping><g:product_type>x</g:product_type>\
    <g:google_product_category>Home &gt; Kitchen &gt; Mugs</g:google_product_category></item>\n\
    <item><title><![CDATA[55\" sofa 25 €]]></title><g:id>18</g:id>\
    <g:google_product_category>Home > Sofas</g:google_product_category></item></channel></rss>";

fn titles_and_labels(catalogue: &Catalogue, tree: &str) -> Vec<(String, Vec<String>)> {
    let taxonomy = parse(tree);
    let labelling = catalogue.labelling(&taxonomy).unwrap();
    let products = catalogue.products().unwrap().map(Result::unwrap).map(|product| {
        let categories = labelling.categories(&product).unwrap();
        (product.title.unwrap_or_default(), categories.into_iter().map(|at| taxonomy.path_text(at)).collect())
    });
    products.collect()
}

/// With every product confidently in the tree's last category.
fn answered(bytes: impl AsRef<[u8]>, tree: &str) -> Vec<u8> {
    answered_as(&open(bytes).unwrap(), tree, Format::Same).unwrap().0
}

fn windows_1252(text: &str) -> Vec<u8> {
    encoding_rs::WINDOWS_1252.encode(text).0.into()
}

#[test]
fn a_catalogue_reads_the_same_however_it_was_saved() {
    let expected = [("Café mug, red", "Home > Kitchen > Mugs"), ("55\" sofa 25 €", "Home > Sofas")];
    let separated = |separator| CLEAN.replace(',', separator).replace(&format!("mug{separator}"), "mug,");
    let texts = [
        CLEAN.into(),
        separated(";"),
        format!("sep=|\n{}", separated("|")),
        CLEAN.replace('\n', "\r"),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        format!("Title,Spring stock,\n\nexported by, the shop\n{CLEAN}\n,,\n"),
        CLEAN.replace("title,category", " PRODUCT_NAME ,Category").replace("Home > Sofas", "home>sofas"),
        FEED.into(),
        "{\"name\": \"Café mug, red\", \"category\": [\"Home\", \"Kitchen\", \"Mugs\"]}\n\n\
         {\"category\": \"Home > Sofas\", \"name\": \"55\\\" sofa 25 €\"}"
            .into(),
    ];
    let rows = [["Stock", ""], ["", ""], ["Name", "Category"], expected[0].into(), expected[1].into()];
    let others = [windows_1252(&separated(";")), utf16(&separated("\t")), xlsx(&[&[["Notes", ""]], &rows]), gzip(FEED)];
    for bytes in texts.map(String::into_bytes).into_iter().chain(others) {
        let expected = expected.map(|(title, path)| (title.to_owned(), vec![path.to_owned()]));
        assert_eq!(titles_and_labels(&open(&bytes).unwrap(), SHOP), expected, "{}", String::from_utf8_lossy(&bytes));
    }
    assert_eq!(titles_and_labels(&open("title\nMug\nSofa, red\n").unwrap(), SHOP)[1].0, "Sofa, red");
    assert_eq!(titles_and_labels(&open(format!("title\n{}", "a".repeat(9999))).unwrap(), SHOP)[0].0.len(), 1000);
}

#[test]
fn errors_name_the_file_the_row_and_the_cause() {
    let mut bomb = zip::ZipWriter::new(Cursor::new(Vec::new()));
    bomb.start_file("xl/workbook.xml", zip::write::SimpleFileOptions::default().compression_level(Some(1))).unwrap();
    (0..257).for_each(|_| bomb.write_all(&vec![0; 1 << 20]).unwrap());
    let cases: [(&[u8], &str); 11] = [
        (b"sku,price\n1,3\n", "rows: no header has a title or a photo column among \"sku\", \"price\""),
        (b"sku,title\n1,Mug\n2,Sofa, red\n", "rows, row 3: it has 3 cells"),
        (b"title\r\nMug\r\n\r\n\"Sofa\r\nKettle\r\n", "rows, row 4: a quote opens here"),
        (b"title\n\"Sofa\nTV 55\" wide\n", "rows, row 2: a quote opens here"),
        (b"Name,Product Name\na,b\n", "any of \"Name\", \"Product Name\"; choose with --title-column"),
        (b"\xef\xbb\xbftitle\nCaf\xe9\n", "rows, row 2: it is not text"),
        (b"{\"title\": \"Mug\"}\n{\"title\"\n", "rows, row 2: each line must be one JSON object"),
        (&FEED.as_bytes()[..FEED.len() - 6], "the feed is cut off"),
        (b"PK\x03\x04 and so on", "cannot be read as an Excel file"),
        (&[b"title\n", &vec![b'a'; 17 << 20][..]].concat(), "rows, row 2: it is longer than the limit of 16 MiB"),
        (&bomb.finish().unwrap().into_inner(), "unpacked, it is larger than the limit"),
    ];
    for (content, expected) in cases {
        let error = open(content).map(drop).unwrap_err();
        assert!(error.code() == ErrorCode::BadCatalogue && error.to_string().contains(expected), "{error}");
    }
    let error = open("title\nMug\n\"Sofa").map(drop).unwrap_err();
    assert_eq!((error.place().file.as_deref(), error.place().row), (Some("rows"), Some(3)));
    let columns = Columns { title: Some("product name".into()), ..Columns::default() };
    let described = Catalogue::parse(b"Name,Product Name\na,b\n", "rows", &columns).unwrap().describe();
    assert_eq!(described, "rows has 1 product: titles from \"Product Name\", no photos, no categories; dialect: none");
}

#[test]
fn woocommerces_cells_are_read_and_filled_as_it_means_them() {
    let tree = "Beauty > Soap, Oil & Salt\nAudio > A/V leads\nMisc\n";
    let export = "Type,Name,Categories\nvariable,Salt &amp; oil,\"Beauty, Beauty > Soap\\, Oil &amp; Salt\"\n\
                  variation,Salt - 1 kg,\nsimple,Lead,\"Misc, Audio > A/V leads\"\nsimple,Soap,\n";
    let read = titles_and_labels(&open(export).unwrap(), tree);
    assert_eq!(read[0], ("Salt & oil".into(), vec!["Beauty > Soap, Oil & Salt".into()]));
    assert_eq!((read.len(), &read[1].1), (3, &vec!["Audio > A/V leads".to_owned(), "Misc".into()]));
    let (output, ..) = filled(export.as_bytes(), tree, "Categories", &[Placement::chosen(1)]).unwrap();
    assert_eq!(output, export.replace("Soap,\n", "Soap,\"Beauty > Soap\\, Oil & Salt\"\n").as_bytes());
}

#[test]
fn fill_writes_only_whole_confident_paths_into_the_empty_cell_of_a_products_first_row() {
    let (sure, partly) = (Placement::chosen(2), Placement { confident: Some(1), ..Placement::chosen(2) });
    let placements = [sure.clone(), sure.clone(), partly, sure];
    let export = SHOPIFY.replace("Pot", "Café pot €");
    let expected =
        export.replace("Mug,,", "Mug,\"Home > Mugs, cups\",").replace("Uncategorized", "\"Home > Mugs, cups\"");
    for encode in [windows_1252, utf16, |text: &str| text.into()] {
        let (output, review, summary) =
            filled(&encode(&export), SHOPIFYS_TREE, "product category", &placements).unwrap();
        assert_eq!(output, encode(&expected));
        assert_eq!(Vec::from_iter(review.iter().map(|row| row[..2].join(" "))), ["row id", "6 hat", "7 pot"]);
        assert!(summary.starts_with("4 products: 2 filled in, 2 to review"), "{summary}");
        assert!(summary.ends_with("row 7: \"Café pot €\" is in \"Toys\", but seems to be \"Home > Mugs, cups\""));
    }
}

#[test]
fn fill_refuses_a_tree_that_the_platform_would() {
    let cases = [
        (SHOPIFY, "Product Category", "product-taxonomy/releases/latest/download/categories.en.txt.gz"),
        (FEED, "google_product_category", "google.com/basepages"),
        (SHOPIFY, "Aisle", "there is no column \"Aisle\""),
        (SHOPIFY, "Title", "holds the titles"),
    ];
    for (export, column, expected) in cases {
        let error = open(export).unwrap().check_fill(&parse("1 - Toys\n2 - Hats"), column).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn a_feed_gives_ids_and_categories() {
    let feed = FEED.replace("Home > Sofas", "");
    let (output, ..) =
        filled(feed.as_bytes(), "536 - Home", "google_product_category", &[Placement::chosen(0)]).unwrap();
    assert_eq!(output, b"id,google_product_category\n0017,Home > Kitchen > Mugs\n18,Home\n");
    assert!(answered(feed, "Home").starts_with(b"id,product_type,suggested_category,"));
}

#[test]
fn our_columns_are_added_once_and_never_run_as_formulas() {
    let ours = "suggested_category;suggested_id;confidence;runner_up_1;runner_up_2;confident_category;needs_review;suggestion_note";
    let once = answered(windows_1252("SKU;Name\r\n1E5;\"Café €\"\r\n\r\n"), "=A");
    let expected = format!("\u{feff}SKU;Name;{ours}\r\n1E5;\"Café €\";'=A;'=A;1;;;'=A;no;\r\n\r\n");
    assert_eq!(String::from_utf8(once).unwrap(), expected);
    assert_eq!(answered("SKU;Name\n", "A"), format!("\u{feff}SKU;Name;{ours}\n").as_bytes());
    let line = String::from_utf8(answered("{\"title\": \"Mug\", \"ean\":90.750}\n", "A")).unwrap();
    assert!(line.starts_with("{\"title\": \"Mug\", \"ean\":90.750,\"suggested_category\":\"A\","), "{line}");
    for input in [CLEAN, SHOPIFY, &line] {
        assert_eq!(answered(answered(input, "A"), "B"), answered(input, "B"));
    }
}

#[test]
fn a_workbook_keeps_its_cells_formulas_and_other_sheets() {
    let rows = [["Stock", "", ""], ["SKU", "Name", "Category"], ["0017", "Mug", ""], ["4.5", "Hat", "=\"\""]];
    let input = xlsx(&[&rows, &[["Notes", "", ""]]]);
    let output = answered(answered(&input, "A"), "=B & <C");
    let (before, after) = (cells(&input, 0), cells(&output, 0));
    assert!(before.iter().zip(&after).all(|(before, after)| *before == after[..3] && after.len() == 11), "{after:?}");
    assert_eq!(after[2][3..6], ["=B & <C", "=B & <C", "1"]);
    assert_eq!(cells(&output, 1), [["Notes"]]);

    let (output, ..) = filled(&input, "A", "Category", &[Placement::chosen(0)]).unwrap();
    let (mut sheet, mut archive) = (String::new(), zip::ZipArchive::new(Cursor::new(&output)).unwrap());
    archive.by_name("xl/worksheets/sheet1.xml").unwrap().read_to_string(&mut sheet).unwrap();
    assert!(cells(&output, 0)[2] == ["0017", "Mug", "A"] && sheet.contains("<f>\"\"</f>"), "{sheet}");
}

#[test]
fn names_with_punctuation_survive_a_catalogue() {
    let tree = r#"[{"name": "A/V, Hi-Fi & more", "children": ["TVs > 55\""]}, {"name": "Misc"}, "Misc.", "=Offers"]"#;
    let paths = ["A/V, Hi-Fi & more > TVs > 55\"", "Misc", "Misc.", "=Offers"];
    let file = labelled_csv(paths.map(|path| ["-5% mug", "", path].map(String::from))).unwrap();
    assert!(String::from_utf8_lossy(&file).ends_with("'-5% mug,,'=Offers\n"));
    let expected = paths.map(|path| ("-5% mug".to_owned(), vec![path.to_owned()]));
    assert_eq!(titles_and_labels(&open(file).unwrap(), tree), expected);
}

#[test]
#[ignore = "needs ../shared"]
fn real_exports_have_their_products_counted() {
    let counts = [("shopify-pond.csv", 34), ("woocommerce-perfume.csv", 220), ("google-feed-bigcommerce.xml", 957)];
    for (name, count) in counts {
        assert_eq!(
            open(std::fs::read(shared("exports").join(name)).unwrap()).unwrap().product_count(),
            count,
            "{name}"
        );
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
        let input = writer.into_inner().unwrap();
        let written = answered(&input, "A");
        let records = csv::ReaderBuilder::new().delimiter(separator).from_reader(&written[..]).into_records();
        let read: Vec<_> = records.map(|record| [0, 1].map(|column| record.as_ref().unwrap()[column].to_owned())).collect();
        prop_assert_eq!(read, rows);
        prop_assert_eq!(filled(&input, "A", "sku", &[Placement::default()]).unwrap().0, input);
    }

    #[test]
    fn a_damaged_file_is_refused_or_comes_back_with_the_same_products(
        sample in prop::sample::select(&[CLEAN, SHOPIFY, FEED, "{\"title\": \"Mug\", \"a\": [1]}\n{\"b\": 2}\n"][..]),
        damage in prop::collection::vec((any::<usize>(), prop::sample::select(&b",;\t\"\r\n<>&{}\\\xe9 "[..])), 1..4),
    ) {
        let mut bytes = sample.as_bytes().to_vec();
        damage.into_iter().for_each(|(at, byte)| bytes[at % sample.len()] = byte);
        match open(&bytes) {
            Ok(catalogue) if sample != FEED => {
                prop_assert_eq!(open(answered(&bytes, "A")).unwrap().product_count(), catalogue.product_count());
            }
            Ok(_) => prop_assert!(!answered(&bytes, "A").is_empty()),
            Err(error) => prop_assert_eq!(error.code(), ErrorCode::BadCatalogue),
        }
    }
}
