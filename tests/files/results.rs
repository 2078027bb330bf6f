//! The file that goes back to the shop.

use std::io::{Cursor, Read, Write};

use aislewise::Result;
use aislewise::internal::files::{Catalogue, Columns};
use rust_xlsxwriter::{Table, Workbook, Worksheet};
use zip::{ZipArchive, ZipWriter};

use crate::support::{answered_as, cells};

fn result(name: &str, input: impl AsRef<[u8]>, extension: &str) -> Result<(Vec<u8>, String)> {
    let catalogue = Catalogue::parse(input.as_ref(), name, &Columns::default())?;
    answered_as(&catalogue, "A", catalogue.format_for(extension)?)
}

fn text(name: &str, input: &str, extension: &str) -> String {
    String::from_utf8(result(name, input, extension).unwrap().0).unwrap().replace('\u{feff}', "")
}

fn failure(name: &str, input: impl AsRef<[u8]>, extension: &str) -> String {
    result(name, input, extension).unwrap_err().to_string()
}

/// Two products in `A2:B4` of a second sheet, and whatever `change` adds.
fn workbook(change: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(1, 0, "Notes").unwrap().autofilter(1, 0, 3, 1).unwrap();
    let sheet = workbook.add_worksheet();
    sheet.write_row_matrix(1, 0, [["title", "Needs Review"], ["Mug", "mine"], ["Hat", "done"]]).unwrap();
    change(sheet);
    workbook.save_to_buffer().unwrap()
}

fn add_table(sheet: &mut Worksheet) {
    sheet.add_table(1, 0, 3, 1, &Table::new()).unwrap();
}

fn part(file: &[u8], name: &str) -> String {
    let mut text = String::new();
    ZipArchive::new(Cursor::new(file)).unwrap().by_name(name).unwrap().read_to_string(&mut text).unwrap();
    text
}

#[test]
fn a_shops_own_columns_stay_even_if_they_are_named_like_ours() {
    for own in ["Confidence,Needs Review", "confidence,needs_review", "confidence,Aislewise confidence"] {
        let input = format!("title,{own}\nMug,high,done\n");
        let prefix = if own.contains("Aislewise") { "aislewise2_" } else { "aislewise_" };
        let once = text("rows", &input, "csv");
        assert!(once.starts_with(&format!("title,{own},{prefix}suggested_category,")), "{once}");
        assert!(once.ends_with("\nMug,high,done,A,A,1,,,A,no,\n"), "{once}");
        assert_eq!(text("rows", &once, "csv"), once);
        assert!(result("rows", &input, "csv").unwrap().1.contains(&format!("ours start with \"{prefix}\"")));
    }
    let line = text("rows", "{\"title\":\"Mug\",\"confidence\":7}\n", "jsonl");
    assert!(line.contains("\"confidence\":7,") && line.contains("\"aislewise_confidence\":1.0"), "{line}");
}

#[test]
fn a_table_grows_to_take_in_our_columns_and_any_before_them() {
    let input = workbook(|sheet| add_table(sheet.write(3, 2, "a note").unwrap()));
    let once = result("rows", input, "xlsx").unwrap().0;
    for output in [result("rows", &once, "xlsx").unwrap().0, once] {
        let (table, rows) = (part(&output, "xl/tables/table1.xml"), cells(&output, 1));
        assert!(table.matches("ref=\"A2:K4\"").count() == 2 && table.contains("count=\"11\""), "{table}");
        let columns = rows[0].iter().zip(1..).map(|(name, id)| format!("<tableColumn id=\"{id}\" name=\"{name}\"/>"));
        assert!(table.contains(&String::from_iter(columns)), "{table}");
        assert_eq!(rows[0][1..4], ["Needs Review", "Column C", "aislewise_suggested_category"]);
        assert_eq!(rows[2][..4], ["Hat", "done", "a note", "A"]);
    }
    let crowded = workbook(|sheet| add_table(sheet.add_table(2, 3, 5, 4, &Table::new()).unwrap()));
    assert!(failure("rows", crowded, "xlsx").contains("another table is beside it"));
}

#[test]
fn a_filter_grows_too_and_those_of_other_sheets_do_not() {
    let output = result("rows", workbook(|sheet| _ = sheet.autofilter(1, 0, 3, 1).unwrap()), "xlsx").unwrap().0;
    assert!(part(&output, "xl/worksheets/sheet2.xml").contains("<autoFilter ref=\"A2:J4\"/>"));
    let names = part(&output, "xl/workbook.xml");
    assert!(names.contains("Sheet1!$A$2:$B$4<") && names.contains("Sheet2!$A$2:$J$4<"), "{names}");
}

#[test]
fn a_workbook_with_macros_keeps_its_extension() {
    let (plain, mut copy) = (workbook(|_| ()), ZipWriter::new(Cursor::new(Vec::new())));
    let mut archive = ZipArchive::new(Cursor::new(&plain)).unwrap();
    for index in 0..archive.len() {
        let name = String::from_utf8(archive.by_index_raw(index).unwrap().name_raw().into()).unwrap();
        let usual = "openxmlformats-officedocument.spreadsheetml.sheet.main";
        copy.start_file(&name, zip::write::SimpleFileOptions::default()).unwrap();
        copy.write_all(part(&plain, &name).replace(usual, "ms-excel.sheet.macroEnabled.main").as_bytes()).unwrap();
    }
    let macros = copy.finish().unwrap().into_inner();
    assert_eq!(Catalogue::parse(&macros, "rows", &Columns::default()).unwrap().extension(), "xlsm");
    assert!(part(&result("rows", &macros, "xlsm").unwrap().0, "[Content_Types].xml").contains("macroEnabled"));
    assert!(failure("rows", &macros, "xlsx").contains("name a .xlsm file"));
    assert!(failure("rows", &plain, "xlsm").contains("name a .xlsx file"));
}

#[test]
fn a_cell_that_is_too_long_for_xlsx_is_named_before_any_answer_is_needed() {
    let check = |cell: String| {
        let input = format!("title,body\nMug,\nHat,{cell}\n");
        Catalogue::parse(input.as_bytes(), "rows", &Columns::default()).unwrap().format_for("xlsx")
    };
    assert!(check("é".repeat(32_767)).is_ok());
    let error = check("é".repeat(32_768)).unwrap_err().to_string();
    assert!(error.starts_with("rows, row 3: the cell in column B (\"body\") is longer"), "{error}");
}

#[test]
fn the_results_extension_sets_its_separator() {
    let feed = "<rss><item><id>1</id><title>Mug</title></item></rss>";
    let cases = [
        ("a.xml", feed, "tsv", "\n1\tA\tA\t"),
        ("a.xml", feed, "txt", "\n1\tA\tA\t"),
        ("a.xml", feed, "csv", "\n1,A,A,"),
        ("a.jsonl", "{\"title\":\"Mug\"}", "tsv", "\nMug\tA\t"),
        ("a.csv", "title,stock\r\n\"Mug\ttall\",-5\r\n", "tsv", "\r\n\"Mug\ttall\"\t-5\tA\t"),
        ("a.tsv", "title\tstock\nMug, tall\t-5\n", "csv", "\n\"Mug, tall\",-5,A,"),
        ("a.csv", "title\tstock\nMug, tall\t-5\n", "csv", "\nMug, tall\t-5\tA\t"),
        ("a.csv", "title;stock\nMug;-5\n", "csv", "\nMug;-5;A;"),
    ];
    for (name, input, extension, expected) in cases {
        let output = text(name, input, extension);
        assert!(output.contains(expected), "{name} as {extension}: {output}");
    }
}
