//! What is folded, and what stays in sight.

use crate::{SHOWCASE, analyze, in_sight, labels, lines, word};

#[test]
fn lines_that_differ_in_numbers_addresses_and_paths_fold() {
    let analysis = analyze(lines(0..50, |n| format!("mapped /srv/{}/x at {:#x} in {n} ms", word(n), n * 977)));
    assert_eq!((labels(&analysis), in_sight(&analysis)), (vec!["50 similar lines"], vec![0]));
}

#[test]
fn a_repeated_block_of_any_length_folds() {
    for length in [2, 7, 900] {
        let analysis = analyze(lines(0..length * 4, |n| format!("{} is at {n}", word(n % length))));
        assert_eq!(labels(&analysis), [format!("3 repeats of the {length} lines above")]);
    }
}

#[test]
fn lines_that_differ_in_words_do_not() {
    assert!(analyze(lines(0..50, word)).folds().is_empty());
}

#[test]
fn the_newest_lines_of_a_running_build_stay_in_sight() {
    let analysis = analyze(lines(1..41, |n| format!("[{n}/90] Building C object src/part{n}.c.o")));
    assert_eq!(in_sight(&analysis), [0, 37, 38, 39]);
}

#[test]
fn a_step_is_named_in_its_label_only_if_its_first_line_does_not_show_the_name() {
    assert!(labels(&analyze(SHOWCASE)).contains(&"passed, 12 lines"));
    let log = "section_start:1:get_sources\rFetching\na\nb\nsection_start:2:step_script\rExecuting\n";
    assert_eq!(labels(&analyze(log)), ["get_sources: passed, 3 lines"]);
}
