//! Against a stand-in for the hub on this machine, which serves small text's files out of the real cache.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Command;
use std::sync::mpsc;
use std::time::{Duration, Instant, SystemTime};

use aislewise::Cache;
use aislewise::internal::encoders::{Encoder, unquantized};

use crate::support::{Scratch, fails, server};

const REVISION: &str = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";

fn upstream_files() -> PathBuf {
    unquantized(Encoder::SmallText).unwrap();
    Cache::new().unwrap().folder.join("sources").join(REVISION)
}

/// Serves what `content` gives for a file's name, at most `limit` bytes a connection. Reports where each read starts.
fn hub(limit: usize, content: impl Fn(&str) -> Vec<u8> + Send + 'static) -> (String, mpsc::Receiver<usize>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, (sender, starts)) = (format!("http://{}", listener.local_addr().unwrap()), mpsc::channel());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let range = head.iter().find_map(|line| line.strip_prefix("range: bytes=")).unwrap();
            let start: usize = range.trim_end_matches('-').parse().unwrap();
            let file = content(head[0].split(' ').nth(1).unwrap().rsplit('/').next().unwrap());
            let rest = file.get(start..).unwrap_or_default();
            sender.send(start).ok();
            write!(
                stream,
                "HTTP/1.1 206 Partial Content\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
                rest.len()
            )
            .ok();
            stream.write_all(&rest[..rest.len().min(limit)]).ok();
        }
    });
    (url, starts)
}

fn suggest(scratch: &Scratch, hub: &str) -> Command {
    let mut command = scratch.command("suggest --title Kettle --taxonomy shop.txt");
    command.env("AISLEWISE_CACHE", scratch.path("cache")).env("HF_ENDPOINT", hub).env("NO_PROXY", "127.0.0.1");
    command
}

fn answers(command: &mut Command) -> bool {
    String::from_utf8(command.output().unwrap().stdout).unwrap().contains("Kettles")
}

#[test]
fn a_download_that_keeps_breaking_off_resumes_and_a_damaged_cache_mends_itself() {
    let (scratch, files) = (Scratch::new(), upstream_files());
    let (url, starts) = hub(40_000_000, move |name| fs::read(files.join(name)).unwrap());
    assert!(answers(&mut suggest(&scratch, &url)));
    assert_eq!(starts.try_iter().collect::<Vec<_>>(), [0, 40_000_000, 80_000_000, 0]);

    let parts = fs::read_dir(scratch.path("cache/parts")).unwrap().flatten();
    for file in parts.flat_map(|part| fs::read_dir(part.path()).unwrap()).flatten() {
        if file.path().extension().is_some_and(|extension| extension == "bin") {
            fs::write(file.path(), "damaged").unwrap();
        }
    }
    assert!(answers(&mut suggest(&scratch, &url)));
    assert_eq!(starts.try_iter().count(), 0);
}

#[test]
fn a_hub_that_sends_nothing_or_other_bytes_gets_an_error_that_says_what_to_do() {
    let scratch = Scratch::new();
    fails(&mut suggest(&scratch, &hub(0, |_| vec![0; 10]).0), &["cannot download http://127.0.0.1", "--weights DIR"]);
    fails(&mut suggest(&scratch, &hub(usize::MAX, |_| vec![0; 91_000_000]).0), &["checksum"]);
}

#[test]
fn weights_come_from_a_named_folder_with_no_download() {
    let (scratch, files) = (Scratch::new(), upstream_files());
    let (url, starts) = hub(0, |_| Vec::new());
    let folder = scratch.path("weights/all-MiniLM-L6-v2");
    fs::create_dir_all(&folder).unwrap();
    fails(
        suggest(&scratch, &url).args(["--weights", "weights"]),
        &["all-MiniLM-L6-v2/model.safetensors", "get it from"],
    );
    for name in ["model.safetensors", "tokenizer.json"] {
        fs::copy(files.join(name), folder.join(name)).unwrap();
    }
    assert!(answers(suggest(&scratch, &url).args(["--weights", "weights"])));
    assert_eq!(starts.try_iter().count(), 0);
}

#[test]
fn a_busy_hub_is_left_alone_for_as_long_as_it_asks() {
    let headers: [fn() -> String; 4] = [
        || "Retry-After: 2".into(),
        || format!("Retry-After: {}", httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3))),
        || "RateLimit: \"resolvers\";r=0;t=2".into(),
        || "RateLimit: limit=9, remaining=0, reset=2".into(),
    ];
    for header in headers {
        let ((sender, times), mut is_busy) = (mpsc::channel(), true);
        let hub = server(move |_| {
            sender.send(Instant::now()).ok();
            let status = if std::mem::take(&mut is_busy) { format!("429 X\r\n{}", header()) } else { "404 X".into() };
            (status, Vec::new())
        });
        fails(&mut suggest(&Scratch::new(), &hub), &["Waiting", "404"]);
        let times = Vec::from_iter(times.try_iter());
        assert!(times.len() == 2 && times[1] - times[0] >= Duration::from_secs(2), "{}: {times:?}", header());
    }
    let hub = server(|_| ("429 X\r\nRetry-After: 86400".into(), Vec::new()));
    fails(&mut suggest(&Scratch::new(), &hub), &["429", "asks to wait 86400 s"]);
}

#[test]
fn the_token_goes_to_the_hub_and_not_to_where_it_redirects() {
    let (sender, tokens) = mpsc::channel();
    let noting = |status: String| {
        let sender = sender.clone();
        server(move |request| {
            sender.send(request.iter().any(|line| line == "authorization: Bearer made-up")).ok();
            (status.clone(), Vec::new())
        })
    };
    let hub = noting(format!("302 X\r\nLocation: {}/file", noting("404 X".into())));
    fails(suggest(&Scratch::new(), &hub).env("HF_TOKEN", "made-up"), &["404"]);
    assert_eq!(Vec::from_iter(tokens.try_iter()), [true, false]);
}

#[test]
fn a_socks_proxy_is_not_bypassed() {
    let (proxy, (sender, greetings)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let address = format!("socks5://{}", proxy.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in proxy.incoming().flatten() {
            let mut version = [0];
            stream.read_exact(&mut version).ok().and_then(|()| sender.send(version).ok());
        }
    });
    let ((hub, direct), scratch) = (hub(0, |_| Vec::new()), Scratch::new());
    fails(suggest(&scratch, &hub).env("NO_PROXY", "").env("ALL_PROXY", address), &["cannot download"]);
    assert_eq!((greetings.try_recv(), direct.try_iter().count()), (Ok([5]), 0));
}
