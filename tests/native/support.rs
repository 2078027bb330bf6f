use std::path::{Path, PathBuf};
use std::process::Command;

use aislewise::Taxonomy;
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
