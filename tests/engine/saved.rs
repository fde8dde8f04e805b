//! Logs as people really save them give what the clean log gives.

use crate::{PIP_CYTHON, SHOWCASE, analyze, findings, lines, word};

const MAKE: &str = "make[1]: Entering directory '/srv/café'
gcc -c größe.c
größe.c:3:9: error: ‘寸法’ undeclared (first use in this function)
    3 |     int 😀 = 寸法;
      |         ^~
make[1]: *** [Makefile:2: größe.o] Error 1
";

/// What goes before and after each line.
pub const WRAPPINGS: [(&[u8], &[u8]); 18] = [
    (b"", b"\r"),
    (b"", b"\r\r"),
    (b"\0", b"\0"),
    (b"\xff", b"\xc3"),
    (b"\x1b[1;31m", b"\x1b[0m\x1b[K"),
    (b"\x1b(B\x1b[m", b""),
    (b"\x1b]8;;file:///srv/a\x07", b"\x1b]8;;\x1b\\"),
    (b"[1;31m", b"[0m"),
    (b"Receiving 10%\rReceiving 90%\r", b""),
    (b"2026-01-02T03:04:05.6789012Z ", b""),
    (b"build\tRun make\t2026-01-02T03:04:05.6789012Z ", b""),
    (b"[2026-01-02T03:04:05.678Z] ", b""),
    (b"[03:04:05] \x1b[0m", b"\r"),
    (b"(03:04:05) ", b""),
    (b"[  123s] ", b""),
    (b"@shop/web:build: ", b""),
    (b"apps/web test: ", b""),
    (" │ │ ".as_bytes(), b""),
];

pub fn wrapped(log: &str, (before, after): (&[u8], &[u8])) -> Vec<u8> {
    // A redraw that nothing overwrites would stay on the screen.
    let before = |line: &str| if line.trim().is_empty() && before.ends_with(b"\r") { b"" } else { before };
    log.lines().flat_map(|line| [before(line), line.as_bytes(), after, b"\n"].concat()).collect()
}

#[test]
fn no_wrapping_changes_a_finding() {
    let nested: [(&[u8], &[u8]); 3] =
        [(b"#7 1.250 ", b""), (b"2026-01-02T03:04:05.6789012Z #7 1.250 \x1b[91m", b"\r"), (b"| ", b" |")];
    for log in [MAKE, PIP_CYTHON, SHOWCASE] {
        let expected = findings(&analyze(log));
        for wrapping in WRAPPINGS.into_iter().chain(nested) {
            assert_eq!(findings(&analyze(wrapped(log, wrapping))), expected, "{}", wrapping.0.escape_ascii());
        }
        assert_eq!(findings(&analyze(log.trim_end())), expected);
    }
}

#[test]
fn a_markdown_fence_moves_the_cause_by_one_line() {
    let (fenced, plain) = (analyze(format!("```text\n{MAKE}```\n")), analyze(MAKE));
    assert_eq!(
        (fenced.problems[0].line, fenced.problems[0].rule),
        (plain.problems[0].line + 1, plain.problems[0].rule)
    );
}

#[test]
fn the_underline_starts_after_prefixes_and_counts_in_each_encoding() {
    let analysis = analyze("😀\r[03:04:05] \x1b[1mé.c:1:1: error: 寸\x1b[0m\n");
    let columns = &analysis.problems[0].columns;
    assert_eq!((columns.start.utf8, columns.start.utf16, columns.start.utf32), (20, 18, 17));
    assert_eq!((columns.end.utf8, columns.end.utf16, columns.end.utf32), (40, 35, 34));
}

#[test]
fn lines_that_powershell_wrapped_are_joined() {
    let wrapped = [
        "At line:1 char:1",
        "  Traceback (most recent call ",
        "last):",
        "    File \"C:\\Users\\dev\\source\\",
        "waves\\setup.py\", line 3, in ",
        "<module>",
        "  ModuleNotFoundError: No ",
        "module named 'numpy'",
    ];
    let mut analysis = analyze(wrapped.join("\r\n"));
    assert_eq!(analysis.headline(&analysis.problems[0]), "ModuleNotFoundError: No module named 'numpy'");
    assert_eq!(analysis.problems[0].line, 6);
    // Without that first line, or long after it, a blank at the end of a line means nothing.
    for before in [String::new(), format!("{}\n{}", wrapped[0], lines(0..600, word))] {
        analysis = analyze(before + &wrapped[1..].join("\r\n"));
        assert!(analysis.problems.iter().all(|problem| !analysis.headline(problem).contains("numpy")));
    }
}
