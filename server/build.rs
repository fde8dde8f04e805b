//! Parses the built-in rules at compile time, so that start-up pays for neither TOML nor pattern analysis.

#![allow(dead_code)]

#[path = "catalogue/file.rs"]
mod file;
#[path = "catalogue/packages.rs"]
mod packages;
#[path = "catalogue/pattern.rs"]
mod pattern;
#[path = "catalogue/rule.rs"]
mod rule;
#[path = "catalogue/trigger.rs"]
mod trigger;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=server/rules");
    println!("cargo::rerun-if-changed=server/packages.toml");
    let out = PathBuf::from(env::var("OUT_DIR")?);

    let mut paths = Vec::new();
    for entry in fs::read_dir("server/rules")? {
        paths.push(entry?.path());
    }
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    paths.sort();

    let mut files = Vec::new();
    for path in paths {
        let (mut file, mistakes) = file::RuleFile::parse(&fs::read_to_string(&path)?);
        for mistake in mistakes {
            println!("cargo::error={}:{}: {}", path.display(), mistake.line, mistake.message);
        }
        for (_, rule) in &mut file.rules {
            // `explain` shows one example; the test of all examples reads the files.
            rule.matches.truncate(1);
            rule.rejects.clear();
        }
        files.push(file);
    }
    fs::write(out.join("rules.bin"), postcard::to_allocvec(&files)?)?;

    let packages: packages::Packages = toml::from_str(&fs::read_to_string("server/packages.toml")?)?;
    fs::write(out.join("packages.bin"), postcard::to_allocvec(&packages)?)?;
    Ok(())
}
