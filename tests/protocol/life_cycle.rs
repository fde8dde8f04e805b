use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::editor::{ERROR, Editor, FAILED, assert_has, filler, lines_of};
use crate::lsp_client::frame;

#[test]
fn ends_with_0_after_shutdown_and_exit() {
    let mut editor = Editor::start();
    editor.check(FAILED);
    let (status, stderr) = editor.shut_down();
    assert_eq!((status.code(), stderr.as_str()), (Some(0), ""));
}

#[test]
fn ends_with_1_on_exit_without_shutdown() {
    let mut editor = Editor::start();
    editor.notify("exit", Value::Null);
    assert_eq!(editor.wait_for_exit().0.code(), Some(1));
}

#[test]
fn refuses_requests_before_initialize_and_after_shutdown() {
    let mut editor = Editor::uninitialized();
    let params = json!({"textDocument": {"uri": "untitled:a"}});
    let ask = |editor: &mut Editor| editor.try_request("textDocument/foldingRange", params.clone());
    editor.open("untitled:a", FAILED);
    assert_eq!(ask(&mut editor).unwrap_err()["code"], -32002);
    editor.initialize(json!({"capabilities": {}}));
    assert_eq!(ask(&mut editor), Ok(Value::Null));
    assert_eq!(editor.try_request("initialize", json!({"capabilities": {}})).unwrap_err()["code"], -32600);
    editor.request("shutdown", Value::Null);
    assert_eq!(ask(&mut editor).unwrap_err()["code"], -32600);
}

#[test]
fn answers_earlier_requests_before_shutdown() {
    let mut editor = Editor::start();
    let uri = editor.open_log(FAILED);
    let id = editor.send_request("textDocument/codeLens", json!({"textDocument": {"uri": uri}}));
    editor.shut_down();
    assert!(editor.response(id).is_ok());
}

#[test]
fn names_a_mistake_in_the_options() {
    let params = json!({"capabilities": {}, "initializationOptions": {"extensions": "yes"}});
    let error = Editor::uninitialized().try_request("initialize", params).unwrap_err();
    assert_has(&error.to_string(), "initializationOptions");
}

#[test]
fn a_broken_stream_ends_it_with_a_message() {
    let cases: [(&[u8], &str); 5] = [
        (b"", "closed the stream"),
        (b"hello\r\n\r\n", "expected an LSP header"),
        (b"Content-Length: many\r\n\r\n", "Content-Length"),
        (b"Content-Length: 99999999999999\r\n\r\n", "over the limit"),
        (b"Content-Length: 50\r\n\r\n{}", "2 of a message's 50 bytes"),
    ];
    for (bytes, message) in cases {
        let mut editor = Editor::start();
        editor.send_bytes(bytes);
        editor.close_input();
        let (status, stderr) = editor.wait_for_exit();
        assert_eq!(status.code(), Some(1));
        assert_has(&stderr, message);
    }
}

