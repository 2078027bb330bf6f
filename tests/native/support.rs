use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use aislewise::catalogue::{Format, Placement};
use aislewise::{Catalogue, Taxonomy};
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

pub fn photo(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/photos").join(name)
}

/// A folder of files that may not be republished, if it lies beside the repository.
pub fn shared(name: &str) -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(name);
    if !folder.exists() {
        // Not `eprintln`, which a passing test's output would hide.
        writeln!(std::io::stderr(), "skipped: there is no ../shared/{name}").ok();
    }
    folder.exists().then_some(folder)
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
pub fn answered_as(catalogue: &Catalogue, tree: &str, format: Format) -> aislewise::Result<(Vec<u8>, String)> {
    let (taxonomy, mut output) = (parse(tree), Vec::new());
    let placements = &mut std::iter::repeat(Ok(Placement::chosen(taxonomy.categories().len() - 1)));
    let summary = catalogue.write_answers(&taxonomy, placements, format, &mut output)?;
    Ok((output, summary.to_string()))
}

/// Serves on this machine what `answer` makes of each request's lines: a status with any headers, and a body.
pub fn server(mut answer: impl FnMut(&[String]) -> (String, Vec<u8>) + Send + 'static) -> String {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = std::io::BufReader::new(&stream).lines().map_while(Result::ok);
            let (status, body) = answer(&Vec::from_iter(lines.take_while(|line| !line.is_empty())));
            write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len()).ok();
            stream.write_all(&body).ok();
        }
    });
    url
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

/// A scratch folder that holds `shop.txt`, to run the command line in.
pub struct Scratch(pub tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        scratch.write("shop.txt", SHOP);
        std::fs::copy(photo("mug.png"), scratch.path("mug.png")).unwrap();
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `line` is split at spaces; a `_` stands for a space within an argument.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_aislewise"));
        command.args(line.split(' ').map(|argument| argument.replace('_', " "))).current_dir(self.0.path());
        command
    }

    /// Standard output and standard error of a command that has to succeed.
    pub fn run(&self, line: &str) -> (String, String) {
        let output = self.command(line).output().unwrap();
        let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(output.status.success(), "{line}: {error}");
        (out, error)
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(line).0).unwrap()
    }

    pub fn fails(&self, line: &str, expected: &[&str]) {
        fails(&mut self.command(line), expected);
    }
}

/// The command has to fail in an orderly way, with all of `expected` in its message.
pub fn fails(command: &mut Command, expected: &[&str]) {
    let output = command.output().unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{command:?}: {error}");
    assert!(expected.iter().all(|part| error.contains(part)), "{command:?}: {error}");
}
