use serde_json::{Value, json};
use tower_lsp_server::ls_types::Uri;

use crate::editor::{ERROR, Editor, FAILED, assert_has, lines_of, list, text};

const SCRIPT: &str = "cd /build/app && gcc -O2 -c src/main.c -o main.o";

fn failing_command(log: &str) -> Value {
    let mut editor = Editor::start();
    let uri = editor.open_log(log);
    editor.command("buildlog.copyCommand", json!([uri, null])).unwrap()
}

#[test]
fn next_cause_goes_round_the_causes() {
    let mut editor = Editor::start();
    let uri = editor.open_log(&format!(
        "{FAILED}gcc -c b.c\nb.c:9:1: error: too few arguments to function 'f'\nmake: *** [Makefile:9: b.o] Error 1\n"
    ));
    let mut from = |line: Value| {
        editor.command("buildlog.nextCause", json!([uri, line])).unwrap()["range"]["start"]["line"].take()
    };
    let first = from(Value::Null);
    let second = from(first.clone());
    assert_eq!([&first, &second, &from(second.clone()), &from(0.into())], [2, 8, 2, 2]);
}

#[test]
fn copies_the_failing_command_with_its_directory() {
    let mut editor = Editor::start();
    let uri = editor.open_log(FAILED);
    for line in [Value::Null, 1.into(), 3.into(), 6.into()] {
        assert_eq!(editor.command("buildlog.copyCommand", json!([uri, line])).unwrap(), SCRIPT);
        assert_eq!(editor.wait_for("buildlog/copy", |_| true)["text"], SCRIPT);
    }
}

#[test]
fn finds_the_command_among_those_of_a_parallel_build() {
    assert_eq!(failing_command(&format!("gcc -c src/main.c\ngcc -c src/domain.c\n{ERROR}")), "gcc -c src/main.c");
    assert_eq!(failing_command(&format!("gcc -c src/other.c\nsomething else\n{ERROR}")), Value::Null);
}

#[test]
fn the_command_has_its_environment_with_secrets_masked() {
    let script = failing_command(&format!(
        "+ export CPATH=/opt/include\n+ export API_TOKEN=s3cr3tvalue99\n+ gcc -c src/main.c\n{ERROR}"
    ));
    let script = text(&script);
    assert!(
        script.starts_with("export CPATH=/opt/include\nexport API_TOKEN=") && script.ends_with("\ngcc -c src/main.c"),
        "{script}"
    );
    assert!(!script.contains("s3cr3t"));
}

#[test]
fn finds_the_command_that_a_wrapper_shows() {
    let github = "##[group]Run ./configure\n./configure\nmake\nshell: /usr/bin/bash -e {0}\nenv:\n  CFLAGS: -O2 -g\n##[endgroup]\n";
    let cases = [
        ("FAILED: gen/a.c\ncd /build && python3 gen.py a.c\nreading\n", "cd /build && python3 gen.py a.c"),
        ("$ cd src\n$ make all\nreading\n", "make all"),
        ("+ make all\n+ tee build.log\n", "make all"),
        ("Step 3/5 : RUN make all\nreading\n", "make all"),
        ("== 2026-01-02 03:04:05,000 run.py:1 INFO running cmd: make -j 8\nreading\n", "make -j 8"),
        (
            "== 2026-01-02 03:04:05,000 run.py:1 INFO Running shell command in /build:\n\tmake -j 8\n",
            "cd /build && make -j 8",
        ),
        (github, "export CFLAGS='-O2 -g'\n./configure\nmake"),
    ];
    for (start, script) in cases {
        assert_eq!(failing_command(&format!("{start}{ERROR}")), script);
    }
    assert_has(text(&failing_command(&format!("EXEC\t/build\tcmake --build .\nreading\n{ERROR}"))), "cmake --build .");
    assert_eq!(failing_command("+ frob --all\nrun.sh: line 2: frob: command not found\n"), "frob --all");
}

#[test]
fn does_not_take_the_command_of_another_job_or_an_action() {
    let bazel = "(cd /execroot && \\\n  exec env - \\\n  /bin/gen other)\none\ntwo\nthree\n";
    assert_eq!(failing_command("gcc -o app main.o\nmake: *** No rule to make target 'instal'.  Stop.\n"), Value::Null);
    for start in
        [bazel, "+ CategoryInfo : NotSpecified\n", "##[group]Run actions/cache@v4\nwith:\n  key: a\n##[endgroup]\n"]
    {
        assert_eq!(failing_command(&format!("{start}{ERROR}")), Value::Null);
    }
}

