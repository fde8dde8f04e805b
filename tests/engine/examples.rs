//! The examples that stand with the built-in rules.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use buildlog_lsp::catalogue::{Catalogue, Pattern, Role, RuleFile};
use buildlog_lsp::engine::check_examples;

pub static FILES: LazyLock<Vec<(PathBuf, RuleFile)>> = LazyLock::new(|| {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("server/rules")).unwrap();
    let mut paths: Vec<PathBuf> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().map(|path| (path.clone(), RuleFile::parse(&fs::read_to_string(path).unwrap()).0)).collect()
});

#[test]
fn each_rule_wins_on_its_examples_and_leaves_its_rejects_alone() {
    let mut mistakes = Vec::new();
    for (path, file) in FILES.iter() {
        let found = check_examples(&Catalogue::builtin(), file).into_iter();
        mistakes.extend(found.map(|mistake| format!("{}:{}: {}", path.display(), mistake.line, mistake.message)));
    }
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

#[test]
fn each_rule_has_an_example() {
    let rules = FILES.iter().flat_map(|(_, file)| &file.rules).map(|(_, rule)| rule);
    let bare: Vec<_> = rules.filter(|rule| rule.matches.is_empty()).map(|rule| &rule.id).collect();
    assert!(bare.is_empty(), "{bare:?}");
}

#[test]
fn hardly_any_pattern_runs_on_every_line() {
    let catalogue = Catalogue::builtin();
    let on_lines = catalogue.rules().filter(|rule| rule.runs_on_lines() && rule.role != Role::Guess);
    let is_costly = |pattern: &Pattern| pattern.trigger.literals.is_empty() && pattern.trigger.start.allows(&[1; 99]);
    let costly: Vec<_> = on_lines.filter(|rule| rule.pattern.iter().any(is_costly)).map(|rule| &rule.id).collect();
    assert!(costly.len() <= 2, "give these a literal or a fixed start: {costly:?}");
}
