use serde_json::{Value, json};

use crate::editor::{ERROR, Editor, FAILED, assert_has, lines_of, text, word};
use crate::lsp_client::range;

#[test]
fn the_cause_comes_first_and_its_consequence_is_quieter_and_links_to_it() {
    let diagnostics = Editor::start().check(FAILED);
    assert_eq!(lines_of(&diagnostics), [2, 6]);
    let [cause, consequence] = &diagnostics[..] else { unreachable!() };
    assert_eq!((&cause["severity"], &cause["data"]["rank"]), (&json!(1), &json!(1)));
    assert_has(text(&cause["code"]), "/");
    assert!(consequence["severity"].as_u64() > Some(1));
    assert_eq!(consequence["data"]["rank"], Value::Null);
    assert_eq!(consequence["relatedInformation"][0]["location"]["range"], cause["range"]);
}

#[test]
fn a_repeated_problem_is_one_diagnostic_with_a_count() {
    let diagnostics = Editor::start().check(&ERROR.repeat(7));
    assert_eq!(diagnostics.len(), 1);
    assert_has(text(&diagnostics[0]["message"]), "(7 times)");
}

#[test]
fn underlines_the_message_in_each_encoding() {
    let log = "2026-01-02T03:04:05.0000000Z \x1b[1ma.c:1:2: error: 😀漢\x1b[0m\r\n";
    for (encoding, width) in [("utf-8", 7), ("utf-16", 3), ("utf-32", 2)] {
        let mut editor = Editor::with_encoding(encoding);
        assert_eq!(editor.capabilities["positionEncoding"], encoding);
        assert_eq!(editor.check(log)[0]["range"], range((0, 33), (0, 49 + width)));
    }
}

#[test]
fn says_so_when_findings_are_capped() {
    let warnings: String =
        (0..1200).map(|number| format!("a.c:{number}:1: warning: something about {}\n", word(number))).collect();
    let diagnostics = Editor::start().check(&(warnings + ERROR));
    assert_eq!(diagnostics.len(), 1000);
    assert_eq!(lines_of(&diagnostics[..1]), [1200]);
    assert_eq!(diagnostics[999]["message"], "202 less important findings are not shown.");
}

#[test]
fn closing_clears_them() {
    let mut editor = Editor::start();
    editor.check(FAILED);
    let uri = editor.uri("build.log");
    editor.close(&uri);
    assert!(editor.diagnostics(&uri, None).is_empty());
}

#[test]
fn a_summary_follows_each_analysis() {
    let mut editor = Editor::start();
    editor.open_log(FAILED);
    let summary = editor.wait_for("buildlog/summary", |_| true);
    assert_eq!([&summary["outcome"], &summary["version"], &summary["lines"]], [&json!("failed"), &json!(1), &json!(7)]);
    assert_has(text(&summary["verdict"]), "(line 3)");
    assert_eq!(summary["causes"][0]["range"]["start"]["line"], 2);
}

#[test]
fn text_that_is_no_build_gets_no_verdict() {
    let mut editor = Editor::start();
    for log in ["", "\0\u{1}\u{2}\n", "GET /index.html 200\nuser logged in\n"] {
        assert!(editor.check(log).is_empty());
        let uri = editor.uri("build.log");
        assert_eq!(editor.ask("codeLens", &uri), json!([]));
        assert_eq!(editor.hover(&uri, 0, 0), "");
    }
}

#[test]
fn the_root_causes_consequences_keep_their_diagnostics_among_many_warnings() {
    let warnings: String = (0..1200).map(|n| format!("{}.c:1:1: warning: unused\n", word(n))).collect();
    let diagnostics = Editor::start().check(&format!("{warnings}{FAILED}"));
    assert_eq!(diagnostics.len(), 1000);
    assert!(lines_of(&diagnostics).contains(&1206));
}
