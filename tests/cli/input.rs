//! Logs as they are really saved, and the limits.

use std::io::Write;

use crate::{FAILED, Project};

fn packed(bytes: &[u8]) -> [(&'static str, Vec<u8>); 4] {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(bytes).unwrap();
    let mut bzip2 = bzip2::write::BzEncoder::new(Vec::new(), Default::default());
    bzip2.write_all(bytes).unwrap();
    [
        ("gzip", gzip.finish().unwrap()),
        ("bzip2", bzip2.finish().unwrap()),
        ("xz", liblzma::encode_all(bytes, 1).unwrap()),
        ("zstd", zstd::encode_all(bytes, 1).unwrap()),
    ]
}

fn utf16(to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{FAILED}").encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn packing_and_encoding_change_nothing() {
    let project = Project::new();
    let report = |bytes: Vec<u8>| project.pipe(bytes, "check --format json -").json();
    let expected = report(FAILED.into());
    assert_eq!(expected["outcome"], "failed");
    for bytes in [format!("\u{feff}{FAILED}").into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        assert_eq!(report(bytes), expected);
    }
    for (format, bytes) in packed(&utf16(u16::to_le_bytes)) {
        assert_eq!(report(bytes), expected, "{format}");
    }
    let (head, tail) = FAILED.as_bytes().split_at(40);
    for ((format, head), (_, tail)) in packed(head).into_iter().zip(packed(tail)) {
        assert_eq!(report([head, tail].concat()), expected, "joined {format}");
    }
}

#[test]
fn a_cut_off_archive_is_an_error_and_not_a_shorter_log() {
    for (format, bytes) in packed(FAILED.as_bytes()) {
        let run = Project::new().with("a.log", &bytes[..bytes.len() - 12]).run("check a.log");
        run.refuses(&format!("a.log: cannot unpack the {format} data"));
    }
    Project::new().pipe("PK\x03\x04", "check -").refuses("zip archive");
}

#[test]
fn what_is_no_build_log_gets_no_verdict() {
    let binary: Vec<u8> = (0..50_000u32).map(|n| (n.wrapping_mul(2_654_435_761) >> 13) as u8).collect();
    let application = b"INFO listening on :8080\nERROR request 7 timed out\nINFO request 8 served\n";
    for bytes in [&[][..], &binary, application, b"BZh9 is not bzip2\n"] {
        let run = Project::new().pipe(bytes, "check --format json -");
        assert_eq!((run.status, run.json()["outcome"].as_str()), (0, Some("unknown")));
    }
}

#[test]
fn a_line_of_twenty_megabytes_is_read_past() {
    let project = Project::new().with("a.log", format!("{}\n{FAILED}", "data ".repeat(4_200_000)));
    let log = project.run("check --format json a.log").json();
    assert_eq!((log["lines"].as_u64(), log["problems"][0]["line"].as_u64()), (Some(7), Some(3)));
}

#[test]
fn an_archive_that_unpacks_to_an_endless_line_is_refused() {
    let archive = zstd::encode_all(&vec![b'a'; 8 << 20][..], 1).unwrap().repeat(10_000);
    let project = Project::new().with("a.log.zst", archive);
    for command in ["check a.log.zst", "digest a.log.zst"] {
        project.run(command).refuses("line 1 is longer than the limit of 64 MiB");
    }
}

#[test]
fn an_archive_that_unpacks_to_endless_lines_is_refused() {
    let project = Project::new();
    for line in ["\n", "a.c:1:2: error: expected a value\n"] {
        let archive = zstd::encode_all(line.repeat(200_000).as_bytes(), 1).unwrap().repeat(10_000);
        project.pipe(archive, "check -").refuses("unpacks past the limit");
    }
}

#[test]
fn a_log_that_only_packs_very_well_is_read() {
    let archive = zstd::encode_all(("waiting for the lock\n".repeat(100_000) + FAILED).as_bytes(), 1).unwrap();
    assert_eq!(Project::new().pipe(archive, "check --format json -").json()["problems"][0]["line"], 100_002);
}

#[cfg(unix)]
#[test]
fn a_pipe_that_the_user_names_is_read() {
    Project::new().pipe(FAILED, "check /dev/stdin").prints("(line 2)");
    Project::new().pipe(FAILED, "digest /dev/stdin").prints("2  src/app.c:3:10");
}
