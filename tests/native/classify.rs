use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Instant;

use crate::support::{Scratch, cells, photo, server};

const FLAGS: &str = "--taxonomy shop.txt --quality compact";

fn column(scratch: &Scratch, file: &str, name: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_path(scratch.path(file)).unwrap();
    let at = reader.headers().unwrap().iter().position(|other| other == name).unwrap();
    reader.records().map(|row| row.unwrap()[at].to_owned()).collect()
}

#[test]
fn a_folder_of_photos_is_a_catalogue_and_a_bad_photo_marks_only_its_row() {
    let scratch = Scratch::new();
    fs::create_dir_all(scratch.path("photos/Home/Kitchen/Mugs")).unwrap();
    for name in ["a.jpg", "notes.txt", ".hidden.jpg"] {
        fs::copy(photo("mug.png"), scratch.path("photos/Home/Kitchen/Mugs").join(name)).unwrap();
    }
    scratch.write("photos/empty.jpg", "");
    scratch.write("photos/phone.heic", b"\0\0\0\x18ftypheic");
    scratch.run(&format!("classify photos -o out.csv {FLAGS}"));
    assert_eq!(column(&scratch, "out.csv", "suggested_id"), ["Home > Kitchen > Mugs", "", ""]);
    let notes = column(&scratch, "out.csv", "suggestion_note");
    assert!(notes[0].is_empty() && notes[1].contains("the file is empty") && notes[2].contains("HEIC"), "{notes:?}");
    assert_eq!(scratch.json(&format!("eval photos --json {FLAGS}"))["exact_match"], 1.0);
}

#[test]
fn photo_urls_are_fetched_only_when_asked_with_retries_a_cap_and_a_cache() {
    let (scratch, (sender, requests), mut refused) = (Scratch::new(), mpsc::channel(), None::<Instant>);
    let host = server(move |request| {
        let path = request[0].split(' ').nth(1).unwrap();
        sender.send(path.to_owned()).ok();
        assert!(!request.concat().contains("made-up"));
        let (status, body) = match path {
            "/mug" if refused.get_or_insert_with(Instant::now).elapsed().as_secs() < 2 => {
                ("429 X\r\nRetry-After: 2", Vec::new())
            }
            "/mug" => ("200 X", fs::read(photo("mug.png")).unwrap()),
            "/huge" => ("200 X", vec![0; 33 << 20]),
            _ => ("404 X", Vec::new()),
        };
        (status.into(), body)
    });
    scratch.write("rows.csv", format!("title,image\n,{host}/mug\nSofa,{host}/gone\n,{host}/huge\n"));
    scratch.run("build shop.txt -o model");
    let run = |flags: &str| {
        let mut command = scratch.command(&format!("classify rows.csv -o out.csv --model model{flags}"));
        command.env("HF_TOKEN", "made-up");
        let log = command.env("AISLEWISE_CACHE", scratch.path("cache")).env("NO_PROXY", "127.0.0.1").output().unwrap();
        let mut paths: Vec<_> = requests.try_iter().collect();
        paths.sort();
        (String::from_utf8(log.stderr).unwrap(), paths.concat())
    };
    let (log, paths) = run("");
    assert!(log.contains("URLs that were skipped: 3") && log.contains("--fetch-photos") && paths.is_empty(), "{log}");
    let (log, paths) = run(" --fetch-photos");
    assert!(log.contains("404") && log.contains("limit of 32 MiB") && paths == "/gone/huge/mug/mug", "{paths}: {log}");
    assert_eq!(run(" --fetch-photos").1, "/gone/huge");
    assert_eq!(column(&scratch, "out.csv", "suggested_id"), ["Home > Kitchen > Mugs", "Home > Sofas", ""]);
}

