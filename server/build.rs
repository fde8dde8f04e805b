//! Parses the built-in rules at compile time, so that start-up pays for neither TOML nor pattern analysis.

#![allow(dead_code)]

#[path = "catalogue/file.rs"]
mod file;
#[path = "catalogue/id.rs"]
mod id;
#[path = "catalogue/link.rs"]
mod link;
#[path = "catalogue/literal.rs"]
mod literal;
#[path = "catalogue/matcher.rs"]
mod matcher;
#[path = "catalogue/packages.rs"]
mod packages;
#[path = "catalogue/pairs.rs"]
mod pairs;
#[path = "catalogue/pattern.rs"]
mod pattern;
#[path = "catalogue/rule.rs"]
mod rule;
#[path = "catalogue/start.rs"]
mod start;
#[path = "catalogue/stored.rs"]
mod stored;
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

    let report = |index: usize, mistake: file::Mistake| {
        println!("cargo::error={}:{}: {}", paths[index].display(), mistake.line, mistake.message);
    };
    let mut files = Vec::new();
    for (index, path) in paths.iter().enumerate() {
        let (file, mistakes) = file::RuleFile::parse(&fs::read_to_string(path)?);
        mistakes.into_iter().for_each(|mistake| report(index, mistake));
        files.push(file);
    }
    let link::Linked { mut rules, tables, mistakes } = link::link(files, paths.len());
    mistakes.into_iter().for_each(|(index, mistake)| report(index, mistake));
    for rule in &mut rules {
        // `explain` shows one example; the test of all examples reads the files.
        rule.matches.truncate(1);
        rule.rejects.clear();
    }
    fs::write(out.join("rules.bin"), stored::encode(&rules, &tables)?)?;

    let packages: packages::Packages = toml::from_str(&fs::read_to_string("server/packages.toml")?)?;
    fs::write(out.join("packages.bin"), postcard::to_allocvec(&packages)?)?;
    Ok(())
}