#[test]
fn output_that_nobody_reads_ends_it_with_a_message() {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_buildlog-lsp"));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut server = command.stdin(Stdio::piped()).stdout(writer).stderr(Stdio::piped()).spawn().unwrap();
    let mut input = server.stdin.take().unwrap();
    // A process that another test starts can hold the pipe open for a moment.
    while input.write_all(&frame(br#"{"jsonrpc":"2.0","id":1,"method":"any"}"#)).is_ok() {}
    let output = server.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_has(&String::from_utf8_lossy(&output.stderr), "broken output stream");
}

#[test]
fn takes_a_line_of_20_megabytes() {
    let mut editor = Editor::start();
    let uri = editor.open_log(&format!("{}\n{ERROR}", "x".repeat(20 << 20)));
    editor.edit(&uri, 2, (0, 10 << 20), (0, 10 << 20), "é");
    assert_eq!(lines_of(&editor.diagnostics(&uri, Some(2))), [1]);
    assert_has(&editor.hover(&uri, 0, 15 << 20), "(line 2)");
    assert_eq!(editor.ask("semanticTokens/full", &uri)["data"][0], 1);
}

#[test]
fn goes_on_after_bad_messages() {
    let mut editor = Editor::start();
    editor.send_bytes(&frame(b"{not json"));
    assert_eq!(editor.receive(|message| message["error"].is_object())["error"]["code"], -32700);
    assert_eq!(editor.try_request("no/such", json!({})).unwrap_err()["code"], -32601);
    assert_eq!(editor.try_request("$/noSuch", json!({})).unwrap_err()["code"], -32601);
    assert_eq!(editor.try_request("textDocument/hover", json!({"position": 3})).unwrap_err()["code"], -32602);
    editor.notify("textDocument/didOpen", json!([]));
    editor.notify("$/cancelRequest", json!({"id": 999}));
    assert_eq!(lines_of(&editor.check(ERROR)), [0]);
}

#[test]
fn takes_invalid_bytes_and_half_surrogates() {
    let mut editor = Editor::start();
    let start = br#"{"jsonrpc":"2.0","method":"textDocument/didOpen","params":{"textDocument":{"uri":"untitled:a","languageId":"log","version":1,"text":""#;
    editor.send_bytes(&frame(
        &[start, &b"\xff\xfe\\n"[..], br#"a.c:1:2: error: \ud83d \ud83d\ude00 \\ud83d\n"}}}"#].concat(),
    ));
    let diagnostics = editor.diagnostics("untitled:a", Some(1));
    assert_eq!(lines_of(&diagnostics), [1]);
    assert_has(diagnostics[0]["message"].as_str().unwrap(), r"😀 \ud83d");
}

#[cfg(unix)]
#[test]
fn ends_when_the_editors_process_does() {
    let mut process = std::process::Command::new("sleep").arg("600").spawn().unwrap();
    let mut editor = Editor::with(|params| params["processId"] = process.id().into());
    process.kill().unwrap();
    process.wait().unwrap();
    let (status, stderr) = editor.wait_for_exit();
    assert_eq!(status.code(), Some(1));
    assert_has(&stderr, "is gone");
}

#[test]
fn unknown_and_closed_documents_get_null() {
    let mut editor = Editor::start();
    let closed = editor.open_log(FAILED);
    editor.close(&closed);
    for uri in [closed, editor.uri("never.log")] {
        editor.edit(&uri, 2, (0, 0), (0, 0), "x");
        for feature in ["foldingRange", "documentSymbol", "documentLink", "codeLens", "semanticTokens/full"] {
            assert_eq!(editor.ask(feature, &uri), Value::Null);
        }
        assert_eq!(editor.ask_at("hover", &uri, 2, 0), Value::Null);
        assert_eq!(editor.ask_in("inlayHint", &uri, 0, 9), Value::Null);
        assert!(editor.command("buildlog.nextCause", json!([uri, null])).is_err());
    }
}

#[test]
fn places_outside_the_text_get_nothing() {
    let mut editor = Editor::start();
    let uri = editor.open_log(FAILED);
    for feature in ["hover", "definition"] {
        assert_eq!(editor.ask_at(feature, &uri, u32::MAX, u32::MAX), Value::Null);
    }
    for (first, end) in [(100, u32::MAX), (u32::MAX, 0)] {
        assert_eq!(editor.ask_in("semanticTokens/range", &uri, first, end)["data"], json!([]));
        assert_eq!(editor.ask_in("inlayHint", &uri, first, end), json!([]));
        assert_eq!(editor.ask_in("codeAction", &uri, first, end), json!([]));
    }
}

#[test]
fn answers_under_the_editors_own_spelling_of_a_uri() {
    let mut editor = Editor::start();
    for uri in [
        "file:///logs/my build [1] é.log",
        "file:///logs/100% done.log",
        "file:///logs/a%5B1%5d.log",
        "untitled:Untitled-1",
    ] {
        editor.open(uri, FAILED);
        assert_eq!(editor.diagnostics(uri, Some(1))[1]["relatedInformation"][0]["location"]["uri"], uri);
        assert_has(&editor.hover(uri, 2, 0), "zlib.h");
        assert_eq!(editor.command("buildlog.nextCause", json!([uri, null])).unwrap()["uri"], uri);
    }
    assert_has(&editor.hover("file:///logs/a%5b1%5D.log", 2, 0), "zlib.h");
}

#[test]
fn holds_200_logs() {
    let mut editor = Editor::start();
    for number in 0..200 {
        editor.open(&format!("untitled:{number}"), &(filler(number) + ERROR));
    }
    for number in 0..200 {
        assert_eq!(lines_of(&editor.diagnostics(&format!("untitled:{number}"), Some(1))), [number]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn memory_is_flat_over_1000_opens_and_closes() {
    let mut editor = Editor::start();
    let log = format!("{}\n{FAILED}", "x".repeat(30_000));
    let mut kilobytes_after = |rounds: std::ops::Range<u32>| {
        for round in rounds {
            let uri = editor.uri(&format!("{round}/build.log"));
            editor.open(&uri, &log);
            editor.diagnostics(&uri, Some(1));
            editor.close(&uri);
            editor.diagnostics(&uri, None);
            editor.backlog.clear();
        }
        let status = std::fs::read_to_string(format!("/proc/{}/status", editor.process_id())).unwrap();
        let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
        resident.trim_end_matches("kB").trim().parse::<u64>().unwrap()
    };
    let (early, late) = (kilobytes_after(0..100), kilobytes_after(100..1000));
    // Keeping the texts alone would take 27 MB.
    assert!(late < early + 8000, "{early} kB grew to {late} kB");
}
