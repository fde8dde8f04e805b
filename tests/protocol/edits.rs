use std::cell::RefCell;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::editor::{ERROR, Editor, FAILED, filler, lines_of, list};

#[test]
fn a_request_sees_the_edit_before_it() {
    let mut editor = Editor::start();
    let uri = editor.open_log(&filler(3));
    editor.edit(&uri, 2, (3, 0), (3, 0), ERROR);
    assert_ne!(editor.hover(&uri, 3, 0), "");
    editor.edit(&uri, 3, (0, 0), (1, 0), "");
    assert_eq!(editor.hover(&uri, 3, 0), "");
    assert_eq!(lines_of(&editor.diagnostics(&uri, Some(3))), [2]);
}

#[test]
fn edits_out_of_range_move_to_the_edge() {
    let mut editor = Editor::start();
    let uri = editor.open_log("one\r\ntwo\n");
    editor.edit(&uri, 2, (900, 7), (u32::MAX, u32::MAX), ERROR);
    assert_eq!(lines_of(&editor.diagnostics(&uri, Some(2))), [2]);
    editor.edit(&uri, 3, (1, 999), (0, 999), "");
    assert_eq!(lines_of(&editor.diagnostics(&uri, Some(3))), [1]);
}

#[test]
fn versions_never_go_back_over_10_000_rapid_edits() {
    let mut editor = Editor::start();
    let uri = editor.open_log(ERROR);
    for version in 2..=10_001 {
        let line = if version % 10 == 0 { 0 } else { u32::MAX };
        editor.edit(&uri, version, (line, 0), (line, 0), "more\n");
    }
    editor.edit(&uri, 5, (0, 0), (0, 0), "late\n");
    assert_ne!(editor.hover(&uri, 1000, 0), "");
    let published = editor.backlog.iter().filter(|message| message["method"] == "textDocument/publishDiagnostics");
    let versions: Vec<_> = published.map(|message| message["params"]["version"].as_i64()).collect();
    assert!(versions.is_sorted());
    assert_eq!(versions.last(), Some(&Some(10_001)));
}

#[test]
fn nothing_of_a_closed_log_follows_its_reopening() {
    let mut editor = Editor::start();
    let uri = editor.open_log(&(filler(20_000) + ERROR));
    editor.close(&uri);
    editor.open(&uri, ERROR);
    editor.hover(&uri, 0, 0);
    editor.shut_down();
    let last = editor.backlog.iter().rfind(|message| message["method"] == "textDocument/publishDiagnostics").unwrap();
    assert_eq!(lines_of(list(&last["params"]["diagnostics"])), [0]);
}

#[derive(Clone, Debug)]
enum Edit {
    Append(String),
    /// The last lines come again, with more text before the final line end.
    Resend(usize, String),
    Replace(Index, usize, String),
    Whole(String),
}

fn some_text() -> impl Strategy<Value = String> {
    let others = [
        "\n",
        "\r\n",
        "\r",
        "é😀漢",
        "\x1b[31m",
        "a.c:1:",
        "2: error: half",
        "[1/9] Building a.o\n",
        "##[group]Run make\n",
        "BUILD SUCCESS\n",
    ];
    let pieces: Vec<_> = FAILED.split_inclusive('\n').chain(others).chain([ERROR, FAILED]).collect();
    prop::collection::vec(select(pieces), 0..6).prop_map(|pieces| pieces.concat())
}

fn some_edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        3 => some_text().prop_map(Edit::Append),
        2 => (1..4_usize, some_text()).prop_map(|(lines, text)| Edit::Resend(lines, text)),
        3 => (any::<Index>(), 0..80_usize, some_text()).prop_map(|(at, length, text)| Edit::Replace(at, length, text)),
        1 => some_text().prop_map(Edit::Whole),
    ]
}

/// Applies an edit to `text`, and gives the change that tells the server of it.
fn apply(text: &mut String, edit: Edit, encoding: &str) -> Value {
    let (start, end, new) = match edit {
        Edit::Append(new) => (text.len(), text.len(), new),
        Edit::Resend(lines, new) => {
            let start = text.rmatch_indices('\n').nth(lines).map_or(0, |(at, _)| at + 1);
            (start, text.len(), format!("{}{new}\n", text[start..].trim_end_matches('\n')))
        }
        Edit::Replace(at, length, new) => {
            let places: Vec<_> = (0..=text.len()).filter(|&byte| text.is_char_boundary(byte)).collect();
            let first = at.index(places.len());
            (places[first], *places.get(first + length).unwrap_or(&text.len()), new)
        }
        Edit::Whole(new) => {
            *text = new;
            return json!({"text": text});
        }
    };
    let position = |byte: usize| {
        let line = text[..byte].rsplit('\n').next().unwrap();
        let column = match encoding {
            "utf-8" => line.len(),
            "utf-16" => line.encode_utf16().count(),
            _ => line.chars().count(),
        };
        json!({"line": text[..byte].matches('\n').count(), "character": column})
    };
    let change = json!({"range": {"start": position(start), "end": position(end)}, "text": new});
    text.replace_range(start..end, &new);
    change
}

fn all_answers(editor: &mut Editor, uri: &str, version: i32) -> String {
    let features =
        ["foldingRange", "documentSymbol", "codeLens", "semanticTokens/full"].map(|feature| editor.ask(feature, uri));
    json!([editor.diagnostics(uri, Some(version)), features]).to_string().replace(uri, "URI")
}

#[test]
fn any_edits_give_what_a_fresh_open_gives() {
    for (seed, encoding) in (1..).zip(["utf-8", "utf-16", "utf-32"]) {
        let editor = RefCell::new(Editor::with_encoding(encoding));
        let config =
            Config { cases: 40, rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..Config::default() };
        let batches = prop::collection::vec(prop::collection::vec(some_edit(), 1..3), 1..6);
        let outcome = TestRunner::new(config).run(&(some_text(), batches), |(mut text, batches)| {
            let editor = &mut *editor.borrow_mut();
            editor.open("untitled:edited", &text);
            editor.ask("codeLens", "untitled:edited");
            editor.backlog.clear();
            for (version, batch) in (2..).zip(batches) {
                let changes: Vec<_> = batch.into_iter().map(|edit| apply(&mut text, edit, encoding)).collect();
                editor.notify(
                    "textDocument/didChange",
                    json!({"textDocument": {"uri": "untitled:edited", "version": version}, "contentChanges": changes}),
                );
                editor.open("untitled:fresh", &text);
                prop_assert_eq!(
                    all_answers(editor, "untitled:edited", version),
                    all_answers(editor, "untitled:fresh", 1)
                );
            }
            Ok(())
        });
        outcome.unwrap();
    }
}
