//! Logs of extreme shapes keep their cause. The benchmark measures how their cost grows.

use std::sync::Arc;

use buildlog_lsp::catalogue::{Catalogue, RuleFile};
use buildlog_lsp::engine::{self, Analysis, Outcome};

use crate::{analyze, invariants, lines, word};

const ERROR: &str = "a.c:1:10: fatal error: gone.h: No such file or directory";

fn analyze_with(rule: &str, log: String) -> Analysis {
    let (file, _) = RuleFile::parse(&format!("[[rule]]\nid = 'site/rule'\n{rule}"));
    let analysis = engine::analyze(&Arc::new(Catalogue::build(None, vec![file]).0), log.as_bytes());
    invariants::assert_sound(&analysis, log.as_bytes());
    analysis
}

#[test]
fn the_cause_survives_the_cap_on_findings() {
    let warnings = |range| lines(range, |n| format!("{}.c:1:1: warning: unused variable 'x'", word(n)));
    let analysis =
        analyze(format!("{}{ERROR}\n{}make: *** [all] Error 1\n", warnings(0..9000), warnings(9000..20_000)));
    assert_eq!(analysis.problems[0].line, 9000);
    assert_eq!(analysis.omitted + analysis.problems.len() as u64, 20_002);
}

#[test]
fn the_first_of_very_many_errors_is_the_cause() {
    let analysis = analyze(lines(0..20_000, |n| format!("a.c:{n}:1: error: unknown type name '{}'", word(n))));
    assert_eq!((analysis.outcome, analysis.problems[0].line), (Outcome::Failed, 0));
}

#[test]
fn steps_nest_deeper_than_any_stack() {
    let rule = "role = 'step'\npattern = '^enter '\nopens = 'level'\nnests = true";
    let analysis = analyze_with(rule, format!("{}{ERROR}\n", "enter level\n".repeat(100_000)));
    assert_eq!(analysis.steps.last().unwrap().parent, Some(99_998));
    assert_eq!(analysis.problems[0].line, 100_000);
}

#[test]
fn a_huge_line_hides_nothing_around_it_or_at_its_end() {
    let huge = "-Ix ".repeat(1 << 20);
    assert_eq!(analyze(format!("{huge}\n{ERROR}\n")).problems[0].line, 1);
    assert_eq!(analyze(format!("sh: {huge}: No space left on device\n")).problems[0].line, 0);
}

#[test]
fn a_pattern_that_would_backtrack_without_end_is_harmless() {
    let analysis = analyze_with("pattern = '^(?P<x>(a*)*)*(a|aa)+b$'", format!("{0}\n{0}b\n", "a".repeat(3000)));
    assert_eq!((analysis.problems.len(), analysis.problems[0].line), (1, 1));
}

#[test]
fn a_deeply_nested_pattern_loads_and_matches() {
    for (open, close) in [("(?:", ")+"), ("(?:x|", "y?)"), ("(?:", "z?){1,2}")] {
        let rule = format!("pattern = '^wa{}r{}ning'", open.repeat(9), close.repeat(9));
        assert_eq!(analyze_with(&rule, "warning\n".into()).problems.len(), 1, "{rule}");
    }
    assert_eq!(analyze_with(&format!("pattern = '^war{}ning'", "+".repeat(60)), "warrning".into()).problems.len(), 1);
}
