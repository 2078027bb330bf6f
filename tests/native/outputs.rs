//! Where commands write, and where they must not.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::Scratch;

const ROWS: &str = "title,photo,category\nKettle,mug.png,Home > Kitchen > Kettles\n";

#[test]
fn no_output_replaces_an_input_however_it_is_named() {
    let scratch = Scratch::new();
    scratch.write("rows.csv", ROWS);
    scratch.write("tree.csv", "path\nHome > Kitchen > Kettles\n");
    scratch.run("build shop.txt -o model");
    symlink("tree.csv", scratch.path("link.csv")).unwrap();
    let inputs =
        || ["rows.csv", "tree.csv", "mug.png", "model/manifest.json"].map(|it| fs::read(scratch.path(it)).unwrap());
    let before = inputs();
    for line in [
        "eval rows.csv --report rows.csv",
        "eval rows.csv --taxonomy tree.csv --report ./model/../tree.csv",
        "eval rows.csv --model model --report model/manifest.json",
        "classify rows.csv --taxonomy tree.csv -o tree.csv",
        "classify rows.csv --taxonomy tree.csv -o link.csv",
        "classify rows.csv --taxonomy link.csv -o out.csv --fill category --review tree.csv",
        "classify rows.csv --model model -o mug.png",
        "build tree.csv --from model -o model/",
    ] {
        scratch.fails(line, &["would write over it"]);
    }
    scratch.fails("classify rows.csv -o out.xlsx --fill category --review ./out.xlsx", &["a file of their own"]);
    assert!(inputs() == before);
}

#[test]
fn a_symbolic_link_is_written_through() {
    let scratch = Scratch::new();
    scratch.write("rows.csv", ROWS);
    fs::create_dir(scratch.path("links")).unwrap();
    for (link, target) in [("links/new.csv", "new.csv"), ("links/old.csv", "rows.csv")] {
        symlink(format!("../{target}"), scratch.path(link)).unwrap();
        scratch.run(&format!("classify rows.csv --taxonomy shop.txt --quality compact -o {link}"));
        assert!(scratch.path(link).is_symlink() && scratch.read(target).contains("suggested_category"));
    }
}

#[test]
fn a_cache_that_cannot_be_written_stops_nothing() {
    let scratch = Scratch::new();
    scratch.write("rows.csv", ROWS);
    scratch.run("build shop.txt -o model");
    for line in ["classify rows.csv --model model -o out.csv --fetch-photos", "eval rows.csv --model model"] {
        // Not even root can make a folder inside a file.
        let output = scratch.command(line).env("AISLEWISE_CACHE", scratch.path("shop.txt")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
    assert!(scratch.read("out.csv").contains("suggested_category"));
}

#[test]
fn the_report_and_classify_dispute_the_same_rows() {
    let scratch = Scratch::new();
    let rows = [
        "Summer dress,Home > Sofas",
        "Electric kettle,Home",
        "Leather corner sofa,\"Men > Shoes, Home > Kitchen\"",
        "Steel electric kettle,\"Men > Shoes, Home > Kitchen\"",
    ];
    scratch.write("rows.csv", format!("Name,Categories\n{}\n", rows.join("\n")));
    let flags = "--taxonomy shop.txt --quality compact";
    let (_, log) = scratch.run(&format!("classify rows.csv -o out.csv {flags}"));
    scratch.run(&format!("eval rows.csv --report report.html {flags}"));
    let report = scratch.read("report.html");
    let titles = rows.map(|row| row.split(',').next().unwrap());
    assert_eq!(titles.map(|title| log.contains(title)), [true, false, true, false], "{log}");
    assert_eq!(titles.map(|title| report.contains(title)), [true, false, true, false]);
}
