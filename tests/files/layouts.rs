use aislewise::{ErrorCode, Taxonomy};

use crate::support::{parse, shared, utf16, xlsx};

/// The leaves, each with its id unless that is its path.
fn leaves(bytes: &[u8], file_name: &str) -> String {
    let taxonomy = Taxonomy::parse(bytes, file_name).unwrap_or_else(|error| panic!("{error}"));
    let leaves = taxonomy.categories().iter().enumerate().filter(|(_, category)| category.leaf);
    let line = |(path, id): (String, &String)| if path == *id { path } else { format!("{path} #{id}") };
    let mut lines: Vec<_> = leaves.map(|(at, category)| line((taxonomy.path_text(at), &category.id))).collect();
    lines.sort();
    lines.join("; ")
}

#[test]
fn every_layout_with_ids_gives_the_same_tree() {
    let tables = [
        "id,parent_id,name\n3,1.0,Cafés\n1,,Home\n2,1,\"Mugs, cups\"\n4,0,Toys\n",
        "Our tree\n\nCategoryName;CategoryID;CategoryParentID;UpdateTime;2012\nHome;1;1;Version;91\nMugs, cups;2;1\nCafés;3;1\nToys;4;4",
        "\u{feff}category_id,category\r\n2,\"Home > Mugs, cups\"\r\n3,Home > Cafés\r\n4,Toys\r\n",
        "1\tHome\n2\tHome\tMugs, cups\n3\tHome\tCafés\n4\tToys\n",
        "ID,Level 2,Level 1\n2,\"Mugs, cups\",Home\n3,Cafés,\n4,,Toys\n",
        "department_id,department,aisle_id,aisle\n1,Home,2,\"Mugs, cups\"\n1,Home,3,Cafés\n4,Toys,,\n",
    ];
    let json = [
        r#"{"count": 2, "results": [{"id": 1, "name": "Home", "parent_id": null, "children": [{"id": 2, "name": "Mugs, cups", "parent_id": 1}, {"id": 3, "name": "Cafés"}]}, {"id": 4, "name": "Toys"}]}"#,
        r#"{"data": {"items": [{"code": 1, "label": "Home", "subCategories": [{"code": 2, "label": "Mugs, cups"}, {"code": 3, "label": "Cafés"}]}, {"code": 4, "label": "Toys"}]}}"#,
        r#"[{"id": 2, "name": "Mugs, cups", "parent": 1}, {"id": 1, "name": "Home", "parent": 0}, {"id": 3, "name": "Cafés", "parent": 1}, {"id": 4, "name": "Toys"}]"#,
        r#"[{"id": 2, "path": "Home > Mugs, cups"}, {"id": 3, "path": ["Home", "Cafés"]}, {"id": 4, "path": "Toys"}]"#,
        r#"{"2": "Home > Mugs, cups", "3": "Home > Cafés", "4": "Toys"}"#,
        r#"{"Home": {"Mugs, cups": 2, "Cafés": 3}, "Toys": 4}"#,
    ];
    let sheet = xlsx(&[&[["1", "Home", ""], ["2", "Home", "Mugs, cups"], ["3", "Home", "Cafés"], ["4", "Toys", ""]]]);
    let saved = [sheet, utf16(tables[3]), encoding_rs::WINDOWS_1252.encode(tables[0]).0.into()];
    for bytes in tables.iter().chain(&json).map(|text| text.as_bytes()).chain(saved.iter().map(Vec::as_slice)) {
        let text = String::from_utf8_lossy(bytes);
        assert_eq!(leaves(bytes, "tree"), "Home > Cafés #3; Home > Mugs, cups #2; Toys #4", "{text}");
        assert_eq!(Taxonomy::is_table(bytes, "tree"), !text.starts_with(['{', '[']), "{text}");
    }
}

