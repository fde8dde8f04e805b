//! What holds for any log. The logs are the rules' examples in random order.

use std::sync::LazyLock;

use buildlog_lsp::catalogue::Catalogue;
use buildlog_lsp::engine::{Analysis, Analyzer};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::saved::{WRAPPINGS, wrapped};
use crate::{analyze, examples, findings};

static EXAMPLES: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let rules = examples::FILES.iter().flat_map(|(_, file)| &file.rules);
    let texts = rules.flat_map(|(_, rule)| &rule.matches).map(|example| example.trim_end());
    texts.filter(|text| !text.contains('\r')).collect()
});

fn log(most_examples: usize) -> impl Strategy<Value = String> {
    let piece = (select(&EXAMPLES[..]), prop_oneof![9 => Just(1), 1 => 2..9_usize]);
    prop::collection::vec(piece, 0..most_examples)
        .prop_map(|pieces| pieces.into_iter().map(|(text, times)| format!("{text}\n").repeat(times)).collect())
}

fn everything(analysis: &Analysis) -> String {
    format!("{:#?}", (findings(analysis), &analysis.steps, &analysis.gaps, analysis.folds()))
}

pub fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn pieces_and_snapshots_change_nothing(log in log(40), cuts in prop::collection::vec(any::<Index>(), 1..6)) {
        let mut analyzer = Analyzer::new(Catalogue::builtin());
        let mut rest = log.as_bytes();
        for cut in cuts {
            analyzer.feed(rest.split_off(..cut.index(rest.len() + 1)).unwrap());
            prop_assert_eq!(everything(&analyzer.snapshot()), everything(&analyze(&log.as_bytes()[..log.len() - rest.len()])));
        }
        analyzer.feed(rest);
        prop_assert_eq!(everything(&analyzer.finish()), everything(&analyze(&log)));
    }

    #[test]
    fn prefixes_and_colours_change_no_finding(log in log(20), wrapping in select(&WRAPPINGS[..])) {
        prop_assert_eq!(findings(&analyze(wrapped(&log, wrapping))), findings(&analyze(&log)));
    }

    #[test]
    fn damaged_text_has_a_sound_analysis(log in log(20), damage in prop::collection::vec(any::<(Index, u8)>(), 0..30)) {
        let mut log = log.into_bytes();
        for (place, byte) in damage {
            log.insert(place.index(log.len() + 1), byte);
        }
        analyze(log);
    }
}

proptest! {
    #![proptest_config(Config { max_shrink_iters: 0, ..cases(3) })]

    #[test]
    fn threads_change_nothing(block in log(3000)) {
        // The second copy has other digits, and meets what the scan remembers of the first.
        let log = [block.clone(), block.replace('1', "2").replace('0', "1"), block].concat();
        let mut line_by_line = Analyzer::new(Catalogue::builtin());
        log.split_inclusive('\n').for_each(|line| line_by_line.feed(line.as_bytes()));
        let expected = everything(&line_by_line.finish());
        for threads in [1, 5] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            prop_assert!(pool.install(|| everything(&analyze(&log))) == expected, "{threads} threads");
        }
    }
}
