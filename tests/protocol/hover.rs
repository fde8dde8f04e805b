use crate::editor::{ERROR, Editor, FAILED, assert_has};

fn hover(log: &str, line: u32, column: u32) -> String {
    let mut editor = Editor::start();
    let uri = editor.open_log(log);
    editor.hover(&uri, line, column)
}

#[test]
fn explains_a_problem_on_every_line_of_its_message() {
    let on_headline = hover(FAILED, 2, 20);
    assert_has(&on_headline, "Root cause");
    assert_has(&on_headline, "**Fix:**");
    assert_eq!(hover(FAILED, 4, 0), on_headline);
}

#[test]
fn explains_every_repeat() {
    for line in [1, 2999] {
        assert_has(&hover(&ERROR.repeat(3000), line, 0), "3000 times");
    }
    assert_has(&hover(&FAILED.repeat(2), 10, 0), "2 times, listed at [line 3]");
}

#[test]
fn a_consequence_names_and_links_its_cause() {
    let text = hover(FAILED, 6, 0);
    assert_has(&text, "Caused by [line 3](file://");
    assert_has(&text, "build.log#L3): `");
    assert_has(&text, "zlib.h");
}

#[test]
fn explains_exit_codes_and_signals_on_any_line() {
    let log = "notes\nthe probe gave exit code 137 and later signal 11\n";
    assert_has(&hover(log, 1, 26), "SIGKILL");
    assert_has(&hover(log, 1, 42), "SIGSEGV");
    assert_eq!(hover(log, 1, 1), "");
}

#[test]
fn demangles_the_name_under_the_cursor() {
    let log = "notes\nT _ZN3app5parseEPKc _RNvCs1234_4demo3run\n";
    assert_has(&hover(log, 1, 5), "app::parse(char const*)");
    assert_has(&hover(log, 1, 25), "demo::run");
}

#[test]
fn groups_a_long_compiler_command() {
    let log = "notes\n/usr/bin/c++ -DNDEBUG -DWITH_ZLIB=1 -I/build/app/include -isystem /opt/zlib/include -O2 -fPIC -o a.o -c a.cpp -lz\n";
    let text = hover(log, 1, 3);
    assert_has(&text, "**Defines:** `-DNDEBUG` `-DWITH_ZLIB=1`");
    assert_has(&text, "**Includes:** `-I/build/app/include` `-isystem /opt/zlib/include`");
    assert_has(&text, "**Libraries:** `-lz`");
}

#[test]
fn the_first_line_has_the_verdict_and_where_the_time_went() {
    let log = format!("2026-01-02T03:00:00.0000000Z start\n2026-01-02T03:10:00.0000000Z linked the library\n{ERROR}");
    let text = hover(&log, 0, 0);
    assert_has(&text, "Failed");
    assert_has(&text, "Slowest");
    assert_has(&text, "#L2)");
}

#[test]
fn log_text_cannot_become_a_link_or_html() {
    let log = "cc a.c\na.c:1:2: error: ` [run](command:quit) <img src=x> ![i](https://example.org/i.png)\nmake: *** [all] Error 1\n";
    // What stands in code or after a backslash is text.
    let plain = regex::Regex::new(r"\\.|``.*?``|`[^`]*`").unwrap();
    for line in [0, 2] {
        let text = hover(log, line, 0);
        assert_has(&text, "quit");
        let rest = plain.replace_all(&text, "");
        assert!(!["](command", "<img", "!["].iter().any(|markup| rest.contains(markup)), "{rest}");
    }
}

#[test]
fn a_root_cause_on_the_first_line_is_not_said_twice() {
    let text = hover("make: *** No rule to make target 'instal'.  Stop.\n", 0, 0);
    assert!(text.contains("Root cause") && !text.contains("Failed"), "{text}");
}
