//! The shortcuts around patterns give what the regex crate gives.

use buildlog_lsp::catalogue::{Catalogue, RuleFile, Subject};
use proptest::prelude::*;
use proptest::sample::select;

use crate::properties::cases;

const PIECES: &[&str] =
    &["ab", "Ab", "bab ", "1", "é", r"\d+", ".*", ".+", " ?", r"\b", "(?:ab|ba1)", "(?:abab)+", "(?i:abba)", "[^a]"];
const WORDS: &[&str] = &["ab", "Ab", "bab ", "1", "20", "é", " ", "ba1", "abab", "ABBA"];

fn joined(pieces: &'static [&str], count: std::ops::Range<usize>) -> impl Strategy<Value = String> {
    prop::collection::vec(select(pieces), count).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn the_index_and_both_engines_agree_with_a_plain_regex(
        (start, middle, end) in (select(&["", "^"][..]), joined(PIECES, 1..5), select(&["", "$", ".*$"][..])),
        lines in prop::collection::vec(joined(WORDS, 0..7), 60),
    ) {
        let source = format!("{start}(?P<all>{middle}){end}");
        let plain = regex::bytes::RegexBuilder::new(&source).unicode(!source.is_ascii()).build().unwrap();
        // With a second rule, since pairs of bytes are only tested where there is a choice.
        let text = format!("[[rule]]\nid = 'a/a'\npriority = 1\npattern = '{source}'\n[[rule]]\nid = 'a/b'\npattern = ''");
        let (catalogue, _) = Catalogue::build(Some(vec![RuleFile::parse(&text).0]), Vec::new());
        let pattern = &catalogue.find("a/a").unwrap().pattern[0];

        for warm_up in [0, 10_000] {
            if let Some(line) = lines.iter().find(|line| plain.is_match(line.as_bytes())) {
                pattern.is_match(format!("{line}{}", "x".repeat(warm_up)).as_bytes());
            }
            for line in lines.iter().map(String::as_bytes) {
                let candidates = catalogue.index_for(Subject::EveryLine).candidates(line);
                let winner = catalogue.first_match(&candidates, line).unwrap();
                prop_assert_eq!(catalogue[winner.rule].id == "a/a", plain.is_match(line), "{}", line.escape_ascii());
                let expected = plain.captures(line).map(|found| String::from_utf8_lossy(&found["all"]).into_owned());
                let found = pattern.captures(line).map(|found| found.get("all").unwrap_or_default().to_owned());
                prop_assert_eq!(found, expected);
            }
        }
    }
}