#[test]
fn a_killed_run_leaves_the_input_alone_and_resumes() {
    let scratch = Scratch::new();
    // The warning about the empty row shows that those before it are done.
    let rows = format!("sku,title\n1,Hat\n2,\n{}", String::from_iter((0..2000).map(|at| format!("{at},Mug {at}\n"))));
    scratch.write("rows.csv", &rows);
    let line = format!("classify rows.csv -o rows.csv {FLAGS}");
    let mut run = scratch.command(&line).env("RAYON_NUM_THREADS", "1").stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(run.stderr.take().unwrap()).lines().map_while(Result::ok);
    log.by_ref().find(|line| line.starts_with("warning")).unwrap();
    run.kill().and_then(|()| run.wait()).unwrap();
    assert_eq!((scratch.read("rows.csv"), fs::read_dir(scratch.path("")).unwrap().count()), (rows, 3));

    scratch.write("copy.csv", scratch.read("rows.csv"));
    scratch.run(&format!("classify copy.csv -o whole.csv {FLAGS}"));
    assert!(scratch.run(&line).1.contains("Resumed: "));
    assert_eq!(scratch.read("rows.csv"), scratch.read("whole.csv"));
}

#[test]
fn a_catalogue_that_is_changed_during_the_run_is_not_overwritten() {
    let scratch = Scratch::new();
    scratch.write(
        "rows.csv",
        format!("sku,title\n1,\n{}", String::from_iter((0..2000).map(|at| format!("{at},Mug {at}\n")))),
    );
    let mut command = scratch.command(&format!("classify rows.csv -o rows.csv {FLAGS}"));
    let mut run = command.env("RAYON_NUM_THREADS", "1").stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(run.stderr.take().unwrap()).lines().map_while(Result::ok);
    log.by_ref().find(|line| line.starts_with("warning")).unwrap();
    let edited = scratch.read("rows.csv").replace("Mug 1999", "Hat 1999");
    scratch.write("rows.csv", &edited);
    let rest = String::from_iter(log);
    assert!(!run.wait().unwrap().success() && rest.contains("changed"), "{rest}");
    assert_eq!(scratch.read("rows.csv"), edited);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_input_alone() {
    let (scratch, rows) = (Scratch::new(), format!("title,text\n{}", format!("Mug,{}\n", "a".repeat(9000)).repeat(9)));
    scratch.write("rows.csv", &rows);
    scratch.run(&format!("suggest --title Mug {FLAGS}"));
    // A limit on the size of files stands in for a full disk.
    let script = format!("trap '' XFSZ; ulimit -f 20; exec \"$0\" classify rows.csv -o rows.csv {FLAGS}");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_aislewise")]).current_dir(scratch.path(""));
    crate::support::fails(&mut shell, &["cannot write"]);
    assert_eq!((scratch.read("rows.csv"), fs::read_dir(scratch.path("")).unwrap().count()), (rows, 3));
}

#[test]
fn fill_writes_a_file_to_import_and_one_to_review_and_brand_names_are_not_confident() {
    let scratch = Scratch::new();
    scratch
        .write("rows.csv", "Name,Categories\nElectric kettle,\nMaison Verlan - Nuit 9,\nSummer dress,Home > Sofas\n");
    let (_, log) = scratch.run(&format!("classify rows.csv -o out.csv --fill Categories {FLAGS}"));
    assert_eq!(column(&scratch, "out.csv", "Categories"), ["Home > Kitchen > Kettles", "", "Home > Sofas"]);
    let review = cells(&fs::read(scratch.path("out.review.xlsx")).unwrap(), 0);
    assert_eq!(Vec::from_iter(review.iter().map(|row| &row[0])), ["row", "3", "4"]);
    assert!(log.contains("row 4: \"Summer dress\" is in \"Home > Sofas\", but seems to be \"Women"), "{log}");
}

#[test]
fn any_of_a_rows_categories_is_right_and_a_path_with_two_ids_takes_the_first() {
    let scratch = Scratch::new();
    scratch.write("tree.csv", "id,category\n1,Home > Kettles\n2,Home > Kettles\n3,Toys > Kites\n4,Sale\n");
    scratch.write("rows.csv", "Name,Categories\nKite,\"Home > Kettles, Toys > Kites\"\nKettle,Home > Kettles\n");
    let (scores, log) = scratch.run("eval rows.csv --taxonomy tree.csv --json");
    assert!(scores.contains("\"exact_match\": 1.0") && log.contains("row 3: several categories are"), "{scores}{log}");
}