#[test]
fn quotes_the_directory() {
    let script = failing_command(&FAILED.replace("/build/app", "/build/my $(app)"));
    assert!(text(&script).starts_with("cd '/build/my $(app)' && gcc"), "{script}");
}

#[test]
fn copies_a_masked_excerpt() {
    let mut editor = Editor::start();
    let uri = editor.open_log("a.c:1:2: error: cannot use https://bot:hunter2pass@example.org/x\n");
    let excerpt = editor.command("buildlog.copyExcerpt", json!([uri, null])).unwrap();
    assert_has(text(&excerpt), "cannot use");
    assert!(!text(&excerpt).contains("hunter2pass"));
    assert_eq!(editor.wait_for("buildlog/copy", |_| true)["text"], excerpt);
}

#[test]
fn without_extensions_a_copy_opens_as_a_file_until_the_end() {
    let mut editor = Editor::with(|params| params["initializationOptions"] = Value::Null);
    let uri = editor.open_log(FAILED);
    assert_eq!(editor.command("buildlog.copyCommand", json!([uri, null])).unwrap(), SCRIPT);
    let shown: Uri = text(&editor.wait_for("window/showDocument", |_| true)["uri"]).parse().unwrap();
    let path = shown.to_file_path().unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), SCRIPT);
    editor.shut_down();
    assert!(!path.exists());
    assert!(
        !editor
            .backlog
            .iter()
            .any(|message| message["method"].as_str().is_some_and(|method| method.starts_with("buildlog/")))
    );
}

#[test]
fn the_plainest_editor_gets_messages() {
    let mut editor = Editor::with(|params| *params = json!({"capabilities": {}}));
    let uri = editor.open_log(FAILED);
    editor.command("buildlog.copyCommand", json!([uri])).unwrap();
    assert_eq!(editor.message(), SCRIPT);
    editor.command("buildlog.nextCause", json!([uri])).unwrap();
    assert_has(&editor.message(), "Line 3: ");
}

#[test]
fn offers_actions_on_problems_and_commands_alone() {
    let mut editor = Editor::start();
    let uri = editor.open_log(&format!("{FAILED}\n\nthe end\n"));
    let mut on = |line| {
        let actions = editor.ask_in("codeAction", &uri, line, line);
        list(&actions)
            .iter()
            .map(|action| text(&action["command"]["command"]).replace("buildlog.", ""))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        [on(1), on(2), on(6), on(9)],
        ["copyCommand", "copyCommand copyExcerpt silenceRule", "nextCause copyCommand copyExcerpt silenceRule", ""]
    );
}

#[test]
fn bad_arguments_get_an_error() {
    let mut editor = Editor::start();
    let uri = editor.open_log(FAILED);
    let cases = [
        ("buildlog.nope", json!([uri]), "unknown command"),
        ("buildlog.nextCause", json!([]), "URI"),
        ("buildlog.copyCommand", json!([uri, -1]), "line number"),
        ("buildlog.silenceRule", json!([uri, "no/rule"]), "no rule"),
        ("buildlog.compare", json!([uri, editor.uri("gone.log")]), "Cannot read gone.log"),
    ];
    for (command, arguments, message) in cases {
        assert_has(text(&editor.command(command, arguments).unwrap_err()["message"]), message);
    }
}

#[test]
fn a_baseline_demotes_what_the_passing_log_had_too() {
    let mut editor = Editor::start();
    let log = |version: &str, end: &str| {
        format!("Successfully installed numpy-{version}\nold.c:1:2: error: known trouble\n{end}")
    };
    let passing = editor.write("good.log", log("1.26.4", ""));
    let uri = editor.open_log(&log("2.0.1", ERROR));
    let root_cause = |editor: &mut Editor| lines_of(&editor.diagnostics(&uri, Some(1)))[0];
    assert_eq!(root_cause(&mut editor), 1);

    let answer = editor.command("buildlog.compare", json!([uri, passing])).unwrap();
    assert_eq!(answer, json!({"versions": [{"package": "numpy", "before": "1.26.4", "after": "2.0.1"}]}));
    assert_eq!(root_cause(&mut editor), 2);
    assert_has(&editor.hover(&uri, 0, 0), "`1.26.4` → `2.0.1`");
    editor.wait_for("workspace/codeLens/refresh", |_| true);

    assert_eq!(editor.command("buildlog.compare", json!([uri, null])).unwrap(), json!({"versions": []}));
    assert_eq!(root_cause(&mut editor), 1);
}
