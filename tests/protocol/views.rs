//! Folds, the outline, hints, tokens, colours and the lens.

use serde_json::{Value, json};

use crate::editor::{ERROR, Editor, FAILED, assert_has, filler, lines_of, list, text, word};
use crate::lsp_client::range;

/// Rules for a wrapper whose steps nest.
const STEPS: &str = r#"
[[rule]]
id = "demo/begin"
role = "step"
pattern = '^demo begins (?P<name>\w+)$'
opens = "demo"
nests = true

[[rule]]
id = "demo/passed"
role = "step"
pattern = '^demo is done after (?P<seconds>\d+) s$'
closes = "demo"
passed = true

[[rule]]
id = "demo/failed"
role = "consequence"
pattern = '^demo gives up$'
closes = "demo"
explanation = "A step failed."
"#;

fn run(word: &str, count: usize) -> String {
    (0..count).map(|number| format!("{word} item {number}\n")).collect()
}

#[test]
fn repeats_fold_closed_with_a_label() {
    let mut editor = Editor::start();
    let uri = editor.open_log(&(run("copying", 100) + &filler(20) + ERROR));
    let standard = editor.ask("foldingRange", &uri);
    let own = editor.request("buildlog/folds", json!({"uri": uri}));
    assert_eq!(
        (&standard[0]["kind"], &own["folds"][0]["collapsed"], &own["version"]),
        (&json!("imports"), &json!(true), &json!(1))
    );
    assert!(standard[0]["startLine"].as_u64() <= Some(1) && standard[0]["endLine"].as_u64() >= Some(98));
    assert_ne!(text(&standard[0]["collapsedText"]), "");
    assert_eq!(standard[0]["collapsedText"], own["folds"][0]["label"]);
}

#[test]
fn past_the_editors_limit_the_folds_that_hide_most_stay() {
    let mut editor =
        Editor::with(|params| params["capabilities"]["textDocument"]["foldingRange"] = json!({"rangeLimit": 2}));
    let warning = |name| format!("a.c:1:2: error: bad {name}\n");
    let log = [
        run("copying", 40),
        warning("x"),
        run("moving the", 300),
        warning("y"),
        run("signing a new", 30),
        warning("z"),
        run("packing", 200),
    ];
    let uri = editor.open_log(&log.concat());
    let length = |fold: &Value| fold["endLine"].as_u64().unwrap() - fold["startLine"].as_u64().unwrap();
    let lengths: Vec<_> = list(&editor.ask("foldingRange", &uri)).iter().map(length).collect();
    assert!(matches!(lengths[..], [250..300, 150..200]), "{lengths:?}");
    assert_eq!(list(&editor.request("buildlog/folds", json!({"uri": uri, "limit": 1}))["folds"]).len(), 1);
}

fn two_steps() -> String {
    format!(
        "demo begins all\ndemo begins fetch\ndemo is done after 75 s\ndemo begins compile\n{ERROR}demo gives up\ndemo gives up\n"
    )
}

#[test]
fn the_outline_nests_steps_and_their_problems() {
    let mut editor = Editor::start();
    editor.write(".buildlog.toml", STEPS);
    let uri = editor.open_log(&two_steps());
    let outline = editor.ask("documentSymbol", &uri);
    assert_eq!((&outline[0]["name"], &outline[0]["range"]), (&json!("all"), &range((0, 0), (6, 13))));
    let [fetch, compile] = list(&outline[0]["children"]) else { panic!("{outline}") };
    assert_has(text(&fetch["detail"]), "passed, 1");
    assert_eq!(compile["detail"], "failed");
    assert_eq!(lines_of(list(&compile["children"])), [4]);
}

#[test]
fn the_outline_is_flat_for_an_editor_that_needs_it() {
    let mut editor = Editor::with(|params| params["capabilities"] = json!({}));
    editor.write(".buildlog.toml", STEPS);
    let uri = editor.open_log(&two_steps());
    let outline = editor.ask("documentSymbol", &uri);
    assert_eq!((&outline[2]["name"], &outline[2]["containerName"]), (&json!("compile (failed)"), &json!("all")));
}

#[test]
fn the_outline_of_deep_steps_is_bounded_and_keeps_the_cause() {
    let mut editor = Editor::start();
    editor.write(".buildlog.toml", STEPS);
    let steps: String = (0..5000).map(|number| format!("demo begins {}\n", word(number))).collect();
    let uri = editor.open_log(&(steps + ERROR));
    let outline = editor.ask("documentSymbol", &uri);
    let chain: Vec<_> = std::iter::successors(Some(&outline[0]), |symbol| symbol["children"].get(0)).collect();
    assert_eq!((chain.len(), &chain[16]["detail"]), (17, &json!("root cause")));
}