#[test]
fn every_layout_without_ids_gives_the_same_tree() {
    let layouts = [
        "Home > Mugs, cups\nChildren > Toys\n",
        "Category\n\"Home > Mugs, cups\"\nChildren > Toys\n",
        "Home;Mugs, cups\nChildren;Toys\n",
        "Subcategory,Category\n\"Mugs, cups\",Home\nToys,Children\n",
        "name,parent\nHome,\n\"Mugs, cups\",Home\nToys,Children\nChildren,\n",
        "Home\n\tMugs, cups\nChildren\n\tToys\n",
        r#"["Home > Mugs, cups", "Children > Toys"]"#,
        r#"{"Home": {"Mugs, cups": {}}, "Children": ["Toys"]}"#,
        r#"[{"category": "Home", "subcategory": "Mugs, cups"}, {"category": "Children", "subcategory": "Toys"}]"#,
    ];
    for text in layouts {
        assert_eq!(leaves(text.as_bytes(), "tree.csv"), "Children > Toys; Home > Mugs, cups", "{text}");
    }
}

#[test]
fn a_broken_table_gets_an_error_that_names_the_row() {
    let cases = [
        ("id,parent_id,name\n1,,Home\n2,3,Pots\n3,2,Mugs\n", "tree.csv, row 3: the parents of \"Pots\" go round"),
        ("id,parent_id,name\n1,,Home\n2,9,Mugs\n", "tree.csv, row 3: its parent \"9\" is not in the file"),
        ("id,parent_id,name\n1,,Home\n1,,Mugs\n", "tree.csv, row 3: row 2 has the id \"1\" too"),
        ("id,level,name\n1,1,Home\n2,2,Mugs\n", "not its parent"),
        ("1,0,Home\n2,1,Mugs\n", "its columns are not known"),
    ];
    for (text, expected) in cases {
        let error = Taxonomy::parse(text.as_bytes(), "tree.csv").unwrap_err();
        assert!(error.code() == ErrorCode::BadTaxonomy && error.to_string().contains(expected), "{error}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn publishers_own_files_are_read() {
    let cases = [
        (
            "taxonomy-with-ids.en-US.txt",
            "3994",
            "Arts & Entertainment > Party & Celebration > Party Supplies > PiГ±atas",
        ),
        ("taxonomy-with-ids.en-US.xls", "3237", "Animals & Pet Supplies > Live Animals"),
        ("taxonomy-with-ids.de-DE.txt", "4678", "Baby & Kleinkind > Baby Badebedarf"),
        ("taxonomy.en-US.2013.txt", "Animals & Pet Supplies", "Animals & Pet Supplies"),
        ("shopify-categories.txt", "gid://shopify/TaxonomyCategory/ap-1", "Animals & Pet Supplies > Live Animals"),
        ("etsy_taxonomy.json", "3", "Accessories > Belts & Suspenders > Belt Buckles"),
        ("ebay_categories_vs91.csv", "100904", "Antiques > Antique Clocks > Bracket Clocks"),
        ("fb_product_categories_en_US.csv", "2", "food & beverages > food > nuts & seeds"),
    ];
    for (name, id, path) in cases {
        let taxonomy = Taxonomy::parse(&std::fs::read(shared("taxonomies").join(name)).unwrap(), name).unwrap();
        let found = taxonomy.categories().iter().position(|category| category.id == id);
        assert_eq!(found.map(|at| taxonomy.path_text(at)).as_deref(), Some(path), "{name}");
        assert!(parse(&taxonomy.to_json()) == taxonomy, "{name}");
    }
}

#[test]
fn a_gzipped_tree_is_read_as_the_file_that_it_holds() {
    for (name, tree) in
        [("tree.txt", "gid://shopify/a : Toys\ngid://shopify/b : Home\n"), ("tree.csv", "1,Toys\n2,Home\n")]
    {
        let (packed, packed_name) = (crate::support::gzip(tree), format!("{name}.gz"));
        assert_eq!(Taxonomy::parse(&packed, &packed_name).unwrap(), Taxonomy::parse(tree.as_bytes(), name).unwrap());
        let cut_off = Taxonomy::parse(&packed[..packed.len() - 5], &packed_name).unwrap_err();
        assert!(cut_off.to_string().contains(".gz: it cannot be unpacked"), "{cut_off}");
    }
    let huge = Taxonomy::parse(&crate::support::gzip(vec![b'a'; Taxonomy::MAX_BYTES + 1]), "tree").unwrap_err();
    assert!(huge.to_string().contains("unpacked, it is larger than the limit"), "{huge}");
}
