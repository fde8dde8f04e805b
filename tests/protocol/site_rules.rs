use serde_json::json;

use crate::editor::{ERROR, Editor, assert_has, lines_of, text};

const LOG: &str = "frob: the grammar is stale\n";

fn rule(fix: &str) -> String {
    format!(
        "[[rule]]\nid = \"frob/stale\"\npattern = '^frob: the grammar is stale'\nexplanation = \"It is old.\"\nfix = \"{fix}\"\n"
    )
}

#[test]
fn rules_load_again_when_their_file_changes() {
    let mut editor = Editor::start();
    assert!(editor.check(LOG).is_empty());
    let uri = editor.uri("build.log");
    for fix in ["Run `frob update`", "Ask the help desk"] {
        editor.write(".buildlog.toml", rule(fix));
        editor.wait_for_lines(&uri, &[0]);
        assert_has(&editor.hover(&uri, 0, 0), fix);
    }
    std::fs::remove_file(editor.path(".buildlog.toml")).unwrap();
    editor.wait_for_lines(&uri, &[]);
}

#[test]
fn the_workspaces_rules_hold_for_logs_from_elsewhere() {
    let mut editor = Editor::start();
    editor.write(".buildlog.toml", rule("x"));
    for uri in ["untitled:Untitled-1", "file:///downloads/ci.log"] {
        editor.open(uri, LOG);
        assert_eq!(editor.diagnostics(uri, Some(1))[0]["code"], "frob/stale");
    }
    let folder = json!({"uri": editor.uri(""), "name": "project"});
    editor.notify("workspace/didChangeWorkspaceFolders", json!({"event": {"added": [], "removed": [folder]}}));
    editor.wait_for_lines("untitled:Untitled-1", &[]);
}

#[test]
fn a_mistake_is_shown_with_file_line_and_cause_while_the_rest_works() {
    let mut editor = Editor::start();
    let config = editor.write(
        ".buildlog.toml",
        rule("x") + "[[rule]]\nid = \"frob/bad\"\npattern = 'open (group'\nexplanation = \"x\"\n",
    );
    assert_eq!(editor.check(&format!("{LOG}{ERROR}")).len(), 2);
    let mistakes = editor.diagnostics(&config, None);
    let [line @ 5..=7] = lines_of(&mistakes)[..] else { panic!("{mistakes:?}") };
    assert_has(text(&mistakes[0]["message"]), "group");
    assert_has(&editor.message(), &format!(".buildlog.toml:{}: ", line + 1));

    editor.write(".buildlog.toml", rule("x"));
    editor.wait_for_lines(&config, &[]);
}

#[test]
fn silencing_a_rule_writes_the_projects_file() {
    let mut editor = Editor::start();
    editor.write(".buildlog.toml", format!("# ours\n{}", rule("x")));
    assert_eq!(editor.check(LOG).len(), 1);
    let uri = editor.uri("build.log");
    editor.command("buildlog.silenceRule", json!([uri, "frob/stale"])).unwrap();
    editor.wait_for_lines(&uri, &[]);
    let written = std::fs::read_to_string(editor.path(".buildlog.toml")).unwrap();
    assert_has(&written, "# ours");
    assert_has(&written, "silence");
}

#[test]
fn silencing_makes_the_file_at_the_workspaces_root() {
    let mut editor = Editor::start();
    let uri = editor.write("out/build.log", "");
    editor.open(&uri, "a.c:1:2: warning: odd code\n");
    let rule = editor.diagnostics(&uri, Some(1))[0]["code"].take();
    editor.command("buildlog.silenceRule", json!([uri, rule])).unwrap();
    editor.wait_for_lines(&uri, &[]);
    assert_has(&std::fs::read_to_string(editor.path(".buildlog.toml")).unwrap(), text(&rule));
}

#[cfg(unix)]
#[test]
fn silencing_does_not_write_through_a_link() {
    let mut editor = Editor::start();
    editor.write("other.toml", rule("x"));
    std::os::unix::fs::symlink(editor.path("other.toml"), editor.path(".buildlog.toml")).unwrap();
    let uri = editor.open_log(LOG);
    assert_has(
        &editor.command("buildlog.silenceRule", json!([uri, "frob/stale"])).unwrap_err().to_string(),
        "symbolic link",
    );
    assert_eq!(std::fs::read_to_string(editor.path("other.toml")).unwrap(), rule("x"));
}
