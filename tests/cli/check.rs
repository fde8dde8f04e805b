//! `check` as a command: what it takes, its text report and its status.

use std::io::Write;
use std::process::Stdio;

use crate::{ECHO_RULE, FAILED, PASSED, Project};

#[test]
fn the_status_is_the_worst_of_all_logs() {
    let project = Project::new().with("bad.log", FAILED).with("good.log", PASSED).with("empty.log", "");
    assert_eq!(project.run("check good.log empty.log").status, 0);
    assert_eq!(project.run("check bad.log good.log").status, 1);
    assert_eq!(project.run("check").status, 2);
    assert_eq!(project.run("check --format yaml good.log").status, 2);

    let run = project.run("check --format json good.log gone.log bad.log");
    run.refuses("gone.log: ");
    assert_eq!(run.files(), ["good.log", "bad.log"]);
}

#[test]
fn the_text_report_gives_verdict_excerpt_fix_source_and_consequences() {
    let run = Project::new().pipe(FAILED, "check -");
    let verdict = run.stdout.lines().next().unwrap();
    assert!(verdict.starts_with("stdin: Failed: ") && verdict.ends_with("(line 2)"), "{verdict}");
    run.prints("> 2 | src/app.c:3:10: fatal error: frob.h")
        .prints("  3 |     3 | #include <frob.h>")
        .prints("Fix: ")
        .prints("Source: src/app.c:3:10")
        .prints("Led to 1 follow-on error (line 6)");
}

#[test]
fn warnings_are_counted_until_all_are_asked_for() {
    let project = Project::new().with("a.log", format!("a.c:1:5: warning: unused variable 'n'\n{PASSED}"));
    project.run("check a.log").prints("Passed with 1 warning").never_prints("unused");
    project.run("check --all a.log").prints("a.log:1: warning: unused variable 'n'");
}

#[test]
fn long_gaps_are_listed() {
    let log = "2024-05-01T10:00:00Z [1/2] Building C object a.o\n\
               2024-05-01T10:06:52Z [2/2] Linking C executable a\n";
    Project::new().pipe(log, "check -").prints("6m 52s  gap in the output (line 2)");
}

#[test]
fn folders_are_searched_for_logs_in_order() {
    let names = ["b.log.1", "a/slurm-7.out", "a/consoleText", "a.out", "app.c", ".git/x.log", "CMakeLists.txt"];
    let project = names.iter().fold(Project::new(), |project, name| project.with(&format!("ci/{name}"), PASSED));
    assert_eq!(project.run("check --format json ci").files(), ["ci/a/consoleText", "ci/a/slurm-7.out", "ci/b.log.1"]);
    project.with("src/app.c", "").run("check src").refuses("src: holds no logs");
}

#[test]
fn colour_needs_a_terminal_or_a_request() {
    let project = Project::new().with("a.log", FAILED);
    project.run("check a.log").never_prints("\x1b");
    project.run("check --color always a.log").prints("\x1b[");
    let is_coloured = |no_color| {
        let mut command = project.command("check a.log");
        command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color);
        command.output().unwrap().stdout.contains(&0x1b)
    };
    assert!(is_coloured("") && !is_coloured("1"));
}

#[test]
fn a_closed_pipe_ends_each_format_quietly() {
    let project = Project::new();
    for format in ["text", "json", "sarif", "github", "markdown"] {
        let mut command = project.command(&format!("check --format {format} -"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(FAILED.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(1), &b""[..]), "{format}");
    }
}

#[test]
fn a_baseline_demotes_what_it_has_too_and_lists_changed_versions() {
    let versions = "[[rule]]\nid = 'frob/version'\nrole = 'plain'\npattern = '^using frob'\n\
                    versions = '(?P<package>frob) (?P<version>[0-9.]+)'\n";
    let passing = format!("using frob 1.2\nfrob broke: old gear\n{PASSED}");
    let project = Project::new()
        .with(".buildlog.toml", format!("{ECHO_RULE}{versions}"))
        .with("new.log", "using frob 1.3\nfrob broke: old gear\nfrob broke: new spring\n");
    let run = project.pipe(passing, "check --baseline - new.log");
    run.prints("Failed: frob broke: new spring (line 3)").prints("frob 1.2 -> 1.3");

    assert!(project.run("check --baseline new.log new.log").stderr.contains("the baseline failed too"));
    project.run("check --baseline gone.log new.log").refuses("gone.log: ");
    project.run("check --baseline - -").refuses("only once");
}

#[test]
fn a_missing_target_gets_the_nearest_name_from_the_makefile() {
    let project = Project::new().with("Makefile", "all:\ninstall-docs: all\n");
    let run = project.pipe("make: *** No rule to make target 'instal-docs'.  Stop.\n", "check -");
    run.prints("install-docs");
}

#[test]
fn completions_and_the_man_page_know_the_options() {
    let project = Project::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        project.run(&format!("completions {shell}")).prints("baseline");
    }
    project.run("man").prints(".TH buildlog-lsp 1").prints(r"\-\-baseline").prints("Exit status");
}
