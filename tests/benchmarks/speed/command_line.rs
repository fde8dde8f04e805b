//! The command line on each kind of log, and through each of its interfaces.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use crate::inputs::{self, MEGABYTE, SYNTHETIC};
use crate::process::{BINARY, CHECK, LNAV, LNAV_PRINTING, RG, Runner};
use crate::{Result, heading, milliseconds};

pub fn each_input(runner: &Runner, joined: &[u8]) -> Result<()> {
    heading(&[
        "Log",
        "Size",
        "Time",
        "Times rg's",
        "Speed over `lnav -nq`",
        "Over `lnav -n`",
        "Memory",
        "Share of lnav's",
        "Ten times the size",
    ]);
    let path = || runner.0.join("input.log");
    row(runner, "CI logs joined", |times| inputs::write(path(), std::iter::repeat_n(joined, times)).map(drop))?;
    for (name, writer) in SYNTHETIC {
        row(runner, name, |times| inputs::write(path(), inputs::generated(writer, times * 100 * MEGABYTE)).map(drop))?;
    }
    Ok(())
}

/// `write` makes input.log at a multiple of its size.
fn row(runner: &Runner, name: &str, write: impl Fn(usize) -> Result<()>) -> Result<()> {
    let log = &runner.0.join("input.log");
    write(1)?;
    let size = fs::metadata(log)?.len() as usize / MEGABYTE;
    let [time, rg] = runner.race([(CHECK, log), (RG, log)], 15)?;
    let (rg, memory) = (time / rg, runner.megabytes(CHECK, log)?);
    let (lnav, share) = (runner.seconds(LNAV, log, 3)? / time, memory / runner.megabytes(LNAV, log)?);
    let printing = runner.seconds(LNAV_PRINTING, log, 1)? / time;
    write(10)?;
    let (longer, larger) = (runner.seconds(CHECK, log, 3)? / time, runner.megabytes(CHECK, log)? / memory);
    let time = milliseconds(time);
    println!(
        "| {name} | {size} MB | {time} | {rg:.1} | {lnav:.1} | {printing:.1} | {memory:.0} MB | {share:.2} | \
         {longer:.1}× time, {larger:.1}× memory |"
    );
    Ok(())
}

pub fn each_interface(runner: &Runner, joined: &[u8]) -> Result<()> {
    let big = &inputs::write(runner.0.join("big.log"), [joined])?;
    let small = &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/logs/pip-cython.log");
    let plain = big;
    heading(&["Interface", "Small log", "Share of rg's on the joined logs", "Joined logs", "Times rg's"]);
    let row = |name: &str, words: &[&str], small: &Path, big: &Path| {
        let (small, [big, rg]) = (runner.seconds(words, small, 31)?, runner.race([(words, big), (RG, plain)], 7)?);
        println!("| {name} | {} | {:.2} | {} | {:.1} |", milliseconds(small), small / rg, milliseconds(big), big / rg);
        Ok::<_, Box<dyn std::error::Error>>(())
    };
    for format in ["json", "text", "sarif", "github", "markdown"] {
        row(&format!("`--format {format}`"), &[BINARY, "check", "--format", format], small, big)?;
    }
    row("Standard input", &[BINARY, "check", "-"], small, big)?;
    let passing = inputs::write(runner.0.join("passing.log"), ["BUILD SUCCESSFUL in 2s\n"])?;
    row("`--baseline`", &[BINARY, "check", "--baseline", &passing.to_string_lossy()], small, big)?;
    row("`digest`", &[BINARY, "digest"], small, big)?;

    type Packer = fn(File) -> Result<Box<dyn Write>>;
    let packers: [(&str, Packer); 4] = [
        ("zstd", |file| Ok(Box::new(zstd::Encoder::new(file, 3)?.auto_finish()))),
        ("gzip", |file| Ok(Box::new(flate2::write::GzEncoder::new(file, flate2::Compression::default())))),
        ("xz", |file| Ok(Box::new(liblzma::write::XzEncoder::new(file, 1)))),
        ("bzip2", |file| Ok(Box::new(bzip2::write::BzEncoder::new(file, bzip2::Compression::default())))),
    ];
    for (name, packer) in packers {
        let [packed_small, packed_big] = ["small.packed", "big.packed"].map(|name| runner.0.join(name));
        packer(File::create(&packed_small)?)?.write_all(&fs::read(small)?)?;
        packer(File::create(&packed_big)?)?.write_all(joined)?;
        row(name, &[BINARY, "check"], &packed_small, &packed_big)?;
    }

    let site = "[[rule]]\nid = 'site/seat'\npattern = '^seatd: no free seat'\n";
    let [small_at_site, big_at_site] = ["small.log", "big.log"].map(|name| runner.0.join(name));
    fs::copy(small, &small_at_site)?;
    let config = inputs::write(runner.0.join(".buildlog.toml"), [site])?;
    row("With site rules", &[BINARY, "check"], &small_at_site, &big_at_site)?;
    Ok(fs::remove_file(config)?)
}