#[test]
fn a_long_gap_gets_a_hint_after_the_timestamp() {
    let mut editor = Editor::start();
    let uri = editor
        .open_log("2026-01-02T03:00:00.0000000Z a\n2026-01-02T03:00:01.0000000Z b\n2026-01-02T03:07:01.0000000Z c\n");
    let hints = editor.ask_in("inlayHint", &uri, 0, 3);
    assert_eq!((list(&hints).len(), &hints[0]["position"]), (1, &json!({"line": 2, "character": 29})));
    assert!(text(&hints[0]["label"]).starts_with('7'));
    assert_eq!(editor.ask_in("inlayHint", &uri, 0, 1), json!([]));
}

/// Each token as its line, its text and its type.
fn decode(editor: &Editor, tokens: &Value, log: &str) -> Vec<String> {
    let legend = &editor.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"];
    let lines: Vec<Vec<u16>> = log.lines().map(|line| line.encode_utf16().collect()).collect();
    let numbers: Vec<usize> = serde_json::from_value(tokens["data"].clone()).unwrap();
    let (mut line, mut start) = (0, 0);
    let describe = |token: &[usize]| {
        start = if token[0] == 0 { start + token[1] } else { token[1] };
        line += token[0];
        format!(
            "{line} {} {}",
            String::from_utf16_lossy(&lines[line][start..start + token[2]]),
            text(&legend[token[3]])
        )
    };
    numbers.chunks(5).map(describe).collect()
}

#[test]
fn tokens_mark_prefixes_paths_and_severities() {
    let log = "2026-01-02T03:00:00.0000000Z 😀 src/a.c:1:2: \x1b[31merror:\x1b[0m no\ncc -Werror: error.c with 0 errors\nwarning: 3 passed\n";
    let mut editor = Editor::start();
    let uri = editor.open_log(log);
    let expected = [
        "0 2026-01-02T03:00:00.0000000Z comment",
        "0 src/a.c:1:2 string",
        "0 error logError",
        "2 warning logWarning",
        "2 passed logSuccess",
    ];
    let (all, last) = (editor.ask("semanticTokens/full", &uri), editor.ask_in("semanticTokens/range", &uri, 1, 3));
    assert_eq!(decode(&editor, &all, log), expected);
    assert_eq!(decode(&editor, &last, log), expected[3..]);
}

#[test]
fn tokens_of_a_long_log_go_to_the_lines_in_sight_first() {
    let log = run("copying src/a.c as", 10_000) + "PASSED\n" + &run("moving src/a.c to the", 10_000) + ERROR;
    let mut editor = Editor::start();
    let uri = editor.open_log(&log);
    let tokens = editor.ask("semanticTokens/full", &uri);
    let tokens = decode(&editor, &tokens, &log);
    assert!(tokens.len() < 5000);
    assert_eq!(tokens.last().unwrap(), "20001 error logError");

    let by_range = Editor::with(|params| params["initializationOptions"]["rangeTokensOnly"] = true.into());
    assert_eq!(by_range.capabilities["semanticTokensProvider"]["full"], Value::Null);
}

#[test]
fn colour_codes_are_hidden_and_their_colours_given() {
    let mut editor = Editor::start();
    let uri = editor.open_log("é\x1b[1;31m\x1b[Kred\x1b[0m \x1b[48;5;1;38;5;208morange\x1b[38;2;1;2;3mx\nplain\n");
    let answer = editor.request("buildlog/colors", json!({"uri": uri, "range": range((0, 0), (2, 0))}));
    let on = |start, end| range((0, start), (0, end));
    assert_eq!(answer["hidden"], json!([on(1, 11), on(14, 18), on(19, 37), on(43, 56)]));
    let expected = json!([
        {"range": on(11, 14), "color": 1, "bold": true},
        {"range": on(37, 43), "color": "#ff8700", "bold": false},
        {"range": on(56, 57), "color": "#010203", "bold": false},
    ]);
    assert_eq!(answer["colors"], expected);
}

#[test]
fn the_lens_has_the_verdict_and_leads_to_the_cause() {
    let mut editor = Editor::start();
    let uri = editor.open_log(FAILED);
    let lens = editor.ask("codeLens", &uri)[0]["command"].take();
    assert!(text(&lens["title"]).starts_with("Failed: "));
    let location = editor.command(text(&lens["command"]), lens["arguments"].clone()).unwrap();
    assert_eq!(location["range"]["start"]["line"], 2);
    assert_eq!(editor.wait_for("window/showDocument", |_| true)["selection"], location["range"]);
}
