use aislewise::internal::files::Labels;
use aislewise::{ErrorCode, Taxonomy};
use proptest::prelude::*;

use crate::support::{SHOP, parse, seeded, trees, utf16};

fn endings(taxonomy: &Taxonomy) -> Vec<(String, String)> {
    taxonomy.selectable().into_iter().map(|at| (taxonomy.categories()[at].id.clone(), taxonomy.path_text(at))).collect()
}

fn pairs(expected: &[(&str, &str)]) -> Vec<(String, String)> {
    expected.iter().map(|&(id, path)| (id.into(), path.into())).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_tree_survives_json(taxonomy in trees()) {
        prop_assert_eq!(parse(&taxonomy.to_json()), taxonomy);
    }

    #[test]
    fn a_path_list_keeps_every_id_in_any_order(taxonomy in trees(), seed: usize) {
        let mut expected = endings(&taxonomy);
        expected.sort_by_key(|(id, _)| id.parse::<usize>().unwrap().wrapping_mul(seed));
        let text: String = expected.iter().map(|(id, path)| format!("{id} - {path}\n")).collect();
        let mut read = endings(&parse(&text));
        read.sort();
        expected.sort();
        prop_assert_eq!(read, expected);
    }

    #[test]
    fn a_subtree_is_whatever_has_the_category_in_its_lineage(taxonomy in trees()) {
        let all = 0..taxonomy.categories().len();
        for top in all.clone() {
            let below: Vec<_> = all.clone().filter(|&other| taxonomy.lineage(other).any(|at| at == top)).collect();
            prop_assert_eq!(Vec::from_iter(taxonomy.subtree(top)), below);
        }
    }

    #[test]
    fn any_text_gives_a_usable_tree_or_an_error(text in "[a1 >#:,\t{\\[\"\n\r-]{0,40}") {
        match Taxonomy::parse(text.as_bytes(), "tree") {
            Ok(taxonomy) => prop_assert_eq!(parse(&taxonomy.to_json()), taxonomy),
            Err(error) => prop_assert_eq!(error.code(), ErrorCode::BadTaxonomy),
        }
    }
}

#[test]
fn paths_end_at_leaves_and_at_parents_with_their_own_line_but_not_at_placeholders() {
    let ids: Vec<_> = endings(&parse(SHOP)).into_iter().map(|(id, _)| id).collect();
    assert_eq!(ids, SHOP.lines().filter(|&line| line != "Uncategorized").collect::<Vec<_>>());
}

#[test]
fn publishers_ids_and_versions_are_kept() {
    let google = parse("# Shop_Version: 2021-09-21\n7 - Toys\n12 - Toys > Age 0 - 3\n13 - Toys > Age 0 - 3\n");
    assert_eq!(google.version.as_deref(), Some("2021-09-21"));
    assert_eq!(endings(&google), pairs(&[("7", "Toys"), ("12", "Toys > Age 0 - 3"), ("13", "Toys > Age 0 - 3")]));
    let shopify = parse("# Format: {GID} : {Name}\n\ngid://shop/a     : Toys\ngid://shop/a-1 : Toys > Kites\n");
    assert_eq!(endings(&shopify), pairs(&[("gid://shop/a", "Toys"), ("gid://shop/a-1", "Toys > Kites")]));
    assert_eq!(parse("0 - 3 months\nToys\n#1 Sellers").categories()[0].name, "0 - 3 months");
}

#[test]
fn a_list_reads_the_same_however_it_was_saved() {
    let texts = [
        SHOP.replace('\n', "\r\n\r\n"),
        SHOP.replace('\n', "\r"),
        SHOP.replace(" > ", ">"),
        SHOP.replace("Men > Shi", " MEN  > Shi"),
        SHOP.repeat(2),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16(SHOP)]) {
        assert_eq!(Taxonomy::parse(&bytes, "tree").unwrap(), parse(SHOP));
    }
}

#[test]
fn labels_are_ids_or_paths_even_with_the_separator_in_a_name() {
    let taxonomy =
        parse(r#"{"categories": [{"id": 5, "name": "Screens", "children": [{"id": 6, "name": "TVs > 55\""}]}]}"#);
    let labels = Labels::new(&taxonomy);
    assert_eq!(["5", "6", "screens>tvs > 55\""].map(|label| labels.find(label).unwrap()), [0, 1, 1]);
    assert_eq!([Labels::new(&parse("Caf\u{e9}")).get("cafe\u{301}"), labels.get("6.0")], [Some(0), Some(1)]);
    assert!(labels.find("Screns").unwrap_err().contains("did you mean \"Screens\"?"));
}

#[test]
fn fifty_thousand_categories_are_read() {
    let text: String = (0..50_000).map(|at| format!("A{} > B{} > C{at}\n", at % 20, at % 1000)).collect();
    let taxonomy = parse(&text);
    assert_eq!((taxonomy.categories().len(), taxonomy.selectable().len(), taxonomy.depth()), (51_020, 50_000, 3));
}

#[test]
fn errors_name_the_file_the_place_and_the_cause() {
    let too_many: String = (0..=Taxonomy::MAX_CATEGORIES).map(|at| format!("C{at}\n")).collect();
    let cases = [
        ("", "there are no categories"),
        (r#"{"categories": []}"#, "there are no categories"),
        (r#"{"categories": [{"name": "A"},]}"#, "line 1 column"),
        (r#"{"A": "B"}"#, "it is not clear what \"A\" is"),
        (
            r#"{"categories": [{"name": "A", "children": [{"id": 1}]}]}"#,
            "child 1 of \"A\": a category needs a \"name\"",
        ),
        (r#"{"categories": [{"id": 1, "name": "A"}, {"id": "1", "name": "B"}]}"#, "both have the id \"1\""),
        (r#"{"categories": [{"name": "A", "subgroups": [{"name": "B"}]}]}"#, "\"subgroups\" is not read"),
        (r#"{"categories": [{"id": 1, "name": "A"}, {"name": "B", "parent_id": 2}]}"#, "parent \"2\" is not in"),
        ("A\n\nA > > B", "line 3: a category has an empty name"),
        ("1 - A\n2 - B\nC", "line 3: it has no id"),
        ("A\n  B", "indented with spaces"),
        ("<!doctype html>", "this is HTML"),
        (&("A > ".repeat(40) + "B"), "more than 32 levels"),
        (&format!("{0} > {0}", "A".repeat(501)), "longer than 1000"),
        (&format!("[{}{{}}]", "{},".repeat(1_000_000)), "more JSON than a tree of 200000"),
        (&too_many, "more than 200000"),
    ];
    for (text, expected) in cases {
        let message = Taxonomy::parse(text.as_bytes(), "tree.txt").unwrap_err().to_string();
        assert!(message.starts_with("tree.txt: ") && message.contains(expected), "{message}");
    }
    assert!(Taxonomy::parse(b"Tea\n\0", "tree.txt").unwrap_err().to_string().contains("line 2 is not UTF-8"));
}

#[test]
fn the_built_in_tree_has_ids_synonyms_and_examples() {
    let taxonomy = Taxonomy::built_in();
    assert!((1000..=1500).contains(&taxonomy.categories().len()));
    for category in taxonomy.categories() {
        assert!(category.id.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-')), "{}", category.id);
        assert!(!category.leaf || (category.synonyms.len() >= 4 && category.examples.len() >= 30), "{}", category.id);
    }
    let departments = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/models/taxonomy")).unwrap();
    assert_eq!(taxonomy.categories().iter().filter(|category| category.parent.is_none()).count(), departments.count());
}
