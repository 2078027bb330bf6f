//! Catalogues of no known dialect: their separators, columns of levels, JSON lists and unknown categories.

use aislewise::internal::files::{Catalogue, Columns, Format, Placement};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{answered_as, filled, open, parse, read, seeded};

const TREE: &str = "Home > Cups\nHome > Pots, Pans\nSound > Hi/Fi\nSale\n";
const CUPS: usize = 1;

fn with_categories(cells: &[&str]) -> String {
    let rows = cells.iter().map(|cell| format!("A,\"{}\"\n", cell.replace('"', "\"\"")).replace(",\"\"\n", ",\n"));
    "title,category\n".to_owned() + &rows.collect::<String>()
}

#[test]
fn separators_are_told_from_the_column_as_a_whole() {
    let cases: [(&[&str], &str); 12] = [
        (&["Home/Cups", "Home/Pots", "Sale"], "Home > Cups; Home > Pots; Sale"),
        (&["Home | Cups", "Home | Pots"], "Home > Cups; Home > Pots"),
        (&["Home >> Cups", "Sale"], "Home > Cups; Sale"),
        (&[r#"["Home >> Cups"]"#, r#"["Home >> Pots"]"#], "Home > Cups; Home > Pots"),
        (&[r#"["Home > Cups", "Sale"]"#], "Home > Cups + Sale"),
        (&["Hi/Fi > Leads", "TV/Radio", "Hi/Fi"], "Hi/Fi > Leads; TV/Radio; Hi/Fi"),
        (&["Hi/Fi", "Cups", "Pots"], "Hi/Fi; Cups; Pots"),
        (&["Home, Home > Cups", "Home > Pots"], "Home > Cups; Home > Pots"),
        (&["Home > Cups|Sound > Leads"], "Home > Cups + Sound > Leads"),
        (&["Home/Cups,Sale", "Sale,Home/Pots"], "Home > Cups + Sale; Home > Pots + Sale"),
        (&["Food, Drink > Tea, Coffee", "Home > Pots, Pans"], "Food, Drink > Tea, Coffee; Home > Pots, Pans"),
        (&["Home &amp; Garden &gt; Pots &amp; Pans"], "Home & Garden > Pots & Pans"),
    ];
    for (cells, expected) in cases {
        assert_eq!(read(&open(with_categories(cells)).unwrap(), None).as_deref(), Ok(expected), "{cells:?}");
    }
}

#[test]
fn an_ambiguous_column_names_the_flag_that_settles_it() {
    let path = |text: &str| Columns { path_separator: Some(text.into()), ..Columns::default() };
    let list = |text: &str| Columns { list_separator: Some(text.into()), ..Columns::default() };
    let cases = [
        (
            ["Hi/Fi", "TV/Radio"],
            "--path-separator",
            [(path("/"), "Hi > Fi; TV > Radio"), (path(">"), "Hi/Fi; TV/Radio")],
        ),
        (
            ["Cups, Sale", "Pots, New"],
            "--list-separator",
            [(list(","), "Cups + Sale; Pots + New"), (list("none"), "Cups, Sale; Pots, New")],
        ),
    ];
    for (cells, flag, choices) in cases {
        let file = with_categories(&cells);
        assert!(read(&open(&file).unwrap(), None).unwrap_err().contains(flag), "{file}");
        for (columns, expected) in choices {
            assert_eq!(read(&Catalogue::parse(file.as_bytes(), "rows", &columns).unwrap(), None).unwrap(), expected);
        }
    }
}

#[test]
fn a_taxonomy_settles_the_spelling_and_a_fill_follows_it() {
    let cases = [
        ("Sound/Hi/Fi", "Sound > Hi/Fi", "Home/Cups"),
        ("Sound / Hi/Fi", "Sound > Hi/Fi", "Home / Cups"),
        ("Home > Pots, Pans", "Home > Pots, Pans", "Home > Cups"),
        ("Sale;Sound>>Hi/Fi", "Sound > Hi/Fi + Sale", "Home>>Cups"),
        (r#"["Sound","Hi/Fi"]"#, "Sound > Hi/Fi", r#""[""Home"",""Cups""]""#),
    ];
    for (cell, meaning, written) in cases {
        let file = with_categories(&[cell, ""]);
        assert_eq!(read(&open(&file).unwrap(), Some(TREE)).unwrap(), format!("{meaning}; "));
        let (output, ..) = filled(file.as_bytes(), TREE, "category", &[Placement::chosen(CUPS)]).unwrap();
        assert_eq!(String::from_utf8(output).unwrap(), format!("{}{written}\n", file.trim_end()));
    }
    let (output, ..) =
        filled(b"title,category\nA,7\nB,\n", "7 - Home > Cups", "category", &[Placement::chosen(CUPS)]).unwrap();
    assert_eq!(output, b"title,category\nA,7\nB,7\n");
}

#[test]
fn columns_of_levels_are_joined_and_filled() {
    let cases = [
        ("name,Category,Subcategory\nA,Home,Cups", "Home > Cups"),
        ("name,sub_category,main_category\nA,Cups,Home", "Home > Cups"),
        ("name,Level 1,Level 2,Level 3\nA,Home,Cups,", "Home > Cups"),
        ("name,Category,Subcategory,Product type\nA,Home,Cups,Mugs", "Home > Cups > Mugs"),
        ("name,Department,Category\nA,Sale,\nB,Sale,Home > Cups", "; Home > Cups"),
        ("name,Category,Subcategory,product_type\nA,Home,Cups,Sale > New", "Home > Cups"),
        ("name,Category,Class,Type\nA,Cups,taxed,physical", "Cups"),
    ];
    for (file, expected) in cases {
        assert_eq!(read(&open(file).unwrap(), None).unwrap(), expected, "{file}");
    }
    let file = b"name,Category,Subcategory\nA,,\nB,home,\nC,Sale,\n";
    let (output, review, _) = filled(file, TREE, "Subcategory", &[Placement::chosen(CUPS)]).unwrap();
    assert_eq!(
        (&output[..], review.len()),
        (&b"name,Category,Subcategory\nA,Home,Cups\nB,home,Cups\nC,Sale,\n"[..], 2)
    );
}

#[test]
fn ids_alone_make_no_tree() {
    for file in ["title,category\nA,101\nB,102", "title,category\nA,aa-1-2", "title,category_id\nA,cups"] {
        assert!(read(&open(file).unwrap(), None).unwrap_err().contains("pass the --taxonomy"), "{file}");
    }
    assert_eq!(read(&open("title,category_id,breadcrumb\nA,101,Home > Cups").unwrap(), None).unwrap(), "Home > Cups");
}

#[test]
fn a_category_that_is_not_in_the_taxonomy_is_to_be_reviewed_unless_the_whole_column_is_another_trees() {
    let answered =
        |file: &str, tree| String::from_utf8(answered_as(&open(file).unwrap(), tree, Format::Same).unwrap().0).unwrap();
    let note = ",yes,\"the row's own category \"\"OFFERS\"\" is not in the taxonomy\"\n";
    assert!(answered("title,category\nA,Sale\nB,OFFERS\n", TREE).ends_with(note));
    assert!(answered("title,category\nA,NEW\nB,OFFERS\n", TREE).ends_with(",no,\n"));
    let feed =
        "<rss><item><id>1</id><title>A</title><google_product_category>OFFERS</google_product_category></item></rss>";
    let supplement = answered(feed, "536 - Home");
    assert!(supplement.contains("\n1,,Home,") && supplement.ends_with(note), "{supplement}");
    let file = b"title,category\nA,OFFERS\n";
    let (output, review, _) = filled(file, TREE, "category", &[Placement::chosen(CUPS)]).unwrap();
    assert!(output == file && review[1][12].contains("\"OFFERS\" is not in the taxonomy"));
}

#[test]
fn a_json_list_comes_back_as_it_was_with_more_keys() {
    let list = "[\n  {\n    \"title\": \"A ]\",\n    \"price\": 1.50,\n    \"category\" : null\n  } ,\n  {\"title\":\"B\",\"category\":\"Sale\"}\n]";
    let wrapped =
        |key| format!(r#"{{"name": "Shop", "tags": [{{"id": 1}}], "data": {{"{key}": {list}}}, "more": [1]}}"#);
    for file in [list.into(), wrapped("products"), wrapped("stock")] {
        let catalogue = open(&file).unwrap();
        assert_eq!((catalogue.product_count(), catalogue.extension()), (2, "json"), "{file}");
        let (output, ..) = filled(file.as_bytes(), TREE, "category", &[Placement::chosen(CUPS)]).unwrap();
        assert_eq!(String::from_utf8(output).unwrap(), file.replace("null", "\"Home > Cups\""));
        let output = String::from_utf8(answered_as(&catalogue, TREE, Format::Same).unwrap().0).unwrap();
        assert!(output.contains("null,\n    \"suggested_category\": \"Sale\",\n"), "{output}");
        serde_json::from_str::<Value>(&output).unwrap();
    }
    let unknown = br#"[{"title": "A", "category": {"slug": "mine"}}]"#;
    assert_eq!(filled(unknown, TREE, "category", &[Placement::chosen(CUPS)]).unwrap().0, unknown);
    let one_line = open(r#"{"title": "A", "variants": [{"title": "Red"}, {"title": "Blue"}]}"#).unwrap();
    assert_eq!((one_line.product_count(), one_line.extension()), (1, "jsonl"));
    for (file, cause) in
        [(&list[..list.len() - 1], "cut off"), (&list.repeat(2), "more follows"), ("[{\"title\": 1}, 2]", "row 2")]
    {
        assert!(open(file).map(drop).unwrap_err().to_string().contains(cause), "{file}");
    }
}

#[test]
fn a_quote_does_not_swallow_the_rows_up_to_an_inch_mark() {
    let file = "id,title,category\n1,\"Sunrise cup,\n2,Pot,\n3,Desk 48\",\n";
    for file in [file.to_owned(), file.replace(',', "\t")] {
        assert_eq!(
            open(file).map(drop).unwrap_err().to_string(),
            "rows, row 2: a quote opens here and is never closed"
        );
    }
    assert_eq!(open("id,title\n1,\"Cup\nred, size 10\"\n").unwrap().product_count(), 1);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 50, ..seeded() })]

    #[test]
    fn any_json_list_keeps_its_values(titles in prop::collection::vec("A[é\\[\\]{}\",\\\\\n]{0,6}", 1..4), pretty: bool) {
        let products: Vec<_> = titles.iter().map(|title| json!({ "title": title, "sizes": [{ "note": title }] })).collect();
        let document = json!({ "about": titles, "products": products, "total": 1 });
        let file = if pretty { format!("{document:#}") } else { document.to_string() };
        let (output, _) = answered_as(&open(file).unwrap(), TREE, Format::Same).unwrap();
        let mut output: Value = serde_json::from_slice(&output).unwrap();
        for product in output["products"].as_array_mut().unwrap() {
            prop_assert_eq!(&product["suggested_category"], "Sale");
            product.as_object_mut().unwrap().retain(|key, _| ["title", "sizes"].contains(&key.as_str()));
        }
        prop_assert_eq!(output, document);
    }

    #[test]
    fn any_column_gives_an_error_or_a_tree_that_has_all_its_labels(cells in prop::collection::vec("[AB]([/|,;>] ?[AB]){0,3}", 1..6)) {
        let catalogue = open(with_categories(&Vec::from_iter(cells.iter().map(String::as_str)))).unwrap();
        if let Ok(tree) = catalogue.taxonomy() {
            prop_assert!(read(&catalogue, Some(&tree.to_json())).is_ok());
            prop_assert_eq!(parse(&tree.to_json()), tree);
        }
    }
}
