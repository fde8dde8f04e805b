//! The language server, from sending a message to reading its answer.

use std::time::Instant;

use serde_json::json;

use crate::inputs::{self, MEGABYTE};
use crate::lsp_client::{LspClient, notification};
use crate::process::{BINARY, LNAV, LNAV_PRINTING, Runner, percentile};
use crate::{Result, heading, milliseconds};

const URI: &str = "untitled:build.log";
const OTHER_URI: &str = "untitled:other.log";
const RUNS: usize = 5;

pub fn measure(runner: &Runner, joined: &[u8]) -> Result<()> {
    heading(&["Work", "Time", "Ratio"]);
    let row = |work: &str, time: f64, whole: f64, name: &str| {
        println!("| {work} | {} | {:.3} of {name} |", milliseconds(time), time / whole);
    };
    let text = inputs::head(joined, 10 * MEGABYTE);
    let log = &inputs::write(runner.0.join("open.log"), [&text])?;
    let opening = percentile((0..RUNS).map(|_| open(runner, &text).1).collect(), 50);
    let [quiet, printing] = [runner.seconds(LNAV, log, RUNS)?, runner.seconds(LNAV_PRINTING, log, RUNS)?];
    let peers = format!("`lnav -nq`, {:.3} of `lnav -n`", opening / printing);
    row("`didOpen` to diagnostics, 10 MB", opening, quiet, &peers);

    let text = inputs::head(joined, 50 * MEGABYTE);
    let opening = percentile((0..RUNS).map(|_| open(runner, &text).1).collect(), 50);
    println!("| The same, 50 MB | {} | |", milliseconds(opening));
    let (mut client, _) = open(runner, &text);
    let mut end = text.lines().count() as u32;
    let appended = inputs::head(&joined[text.len()..], MEGABYTE);
    let appended: Vec<&str> = appended.split_inclusive('\n').collect();
    let mut pieces = appended.chunks(100).zip(2..);
    let mut append = |client: &mut LspClient| {
        let (lines, version) = pieces.next().expect("more text");
        client.edit(URI, version, (end, 0), (end, 0), &lines.concat());
        end += 100;
        client.diagnostics(URI, Some(version));
    };
    let appending = percentile((0..21).map(|_| timed(|| append(&mut client))).collect(), 50);
    row("100 lines appended, to diagnostics", appending, opening, "opening");

    // Each is asked for after a change, so that no answer is ready.
    for feature in ["foldingRange", "documentSymbol", "semanticTokens/full", "inlayHint", "documentLink"] {
        let ask = |_| {
            append(&mut client);
            timed(|| client.ask_in(feature, URI, 0, u32::MAX >> 1))
        };
        row(&format!("`{feature}`"), percentile((0..RUNS).map(ask).collect(), 50), opening, "opening");
    }

    client.edit(URI, 1000, (end, 0), (end, 0), "\n");
    let places = client.diagnostics(URI, Some(1000)).into_iter().map(|diagnostic| diagnostic["range"]["start"].clone());
    let places: Vec<_> =
        places.map(|at| (at["line"].as_u64().unwrap() as u32, at["character"].as_u64().unwrap() as u32)).collect();
    let mut places = places.iter().cycle();
    let mut hover = |client: &mut LspClient| {
        let (line, character) = *places.next().expect("a diagnostic");
        timed(|| client.hover(URI, line, character))
    };
    let idle = percentile((0..1000).map(|_| hover(&mut client)).collect(), 99);
    println!("| Hover, 99th percentile | {} | |", milliseconds(idle));

    let mut busy = Vec::new();
    while busy.len() < 1000 {
        client.send_bytes(&did_open(OTHER_URI, &text));
        client.backlog.clear();
        while !client.backlog.iter().any(|message| message["params"]["version"] == 1) {
            busy.push(hover(&mut client));
        }
        client.close(OTHER_URI);
    }
    println!("| The same while another log is analysed | {} | |", milliseconds(percentile(busy, 99)));
    Ok(())
}

/// A new server with `text` open, and the time to its diagnostics.
fn open(runner: &Runner, text: &str) -> (LspClient, f64) {
    let mut client = LspClient::spawn(&mut runner.command(&[BINARY]));
    client.initialize(json!({"capabilities": {}}));
    let message = did_open(URI, text);
    let time = timed(|| {
        client.send_bytes(&message);
        client.diagnostics(URI, Some(1))
    });
    (client, time)
}

fn did_open(uri: &str, text: &str) -> Vec<u8> {
    let document = json!({"uri": uri, "languageId": "log", "version": 1, "text": text});
    notification("textDocument/didOpen", json!({"textDocument": document}))
}

fn timed<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let _result = work();
    start.elapsed().as_secs_f64()
}
