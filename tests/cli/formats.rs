//! The formats for programs and for sharing.

use serde_json::json;

use crate::{ECHO_RULE, FAILED, PASSED, Project};

#[test]
fn json_has_the_fields_that_scripts_rely_on() {
    let project = Project::new().with("a.log", FAILED);
    let run = project.run("check --format json a.log");
    assert_eq!(run.stdout.lines().count(), 1);
    let log = run.json();
    assert_eq!([&log["file"], &log["lines"], &log["outcome"]], [&json!("a.log"), &json!(6), &json!("failed")]);
    let cause = json!({
        "line": 2, "start_line": 2, "severity": "error", "rank": 1, "count": 1, "caused_by": null,
        "rule": "gcc/missing-header", "source": {"path": "src/app.c", "line": 3, "column": 10},
    });
    let consequence = json!({"line": 6, "end_line": 6, "rank": null, "caused_by": 2, "fix": null});
    for (index, expected) in [cause, consequence].iter().enumerate() {
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(log["problems"][index].get(key), Some(value), "{key}");
        }
    }
    for key in ["message", "explanation", "fix"] {
        assert!(log["problems"][0][key].as_str().unwrap().contains("frob.h"), "{key}");
    }
}

#[test]
fn json_folds_count_lines_from_one() {
    let log: String = (1..=60).map(|n| format!("[{n}/90] Building C object f{n}.o\n")).collect();
    let fold = &Project::new().pipe(log + FAILED, "check --format json -").json()["folds"][0];
    assert_eq!((&fold["start_line"], &fold["collapsed"]), (&json!(1), &json!(true)));
    assert!(fold["label"].is_string() && fold["end_line"].as_u64() > Some(50), "{fold}");
}

#[test]
fn sarif_is_one_document_with_results_at_their_sources() {
    let project = Project::new()
        .with("ci [1]/a.log", FAILED.replace("src/app.c", "/builds/acme/src/app.c"))
        .with("good.log", PASSED)
        .with("src/app.c", "");
    let run = project.run("check --format sarif . gone.log");
    run.refuses("gone.log");
    let sarif = run.json();
    assert_eq!(sarif["version"], "2.1.0");
    let run = &sarif["runs"][0];
    let place = |result: usize, key: &str| &run["results"][result][key][0]["physicalLocation"];
    let source = json!({"artifactLocation": {"uri": "src/app.c"}, "region": {"startLine": 3, "startColumn": 10}});
    let in_log = |line| json!({"artifactLocation": {"uri": "./ci%20%5B1%5D/a.log"}, "region": {"startLine": line}});
    assert_eq!(place(0, "locations"), &source);
    assert_eq!(place(0, "relatedLocations"), &in_log(2));
    assert_eq!(place(1, "locations"), &in_log(6));
    assert!(run["tool"]["driver"]["rules"].as_array().unwrap().contains(&json!({"id": run["results"][0]["ruleId"]})));
    assert_eq!(run["invocations"][0]["executionSuccessful"], false);
    assert_eq!(project.run("check --format sarif good.log").json()["runs"][0]["results"], json!([]));
}

#[test]
fn annotations_stand_at_the_source_or_else_in_the_log() {
    let project = Project::new().with("a,b.log", FAILED).with("good.log", PASSED);
    project.run("check --format github a,b.log").prints("::error file=a%2Cb.log,line=2,title=");
    assert_eq!(project.run("check --format github good.log").stdout, "");
    let run = project.with("lib/src/app.c", "").run("check --format github a,b.log");
    run.prints("::error file=lib/src/app.c,line=3,col=10,title=").prints("%0AFix: ");
}

#[test]
fn log_text_cannot_start_a_workflow_command() {
    let log = "frob broke: 100%0A::add-mask::x ##[group]y\n  ::stop-commands::z\n";
    let run = Project::new().with(".buildlog.toml", ECHO_RULE).pipe(log, "check --format github -");
    assert_eq!(run.stdout.lines().count(), 1);
    run.prints("100%250A::add-mask").never_prints("##[");
}

#[test]
fn log_text_cannot_send_escape_codes() {
    let log = "frob broke: a\x1b]52;c;eA==\x07b\u{9b}2J\u{202e}c\x08\x1b\n  d\x1bP\x0e\n";
    let project = Project::new().with(".buildlog.toml", ECHO_RULE);
    for command in ["check -", "check --format github -", "check --format markdown -", "digest -"] {
        let run = project.pipe(log, command);
        run.prints("frob broke").never_prints("\u{202e}");
        assert!(!run.stdout.contains(|c: char| c.is_control() && c != '\n'), "{:?}", run.stdout);
    }
}

#[test]
fn log_text_is_only_text_in_markdown() {
    use pulldown_cmark::{Event, Options, Parser, Tag};

    let log = "frob broke: ` ![a](https://example.org/a) <img src=x> `` [b](command:b) <https://example.org>\n  ```\n  <h1>\n";
    let run = Project::new().with(".buildlog.toml", ECHO_RULE).pipe(log, "check --format markdown -");
    run.prints("## `stdin`: Failed: ").prints("### Line 1: ").prints("**Fix:** Run ");
    for event in Parser::new_ext(&run.stdout, Options::all()) {
        let acts =
            matches!(event, Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. } | Tag::Image { .. }));
        assert!(!acts, "{event:?} in:\n{}", run.stdout);
    }
}

#[test]
fn what_is_made_for_sharing_masks_secrets() {
    let log = "frob broke: https://ci:swordfish@example.org/a\n  with API_TOKEN=swordfish\n";
    let project = Project::new().with(".buildlog.toml", ECHO_RULE).with("a.log", log);
    for format in ["sarif", "github", "markdown"] {
        let command = format!("check --format {format} a.log");
        project.run(&command).prints("https://***@example.org").never_prints("swordfish");
        project.run(&format!("{command} --show-secrets")).prints("swordfish");
    }
    project.run("digest a.log").prints("API_TOKEN=***").never_prints("swordfish");
}
