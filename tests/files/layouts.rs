use aislewise::internal::files::Import;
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
        assert!(Taxonomy::is_table(bytes, "tree"), "{text}");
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

#[test]
fn other_programs_layouts_keep_all_their_levels() {
    let layouts = [
        "Home/Cups & Pots/Mugs\nHome/Lamps\n",
        "Category\nHome | Cups & Pots | Mugs\nHome | Lamps\n",
        "Level 1 > Level 2\nHome > Cups & Pots > Mugs\nHome > Lamps\n",
        r#"["Home >> Cups & Pots >> Mugs", "Home >> Lamps"]"#,
        r#"[{"name": "Home > Cups & Pots > Mugs"}, {"name": "Home > Lamps"}]"#,
        "Category,Subcategory,Product type\nHome,Cups & Pots,Mugs\nHome,Lamps,\nHome,Cups & Pots,\n",
        "Category,Subcategory,Group\nHome,Cups & Pots,Mugs\nHome,Lamps,\n",
        "Third level,Top level,Second level\nMugs,Home,Cups & Pots\n,Home,Lamps\n",
        "Hauptkategorie;Unterkategorie;Unterunterkategorie\nHome;Cups & Pots;Mugs\nHome;Lamps;\n",
        "name,path\nHome,\nCups & Pots,Home\nMugs,Home/Cups & Pots\nLamps,Home\n",
        "name,path\nHome,2/3\nCups & Pots,2/3/4\nMugs,2/3/4/5\nLamps,2/3/6\n",
        "id,name,parent_id/id\nh,Home,\nc,Cups & Pots,h\nm,Mugs,c\nl,Lamps,h\n",
        "ID;Name *;Parent category\n10;Home;Accueil\n11;Cups & Pots;Home\n12;Mugs;Cups & Pots\n13;Lamps;Home\n",
        "code;parent;label-de_DE;label-en_GB\nh;;Haus;Home\nc;h;T;Cups & Pots\nm;c;B;Mugs\nl;h;L;Lamps\n",
        "Key,Parent key,Code,Title\n1,,9,Home\n2,1,1,Cups & Pots\n3,2,2,Mugs\n4,1,2,Lamps\n",
        r#"[{"id": 1, "name": "Home", "parent": 0}, {"id": 2, "name": "Cups &amp; Pots", "parent": 1},
            {"id": 3, "name": "Mugs", "parent": 2}, {"id": 4, "name": "Lamps", "parent": 1}]"#,
        r#"[{"id": 1, "name": "Home", "subCategories": [{"id": 2, "name": "Cups & Pots"}, {"id": 4, "name": "Lamps"}]},
            {"id": 2, "name": "Cups & Pots", "subCategories": [3]}, {"id": 3, "name": "Mugs"}]"#,
        r#"[{"id": 2, "name": "Cups & Pots", "children": [3], "path": [{"id": 1, "name": "Home"}, {"id": 2, "name": "Cups & Pots"}]},
            {"id": 3, "name": "Mugs"}, {"id": 4, "name": "Lamps", "parent_id": 1}]"#,
        "Segment,Segment definition,Family,Class\nHome,Indoors,Cups & Pots,Mugs\nHome,At home,Lamps,\nHome,All,,\n",
        r#"{"data": {"categories": {"edges": [{"node": {"name": "Home", "children": {"edges": [
            {"node": {"name": "Cups & Pots", "children": {"nodes": [{"name": "Mugs"}]}}}, {"node": {"name": "Lamps"}}]}}}]}}}"#,
        r#"{"count": 2, "product_categories": [{"path": "Home > Cups & Pots > Mugs"}, {"path": "Home > Lamps"}]}"#,
    ];
    for text in layouts {
        let tree = Taxonomy::parse(text.as_bytes(), "tree").unwrap_or_else(|error| panic!("{error}: {text}"));
        let mut paths: Vec<_> = (0..tree.categories().len()).map(|category| tree.path_text(category)).collect();
        paths.sort();
        assert_eq!(paths, ["Home", "Home > Cups & Pots", "Home > Cups & Pots > Mugs", "Home > Lamps"], "{text}");
        assert!(Taxonomy::is_table(text.as_bytes(), "tree"), "{text}");
    }
}

