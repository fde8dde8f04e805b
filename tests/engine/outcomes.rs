//! Whether a build failed, and what it survived.

use buildlog_lsp::catalogue::Severity;
use buildlog_lsp::engine::Outcome::{Failed, Passed, Unknown};

use crate::{analyze, check, lines, word};

const TRACEBACK: &str = "Traceback (most recent call last):\n  File \"tool.py\", line 3, in <module>\n    go()";

#[test]
fn what_is_no_build_gets_no_verdict() {
    check(Unknown, "");
    check(Unknown, "2026-03-01 10:00:00 INFO up\n2026-03-01 10:00:05 WARN slow query\n2026-03-01 10:00:09 INFO down");
    let noise: Vec<u8> = (0..200_000_u32).map(|n| (n.wrapping_mul(2_654_435_761) >> 13) as u8).collect();
    assert_eq!(analyze(noise).outcome, Unknown);
}

#[test]
fn a_short_ninja_build_has_passed_when_its_count_is_full() {
    check(Passed, "[1/2] Building C object a.c.o\n[2/2] Linking C executable a");
    check(Passed, "[2/2] Linking C executable a\nmake[1]: Leaving directory '/srv/a'");
    check(Unknown, "[1/2] Building C object a.c.o");
}

#[test]
fn an_error_in_a_step_that_passed_was_survived() {
    let probe = "conftest.c:1:10: fatal error: ac_none.h: No such file or directory";
    check(Passed, &format!("BEGIN\t1.0\nEXEC\t/srv\t./configure\n0.1\t{probe}\nEND\t2.0\t1.0\t0"));
}

#[test]
fn an_error_that_work_follows_and_nothing_confirms_is_no_failure() {
    let probe = "<1>probe.c:1:10: fatal error: fast.h: No such file or directory\ncompilation terminated.";
    check(Failed, probe);
    let analysis = check(Unknown, &format!("{probe}\ngcc -c main.c\ngcc -o app main.o"));
    assert_eq!(analysis.problems[0].severity, Severity::Warning);
    check(Unknown, &format!("{TRACEBACK}\n<1>ModuleNotFoundError: No module named 'fast'\nusing the slow path"));
}

#[test]
fn an_ignored_failure_is_not_the_cause() {
    check(
        Failed,
        "rm: cannot remove 'old': No such file or directory
make: [Makefile:3: clean] Error 1 (ignored)
gcc -c a.c
<1>a.c:2:5: error: unknown type name 'flot'
make: *** [Makefile:6: a.o] Error 1",
    );
}

#[test]
fn noise_after_a_success_does_not_undo_it() {
    let frames = lines(0..60, |n| format!("\tat org.example.Pool.{}(Pool.java:{n})", word(n)));
    check(Passed, &format!("BUILD SUCCESSFUL in 2s\n{frames}"));
    check(Unknown, &format!("BUILD SUCCESSFUL in 2s\n{}", lines(0..60, word)));
}

#[test]
fn an_error_after_the_last_success_leaves_the_outcome_open() {
    check(Unknown, "Successfully installed frob-1.0\n<1>error: cannot load the tables");
}

#[test]
fn a_step_that_never_closes_fails_only_if_it_ends_on_the_error() {
    let log = "==> frob: Executing phase: 'configure'\n<1>configure: error: no usable widget library";
    check(Failed, log);
    check(Unknown, &format!("{log}\n{}", lines(0..5, word)));
}

#[test]
fn a_traceback_fails_the_log_that_it_ends() {
    check(Failed, &format!("{TRACEBACK}\n<1>ValueError: the end"));
    check(Unknown, &format!("{TRACEBACK}\n<1>ValueError: logged\ndone"));
    check(Failed, &format!("##[group]Run tool\n##[endgroup]\n{TRACEBACK}\n<1>ValueError: in an open step"));
    check(Unknown, &format!("{TRACEBACK}\nValueError: logged\n{}", lines(0..30, word)));
}

#[test]
fn a_traceback_without_the_users_own_frame_has_no_source() {
    let analysis = analyze(format!("{}\nValueError: no\n", TRACEBACK.replace("tool.py", "/usr/lib/python3/runpy.py")));
    assert_eq!(analysis.source(&analysis.problems[0]), None);
}
