//! `digest`.

use crate::{FAILED, Project};

#[test]
fn noise_is_folded_and_lines_keep_their_numbers() {
    let progress = (1..=500).map(|n| format!("[{n}/600] Building C object f{n}.o\n"));
    let log: String = progress.chain([FAILED.to_owned()]).collect();
    let stamped: String = log.lines().map(|line| format!("2024-05-01T10:00:00Z \x1b[1m{line}\x1b[0m\r\n")).collect();
    let project = Project::new().with("a.log", &stamped);
    let run = project.run("digest a.log");
    assert_eq!(run.status, 0);
    assert!(run.stdout.starts_with("Failed: ") && run.stdout.lines().count() < 20, "{}", run.stdout);
    run.prints("\n  1  [1/600] Building C object f1.o\n     ⋯ ")
        .prints(" steps")
        .prints("\n502  src/app.c:3:10: fatal error: frob.h: No such file or directory\n");
    assert_eq!(project.pipe(stamped, "digest -").stdout, run.stdout);
}

#[test]
fn a_log_that_does_not_fold_is_still_short_enough_to_paste() {
    let word = |n: u32| n.to_string().bytes().map(|digit| (digit + 55) as char).collect::<String>();
    let log: String = (1000..1600).map(|n| format!("{} ", word(n)).repeat(90) + "\n").collect();
    let run = Project::new().pipe(log, "digest -");
    run.prints("\n  1  hggg ").prints("\n600  hlpp ").prints("…").prints(" lines left out");
    assert!(run.stdout.len() < 40_000, "{}", run.stdout.len());
}

#[test]
fn only_a_readable_file_has_a_digest() {
    let project = Project::new().with("logs/empty.log", "");
    project.run("digest gone.log").refuses("gone.log: ");
    assert_eq!(project.run("digest logs").status, 2);
    assert_eq!(project.run("digest logs/empty.log").stdout.lines().count(), 1);
}
