//! Logs that the server reads itself, and digests.

use std::io::Write;

use serde_json::{Value, json};

use crate::editor::{ERROR, Editor, FAILED, assert_has, filler, lines_of, list, text};

fn open_file(editor: &mut Editor, name: &str, content: impl AsRef<[u8]>) -> String {
    let uri = editor.write(name, content);
    editor.notify("buildlog/openFile", json!({"uri": uri}));
    uri
}

fn append(editor: &Editor, name: &str, text: &str) {
    std::fs::File::options().append(true).open(editor.path(name)).unwrap().write_all(text.as_bytes()).unwrap();
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_file_gives_what_its_text_gives() {
    let log = filler(10_000) + FAILED;
    let utf16: Vec<u8> = format!("\u{feff}{log}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut editor = Editor::start();
    editor.write("src/main.c", "");
    let answers = |editor: &mut Editor, uri: &str, version| {
        let at_cause = ["hover", "definition"].map(|feature| editor.ask_at(feature, uri, 10_002, 0));
        let tokens = editor.ask_in("semanticTokens/range", uri, 9990, 10_010);
        let command = editor.command("buildlog.copyCommand", json!([uri, null])).unwrap();
        json!([editor.diagnostics(uri, version), at_cause, tokens, command, editor.ask("foldingRange", uri)])
            .to_string()
            .replace(uri, "URI")
    };
    let sent = editor.open_log(&log);
    let expected = answers(&mut editor, &sent, Some(1));
    for (name, content) in [
        ("a [é].log", log.clone().into_bytes()),
        ("b.log.gz", gzip(&log)),
        ("c.log", utf16),
        ("d.log", format!("\u{feff}{log}").into()),
    ] {
        let uri = open_file(&mut editor, name, content);
        assert_eq!(answers(&mut editor, &uri, None), expected, "{name}");
    }
}

#[test]
fn reading_a_big_file_shows_progress() {
    let mut editor = Editor::start();
    let uri = open_file(&mut editor, "big.log", format!("{}\n", "x".repeat(1 << 20)).repeat(20) + ERROR);
    let token = editor.wait_for("window/workDoneProgress/create", |_| true)["token"].take();
    let mut next = || editor.wait_for("$/progress", |progress| progress["token"] == token)["value"].take();
    let (begin, report) = (next(), next());
    assert_eq!([&begin["kind"], &begin["title"], &report["kind"]], ["begin", "Reading big.log", "report"]);
    assert!(begin["percentage"].as_u64() < report["percentage"].as_u64());
    editor.wait_for("$/progress", |progress| progress["value"]["kind"] == "end");
    editor.wait_for_lines(&uri, &[20]);
}

#[test]
fn a_lone_cr_ends_a_line_if_the_editor_says_so() {
    for (ends_line, line) in [(false, 2), (true, 5)] {
        let mut editor =
            Editor::with(|params| params["initializationOptions"]["carriageReturnEndsLine"] = ends_line.into());
        let uri = open_file(&mut editor, "a.log", format!("10%\r50%\rdone\r\nnext\r\r\n{ERROR}"));
        assert_eq!(lines_of(&editor.diagnostics(&uri, None)), [line]);
    }
}

#[test]
fn follows_appends_and_half_lines() {
    let mut editor = Editor::start();
    let uri = open_file(&mut editor, "a.log", filler(5000));
    editor.wait_for_lines(&uri, &[]);
    append(&editor, "a.log", &format!("{ERROR}b.c:1:2: err"));
    editor.wait_for_lines(&uri, &[5000]);
    append(&editor, "a.log", "or: second half\n");
    editor.wait_for_lines(&uri, &[5000, 5001]);
    assert_eq!(list(&editor.ask_in("semanticTokens/range", &uri, 5001, 5002)["data"]).len(), 10);
}

#[test]
fn follows_truncation_rewriting_rotation_and_deletion() {
    let mut editor = Editor::start();
    let uri = open_file(&mut editor, "a.log", filler(500) + ERROR);
    editor.wait_for_lines(&uri, &[500]);
    for lines in [200, 900] {
        std::fs::write(editor.path("a.log"), filler(lines) + ERROR).unwrap();
        editor.wait_for_lines(&uri, &[lines as u64]);
    }
    editor.write("a.log", filler(1000) + ERROR);
    editor.wait_for_lines(&uri, &[1000]);

    std::fs::remove_file(editor.path("a.log")).unwrap();
    editor.wait_for("buildlog/summary", |summary| text(&summary["verdict"]).starts_with("Cannot read a.log"));
    editor.wait_for_lines(&uri, &[]);
    editor.write("a.log", ERROR);
    editor.wait_for_lines(&uri, &[0]);

    editor.notify("buildlog/closeFile", json!({"uri": uri}));
    editor.wait_for_lines(&uri, &[]);
    assert_eq!(editor.ask("foldingRange", &uri), Value::Null);
}

#[test]
fn survives_a_file_cut_short_while_it_is_read() {
    let mut editor = Editor::start();
    let uri = open_file(&mut editor, "a.log", filler(1000).repeat(200));
    std::fs::write(editor.path("a.log"), ERROR).unwrap();
    editor.wait_for_lines(&uri, &[0]);
}

#[test]
fn the_editors_text_goes_before_the_file() {
    let mut editor = Editor::start();
    let uri = open_file(&mut editor, "a.log", ERROR);
    editor.wait_for_lines(&uri, &[0]);
    editor.open(&uri, &format!("\n{ERROR}"));
    editor.wait_for_lines(&uri, &[1]);
    editor.close(&uri);
    editor.wait_for_lines(&uri, &[0]);
}

#[test]
fn says_why_a_file_cannot_be_read() {
    let mut editor = Editor::start();
    let cut_archive = editor.write("cut.gz", &gzip(&filler(1000))[..40]);
    let cases = [
        (editor.uri("gone.log"), "Cannot read gone.log"),
        (editor.uri(""), "a folder"),
        ("untitled:a".into(), "not a local file"),
        (cut_archive, "cut.gz"),
    ];
    for (uri, message) in cases {
        editor.notify("buildlog/openFile", json!({"uri": uri}));
        assert_has(&editor.message(), message);
        assert!(editor.try_request("buildlog/digest", json!({"uri": uri, "digestUri": "digest:a"})).is_err());
    }
}

#[test]
fn a_digest_has_diagnostics_and_hovers_and_leads_back_to_the_log() {
    let copying: String = (0..500).map(|number| format!("copying item {number}\n")).collect();
    let log = copying + FAILED;
    let mut editor = Editor::start();
    for uri in [open_file(&mut editor, "a.log.gz", gzip(&log)), editor.open_log(&log)] {
        let view = "buildlog:/view";
        let digest = editor.request("buildlog/digest", json!({"uri": uri, "digestUri": view}));
        let rows: Vec<_> = text(&digest["text"]).lines().collect();
        assert!(rows.len() < 40 && rows.len() == list(&digest["lines"]).len());
        let row = list(&digest["lines"]).iter().position(|line| line == 502).unwrap();

        editor.open(view, "ignored");
        let diagnostics = editor.diagnostics(view, None);
        let place = &diagnostics[0]["range"]["start"];
        assert_eq!(place["line"], row);
        assert!(rows[row][place["character"].as_u64().unwrap() as usize..].starts_with("src/main.c:3:10"));
        assert_eq!(diagnostics[1]["relatedInformation"][0]["location"]["uri"], view);
        assert_eq!(editor.hover(view, row as u32, 0), editor.hover(&uri, 502, 0));
        let origin = editor.ask_at("definition", view, row as u32, 0);
        assert_eq!((&origin["uri"], &origin["range"]["start"]["line"]), (&json!(uri), &json!(502)));
        assert_eq!(editor.command("buildlog.nextCause", json!([view, null])).unwrap()["range"]["start"], *place);

        editor.close(view);
        assert!(editor.diagnostics(view, None).is_empty());
    }
}
