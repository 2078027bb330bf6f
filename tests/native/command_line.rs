use serde_json::json;

use crate::support::Scratch;

#[test]
fn suggest_answers_from_a_title_a_photo_or_both() {
    let scratch = Scratch::new();
    let cases = [
        ("--title Leather_corner_couch", "Home > Sofas", json!(["title"])),
        ("--title Leather_corner_couch --quality best", "Home > Sofas", json!(["title"])),
        ("--photo mug.png", "Home > Kitchen > Mugs", json!(["photo"])),
        ("--title Red,_as_new --photo mug.png", "Home > Kitchen > Mugs", json!(["title", "photo"])),
        ("--title Running_shoes --within Women", "Women > Shoes", json!(["title"])),
    ];
    for (flags, id, used) in cases {
        let answer = scratch.json(&format!("suggest --taxonomy shop.txt --json --top 2 {flags}"));
        assert_eq!((&answer["suggestions"][0]["id"], &answer["used"]), (&json!(id), &used), "{flags}");
        assert_eq!((answer["suggestions"].as_array().unwrap().len(), &answer["warnings"]), (2, &json!([])));
    }
    assert!(scratch.run("suggest --title Oak_coffee_table").0.lines().next().unwrap().ends_with("> Coffee Tables"));
}

#[test]
fn a_bad_photo_is_a_warning_with_a_title_and_an_error_without() {
    let scratch = Scratch::new();
    let answer = scratch.json("suggest --taxonomy shop.txt --json --title Kettle --photo shop.txt");
    assert_eq!(answer["used"], json!(["title"]));
    assert!(answer["warnings"][0].as_str().unwrap().contains("shop.txt: the photo cannot be decoded"));
    scratch.fails("suggest --taxonomy shop.txt --photo shop.txt", &["shop.txt", "cannot be decoded", "JPEG"]);
    scratch.fails("suggest --taxonomy shop.txt --photo gone.jpg", &["cannot read gone.jpg"]);
}

#[test]
fn bad_input_gets_an_error_that_says_what_to_do() {
    let scratch = Scratch::new();
    scratch.write("empty.txt", "");
    scratch.write("rows.csv", "title\nMug\n");
    scratch.fails("suggest", &["pass --title, --photo or both"]);
    scratch.fails("suggest --title _", &["no title and no photo"]);
    scratch.fails("suggest --title Mug --top 0", &["top must be 1 or more"]);
    scratch.fails(
        "suggest --title Mug --taxonomy shop.txt --within Kitchn",
        &["within", "did you mean \"Home > Kitchen\""],
    );
    scratch.fails("suggest --title Mug --taxonomy empty.txt", &["empty.txt: there are no categories"]);
    scratch.fails("eval rows.csv", &["rows.csv: no row has a \"category\""]);
    scratch.fails("classify rows.csv -o missing/out.csv", &["cannot write missing/out.csv"]);
}

#[test]
fn names_are_read_once_for_a_taxonomy() {
    let scratch = Scratch::new();
    // More than one batch, so that progress shows, of names that no earlier run has cached.
    let unique = scratch.0.path().file_name().unwrap().display();
    scratch.write("new.txt", String::from_iter((0..200).map(|at| format!("Mug {at} {unique}\n"))));
    let reads_names = || scratch.run("suggest --title Mug --taxonomy new.txt").1.contains("Reading category names");
    assert_eq!([reads_names(), reads_names()], [true, false]);
}

#[test]
fn classify_keeps_the_rows_and_replaces_its_own_columns() {
    let scratch = Scratch::new();
    scratch.write("tree.txt", "Mugs\n=Kitchen > Kettles\nSofas\n");
    scratch
        .write("rows.csv", "\u{feff}sku;Title;photo\r\n0017;;mug.png\r\n90.750;\"Steel\nkettle\";gone.jpg\r\n3;;\r\n");
    let (_, log) = scratch.run("classify rows.csv -o rows.csv --taxonomy tree.txt");
    assert!(log.contains("rows.csv, row 3: the photo is not used: cannot read gone.jpg"), "{log}");
    let first = scratch.read("rows.csv");
    let starts = [
        "\u{feff}sku;Title;photo;suggested_category;suggested_id;confidence;",
        "0017;;mug.png;Mugs;Mugs;",
        "90.750;\"Steel\nkettle\";gone.jpg;'=Kitchen > Kettles;'=Kitchen > Kettles;",
        "3;;;;;;;;;yes;\"there is no title and no photo",
    ];
    let rows: Vec<_> = first.split_terminator("\r\n").collect();
    assert!(
        rows.len() == starts.len() && rows.iter().zip(starts).all(|(row, start)| row.starts_with(start)),
        "{first}"
    );
    scratch.run("classify rows.csv -o again.csv --taxonomy tree.txt");
    assert_eq!(scratch.read("again.csv"), first);
}

#[test]
fn eval_scores_the_labelled_rows() {
    let scratch = Scratch::new();
    let rows =
        "title,category\nSummer dress,Women > Dresses\nElectric kettle,Home > Sofas\nA novel,\nA hat,Uncategorized\n";
    scratch.write("rows.csv", rows);
    let scores = scratch.json("eval rows.csv --taxonomy shop.txt --json");
    assert_eq!(
        [&scores["rows"], &scores["exact_match"], &scores["level_accuracy"]],
        [&json!(2), &json!(0.5), &json!([1.0, 0.5])]
    );
}

#[test]
fn taxonomy_prints_json_and_counts() {
    let scratch = Scratch::new();
    scratch.write("small.txt", "A\nA > B\n");
    let (out, log) = scratch.run("taxonomy small.txt");
    let expected = json!({ "categories": [{ "id": "A", "name": "A", "selectable": true, "children": [{ "id": "A > B", "name": "B" }] }] });
    assert_eq!(serde_json::from_str(&out).ok(), Some(expected));
    assert!(log.contains(" has 2 categories, 1 leaf, 2 levels, such as\n"), "{log}");
}