#[test]
fn a_tree_that_would_be_flattened_or_cut_is_refused_with_the_cause() {
    let cases = [
        ("id,name,belongs_to\n1,Home,\n2,Mugs,1\n", "\"belongs_to\" seems to give each category's parent"),
        ("name,children\nHome,Mugs\nToys,\n", "\"children\" seems to give each category's children"),
        ("id,name,Department\n1,Mugs,Home\n2,Kites,Toys\n", "\"Department\" seems to give a level"),
        ("Category,Subcategory,Sort\nHome,Cups,Mugs\nHome,Cups,Bowls\n", "\"Sort\" seems to give a level"),
        ("code,title\n1,Home\n1.1,Mugs\n1.2,Pots\n", "only its codes say"),
        ("id,name\n1,Home\n2,  Mugs\n", "indented with spaces"),
        ("Upper,Lower\nHome,Mugs\nHome,Pots\nToys,Kites\nToys,Balls\n", "its columns are not known"),
        ("Shop path,Shop level\nHome,Mugs\n", "\"Shop path\" seems to be a heading"),
        ("10\thome\t(a)\n11\tcups\t(b)\n12\tmugs\t(c)\n13\tbowls\t(c)\n", "its rows share no parents"),
        ("en: Home\n\n< en:Home\nen: Mugs\n", "its layout is not known"),
        ("Home:\n  - Mugs\n", "its layout is not known"),
        ("1. Home\n1.1 Mugs\n", "its layout is not known"),
        ("Hi/Fi\nTV/Radio\n", "many names hold \"/\""),
        (r#"[{"name": "Home", "below": [{"name": "Mugs"}]}]"#, "\"below\" is not read"),
        (r#"[{"name": "Home", "subs": [{"name": "Cups", "types": [{"name": "Mugs"}]}]}]"#, "\"types\" is not read"),
        (
            r#"{"categories": [{"id": 1, "name": "Home", "child_ids": [2]}, {"id": 2, "name": "Mugs"}]}"#,
            "\"child_ids\"",
        ),
    ];
    for (text, expected) in cases {
        let error = Taxonomy::parse(text.as_bytes(), "tree").map(|tree| tree.to_json()).unwrap_err();
        assert!(error.code() == ErrorCode::BadTaxonomy && error.to_string().contains(expected), "{error}");
        assert!(Taxonomy::is_table(text.as_bytes(), "tree"), "{text}");
    }
}

#[test]
fn our_own_json_and_plain_lists_keep_their_names_and_need_no_other_reader() {
    let cases = [
        (r#"{"categories": [{"name": "A/B", "slug": "b"}, {"name": "A/C &amp; D"}]}"#, "A/B; A/C &amp; D"),
        (
            r#"{"categories": [{"name": "A", "level": 7, "children": ["B/C"], "attributes": [{"name": "D"}]}]}"#,
            "A > B/C",
        ),
        ("Hi/Fi > Leads\nTV/Radio\nPots, Pans\n", "Hi/Fi > Leads; Pots, Pans; TV/Radio"),
        ("Cups\nHi/Fi\nKites\nLamps\nPots\n", "Cups; Hi/Fi; Kites; Lamps; Pots"),
    ];
    for (text, expected) in cases {
        assert_eq!((&*leaves(text.as_bytes(), "tree"), Taxonomy::is_table(text.as_bytes(), "tree")), (expected, false));
    }
    assert_eq!(
        leaves(br#"{"categories": [{"name": "A/B", "level": 1}, {"name": "A/&amp;"}]}"#, "tree"),
        "A/&amp;; A/B"
    );
    assert_eq!(leaves(b"name,path\nCups,/shop/cups\nPots,/shop/pots\n", "tree"), "Cups; Pots");
    assert_eq!(leaves(b"Cups\nLabel\nPots\n", "tree"), "Cups; Label; Pots");
}

#[test]
fn what_was_read_is_shown_with_what_was_left_out() {
    let import = Import::parse(b"id,parent_id,name,slug\n1,,Home,h\n2,1,Mugs,m\n3,,Toys,t\n", "tree.csv").unwrap();
    assert_eq!(
        import.to_string(),
        "3 categories, 2 leaves, 2 levels, such as\n  Home > Mugs\n  Toys\nLeft out: \"slug\""
    );
}
