use serde_json::{Value, json};

use crate::editor::{Editor, FAILED, list};
use crate::lsp_client::range;

#[test]
fn a_path_from_another_machine_leads_to_the_workspace() {
    let mut editor = Editor::start();
    let (source, makefile) = (editor.write("src/main.c", ""), editor.write("Makefile", ""));
    let uri = editor.open_log(FAILED);
    let expected = json!([
        {"range": range((2, 0), (2, 15)), "target": format!("{source}#L3,10")},
        {"range": range((6, 11), (6, 21)), "target": format!("{makefile}#L7")},
    ]);
    assert_eq!(editor.ask("documentLink", &uri), expected);
    for line in [2, 4] {
        assert_eq!(editor.ask_at("definition", &uri, line, 20), json!({"uri": source, "range": range((2, 9), (2, 9))}));
    }
}

#[test]
fn definition_works_on_any_line_and_through_colours() {
    let mut editor = Editor::start();
    let (first, second) = (editor.write("lib/a.ts", ""), editor.write("lib/b.ts", ""));
    let uri = editor.open_log("see \x1b[96mlib/a.ts\x1b[0m:\x1b[93m12\x1b[0m and C:\\ci\\lib\\b.ts(4,2) or gone.c:3\n");
    assert_eq!(editor.ask_at("definition", &uri, 0, 0), json!({"uri": first, "range": range((11, 0), (11, 0))}));
    assert_eq!(editor.ask_at("definition", &uri, 0, 45), json!({"uri": second, "range": range((3, 1), (3, 1))}));
    assert_eq!(editor.ask_at("definition", &uri, 0, 64), Value::Null);
}

#[test]
fn links_the_log_that_a_message_refers_to() {
    let mut editor = Editor::start();
    let other = editor.write("config.log", "");
    let uri =
        editor.open_log("configure: error: C compiler cannot create executables\nSee `config.log' for more details\n");
    assert_eq!(list(&editor.ask("documentLink", &uri)), [json!({"range": range((1, 5), (1, 15)), "target": other})]);
    assert_eq!(editor.ask_at("definition", &uri, 1, 0)["uri"], other);
}

#[test]
fn never_links_a_device_or_a_missing_file() {
    let mut editor = Editor::start();
    let uri = editor.open_log("/dev/null:1:2: error: one\nsrc/gone.c:1:2: error: two\n");
    assert_eq!(editor.ask("documentLink", &uri), json!([]));
    assert_eq!(editor.ask_at("definition", &uri, 0, 2), Value::Null);
}
