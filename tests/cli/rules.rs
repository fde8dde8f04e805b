//! Site rules, `--catalogue`, `rules` and `explain`.

use crate::{ECHO_RULE, FAILED, Project};

const USER_FILE: &str = ".config/buildlog-lsp/config.toml";

fn fix_for_headers(fix: &str) -> String {
    format!("[[rule]]\nid = 'gcc/missing-header'\nfix = '{fix}'\n")
}

#[test]
fn the_project_overrides_the_user_who_overrides_the_built_in_rules() {
    let project = Project::new().with(USER_FILE, fix_for_headers("Ask Ops for {header}.")).with("a.log", FAILED);
    project.run("check a.log").prints("Fix: Ask Ops for frob.h.");
    let project = project.with(".buildlog.toml", fix_for_headers("Run `module load frob`."));
    project.run("check a.log").prints("Fix: Run `module load frob`.");
}

#[test]
fn each_log_gets_the_rules_of_its_own_project() {
    let project = Project::new()
        .with("one/.buildlog.toml", fix_for_headers("First."))
        .with("one/build/a.log", FAILED)
        .with("two/.buildlog.toml", fix_for_headers("Second."))
        .with("two/a.log", FAILED)
        .with("elsewhere/a.log", FAILED);
    project.run("check one two").prints("Fix: First.").prints("Fix: Second.");
    let mut from_inside = project.command("check ../elsewhere/a.log");
    let output = from_inside.current_dir(project.path("two")).output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains("Fix: Second."));
}

#[test]
fn silenced_rules_report_nothing() {
    let project = Project::new().with("a.log", "a.c:1:5: warning: unused variable 'n'\n");
    project.run("check --all a.log").prints("unused");
    project.with(".buildlog.toml", "silence = ['gcc/*']").run("check --all a.log").never_prints("unused");
}

#[test]
fn a_mistake_is_told_once_with_its_line_and_the_rest_works() {
    let rules = format!("[[rule]]\nid = 'frob/bad'\npattern = '(unclosed'\n{ECHO_RULE}");
    let project = Project::new().with(".buildlog.toml", rules).with("a.log", "frob broke: gear\n");
    let run = project.run("check a.log a.log");
    run.prints("Fix: Run `frob --repair gear`.");
    assert_eq!((run.status, run.stderr.matches(".buildlog.toml:").count()), (1, 1), "{}", run.stderr);

    let run = project.with(".buildlog.toml", "\n\nsilence = [").pipe(FAILED, "check -");
    assert!(run.prints("Failed: ").stderr.contains(".buildlog.toml:3: "), "{}", run.stderr);
}

#[test]
fn rule_files_may_be_saved_by_windows_programs() {
    let text = format!("\u{feff}{}", ECHO_RULE.replace('\n', "\r\n"));
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    Project::new().with(".buildlog.toml", bytes).pipe("frob broke: gear", "check -").prints("[frob/broken]");
}

#[test]
fn rule_files_may_be_pasted_from_the_web() {
    let rule = ECHO_RULE.replace("\"frob could not handle {what} at all.\"", "'''frob could not\nhandle {what}.'''");
    let project = Project::new().with(".buildlog.toml", rule.replace(' ', "\u{a0}").replace('\n', "\r\n"));
    project.pipe("frob broke: gear", "check -").prints("frob could not handle gear.");
}

#[test]
fn a_catalogue_replaces_the_built_in_rules() {
    let project = Project::new().with("mine/frob.toml", ECHO_RULE).with("none/notes.md", "");
    project.run("rules").prints("gcc/missing-header");
    project.run("rules --catalogue mine").prints("frob/broken").never_prints("gcc/");
    project.pipe("frob broke: gear", "--catalogue mine check -").prints("[frob/broken]");
    project.run("rules --catalogue none").refuses("holds no rule files");
}

#[test]
fn examples_are_run() {
    let wrong = ECHO_RULE.replace("frob broke: gear", "frob is fine");
    let project = Project::new().with("good/a.toml", ECHO_RULE).with("wrong.toml", &wrong);
    assert_eq!(project.run("rules --test --catalogue good").prints("0 mistakes in 1 rule file").status, 0);
    assert_eq!(project.run("rules --test wrong.toml").prints("wrong.toml:").prints("frob is fine").status, 1);
    project.run("rules --test").refuses("no rule files");
    project.run("rules --test gone.toml").refuses("gone.toml: ");
    assert_eq!(project.with(".buildlog.toml", wrong).run("rules --test").status, 1);
}

#[test]
fn explain_prints_the_hint_or_the_nearest_id() {
    let project = Project::new().with(".buildlog.toml", ECHO_RULE);
    let run = project.run("explain frob/broken");
    run.prints("frob/broken (cause)").prints("frob broke: gear").prints("Fix: Run `frob --repair ");
    project.run("explain frob/borken").refuses("did you mean `frob/broken`?");
}
