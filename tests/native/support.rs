use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub use crate::files::{SHOP, cells, parse, seeded, shared, trees};

pub fn photo(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/photos").join(name)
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
