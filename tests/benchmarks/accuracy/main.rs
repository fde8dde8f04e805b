//! Measures `buildlog-lsp check` on a folder of labelled logs. docs/accuracy.md gives the method.

mod measure;

use std::collections::{BTreeMap, HashMap};
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use clap::Parser;
use measure::{Label, MEASURES, Report, measure};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// For each row and measure, the value of each log that it applies to.
type Table = BTreeMap<String, [Vec<f64>; MEASURES.len()]>;

#[derive(Parser)]
struct Options {
    /// A folder with labels.jsonl and the logs that it names
    folder: PathBuf,
    /// Fail if a figure is outside the bounds in this file
    #[arg(long)]
    floors: Option<PathBuf>,
    /// Measure these rule files in place of the compiled-in ones
    #[arg(long)]
    catalogue: Option<PathBuf>,
    /// Measure this binary
    #[arg(long, default_value = env!("CARGO_BIN_EXE_buildlog-lsp"))]
    binary: PathBuf,
    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    let labels = fs::read_to_string(options.folder.join("labels.jsonl"))?;
    let labels: Vec<Label> = labels.lines().map(serde_json::from_str).collect::<serde_json::Result<_>>()?;
    let reports = check(&options, labels.iter().map(|label| label.file.as_str()))?;

    let mut table = Table::new();
    for label in &labels {
        let report = reports.get(&label.file).ok_or(format!("no report for {}", label.file))?;
        let compared = label
            .baseline
            .as_ref()
            .map(|baseline| check(&options, ["--baseline", baseline, &label.file]))
            .transpose()?;
        let values = measure(label, report, compared.as_ref().and_then(|reports| reports.get(&label.file)));
        let row = format!("{}{}", label.set(), if label.is_set_aside() { ", set aside" } else { "" });
        for row in [row, "~all".to_owned()] {
            table.entry(row).or_default().iter_mut().zip(values).for_each(|(column, value)| column.extend(value));
        }
        if !label.is_set_aside() {
            print_misses(label, report, &values);
        }
    }
    print_table(&table);
    let holds = options.floors.map_or(Ok(true), |floors| holds_floors(&table, &floors))?;
    Ok(if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn check<'a>(options: &Options, arguments: impl IntoIterator<Item = &'a str>) -> Result<HashMap<String, Report>> {
    let mut command = Command::new(options.binary.canonicalize()?);
    command.current_dir(&options.folder).args(["check", "--format", "json"]).args(arguments);
    if let Some(catalogue) = &options.catalogue {
        command.arg("--catalogue").arg(catalogue.canonicalize()?);
    }
    let output = command.stderr(std::process::Stdio::inherit()).output()?;
    let reports = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Report>();
    Ok(reports.map(|report| report.map(|report| (report.file.clone(), report))).collect::<serde_json::Result<_>>()?)
}

fn print_misses(label: &Label, report: &Report, values: &[Option<f64>]) {
    let is = |name: &str, wanted: f64| {
        MEASURES.iter().zip(values).any(|(measure, value)| *measure == name && *value == Some(wanted))
    };
    let fault = match () {
        () if is("false alarm", 1.0) => "false alarm",
        () if is("called passed", 1.0) => "called passed",
        () if is("hit@1", 0.0) => "miss",
        () if is("baseline", 0.0) => "miss with baseline",
        () if is("right outcome", 0.0) => "outcome unknown",
        () if is("names it", 0.0) => "hint lacks the name",
        () if is("with fix", 0.0) && !label.hint_mentions.is_empty() => "no fix",
        () => return,
    };
    let first = report.ranked(1).or(report.problems.iter().find(|problem| problem.severity == "error"));
    let found = first.map(|problem| format!("{} {} {:.90}", problem.line, problem.rule, problem.message));
    let wanted = &label.cause_lines[..label.cause_lines.len().min(3)];
    println!("{fault}: {} wants {wanted:?}, has {}", label.file, found.as_deref().unwrap_or("nothing"));
}

fn percent(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| 100.0 * values.iter().sum::<f64>() / values.len() as f64)
}

fn print_table(table: &Table) {
    println!("\n| {:20} | logs | {} |", "", MEASURES.join(" | "));
    println!("|---|---|{}", "---|".repeat(MEASURES.len()));
    for (row, columns) in table {
        let cell = |(values, name): (&Vec<f64>, &str)| {
            format!("{:>1$}", percent(values).map_or(String::new(), |percent| format!("{percent:.0}%")), name.len())
        };
        let cells: Vec<String> = columns.iter().zip(MEASURES).map(cell).collect();
        let logs = columns.iter().map(Vec::len).max().unwrap_or(0);
        println!("| {:20} | {logs:4} | {} |", row.trim_start_matches('~'), cells.join(" | "));
    }
}

/// The file gives, for each row and measure, the lowest and the highest percentage that is allowed.
fn holds_floors(table: &Table, path: &Path) -> Result<bool> {
    let floors: BTreeMap<String, BTreeMap<String, (f64, f64)>> = toml::from_str(&fs::read_to_string(path)?)?;
    let mut holds = true;
    for (row, bounds) in floors {
        let (_, columns) =
            table.iter().find(|(name, _)| name.trim_start_matches('~') == row).ok_or(format!("no set {row}"))?;
        for (name, (lowest, highest)) in bounds {
            let column = MEASURES.iter().position(|measure| *measure == name).ok_or(format!("no measure {name}"))?;
            let value = percent(&columns[column]).unwrap_or(f64::NAN);
            if !(lowest..=highest).contains(&value) {
                eprintln!("{row}: {name} is {value:.1}%, outside {lowest}% to {highest}%");
                holds = false;
            }
        }
    }
    Ok(holds)
}
