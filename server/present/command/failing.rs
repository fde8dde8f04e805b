//! Which command printed a problem.

use std::ops::RangeInclusive;

use super::ReadLine;
use super::group::{calls_compiler, compiles_file_in};
use super::script::{MAX_LINES, Script};
use crate::engine::{Analysis, Problem};

/// How far above a problem its command is sought. Parallel builds print other jobs in between.
const REACH: u32 = 5000;
const MAX_CANDIDATES: usize = 256;
/// Bazel puts two comments between a command and its output.
const BAZEL_COMMENTS: u32 = 2;

/// The lines of the echoed command that `line` is part of.
pub fn command_at(analysis: &Analysis, line: u32) -> Option<RangeInclusive<u32>> {
    if line >= analysis.line_count {
        return None;
    }
    analysis.commands(line.saturating_sub(MAX_LINES)..=line).pop().filter(|lines| lines.contains(&line))
}

/// The command on `lines` as a script. Its directory is known only if a problem follows it at once.
pub fn echoed(analysis: &Analysis, lines: RangeInclusive<u32>, read: &mut ReadLine) -> Option<String> {
    let next = analysis.problems.iter().find(|problem| problem.lines.contains(&(lines.end() + 1)));
    Some(Script::echoed(lines, read)?.render(next.and_then(|problem| problem.message.directory())))
}

/// The command that printed `problem`, as a script that first sets its directory and environment.
///
/// The innermost command that the log ties to the problem wins. None if there is none: in a parallel
/// build, the last command above a message need not be the one that printed it.
pub fn failing(analysis: &Analysis, problem: &Problem, read: &mut ReadLine) -> Option<String> {
    let is_consequence =
        |other: &&Problem| other.caused_by.is_some_and(|cause| std::ptr::eq(&analysis.problems[cause], problem));
    let mut reports: Vec<_> = analysis.problems.iter().filter(is_consequence).chain([problem]).collect();
    reports.sort_by_key(|report| report.line.abs_diff(problem.line));
    reports.truncate(MAX_CANDIDATES);
    let echoes = Echoes::above(analysis, problem, read);

    let inner = after_ninjas_failed(analysis, problem, &reports, read).or_else(|| echoes.tied_to(analysis, problem));
    if let Some(script) = inner {
        return Some(script.render(problem.message.directory()));
    }
    let directory_of =
        |report: &Problem| analysis.capture(report, "directory").or(report.message.directory().map(String::from));
    let named =
        reports.iter().find_map(|report| Some(named_by(analysis, report)?.render(directory_of(report).as_deref())));
    // The wrapper's command started further out than the problem, where the last report of it stands.
    let outer_directory = reports.iter().max_by_key(|report| report.line).and_then(|report| directory_of(report));
    let of_step = |read: &mut ReadLine| {
        let steps = std::iter::successors(problem.step, |&step| analysis.steps[step].parent);
        steps.take(MAX_CANDIDATES).find_map(|step| Script::of_step(*analysis.steps[step].lines.start(), read))
    };
    let last_prompt = echoes.last_prompt().map(|index| echoes.with_exports(index));
    named.or_else(|| Some(last_prompt.or_else(|| of_step(read))?.render(outer_directory.as_deref())))
}

/// The capture `command`, unless it is only the name of a program.
fn named_by(analysis: &Analysis, report: &Problem) -> Option<Script> {
    let command = analysis.capture(report, "command")?;
    (command.contains(' ') || analysis.capture(report, "exit").is_some()).then(|| Script::of(command))
}

/// Ninja prints the command between its `FAILED:` and the command's output.
fn after_ninjas_failed(
    analysis: &Analysis,
    problem: &Problem,
    reports: &[&Problem],
    read: &mut ReadLine,
) -> Option<Script> {
    let is_failed = |report: &&&Problem| report.line <= problem.line && analysis.rule(report).id == "ninja/failed";
    let line = reports.iter().find(is_failed)?.lines.end() + 1;
    let script = Script::echoed(line..=line, read)?;
    // A pasted log may end before the command.
    let looks_like_one =
        script.command.starts_with('/') || script.command.contains(" && ") || calls_compiler(&script.command);
    (line < *problem.lines.start() || looks_like_one && !problem.lines.contains(&line)).then_some(script)
}

/// Whether a command directly above a problem that names none of its files only happens to stand there.
fn is_bystander(analysis: &Analysis, script: &Script, problem: &Problem) -> bool {
    let is_from_build_tool = ["make/", "ninja/"].iter().any(|family| analysis.rule(problem).id.starts_with(family));
    let program = script.command.split(' ').next().unwrap_or_default();
    let is_about_other_file = script.command.contains(" -c ") && analysis.source(problem).is_some();
    calls_compiler(&script.command)
        && if is_from_build_tool { !problem.message.text().contains(program) } else { is_about_other_file }
}

/// The commands that are echoed in a problem's step before it, with their lines.
struct Echoes(Vec<(RangeInclusive<u32>, Script)>);

impl Echoes {
    fn above(analysis: &Analysis, problem: &Problem, read: &mut ReadLine) -> Self {
        let step_start = problem.step.map_or(0, |step| *analysis.steps[step].lines.start());
        let all =
            analysis.commands(problem.line.saturating_sub(REACH).max(step_start).min(problem.line)..=problem.line);
        let nearest = all[all.len().saturating_sub(MAX_CANDIDATES)..].iter();
        let scripts = nearest.filter_map(|lines| Some((lines.clone(), Script::echoed(lines.clone(), read)?)));
        Self(scripts.filter(|(_, script)| script.can_have_failed()).collect())
    }

    fn last_prompt(&self) -> Option<usize> {
        self.0.iter().rposition(|(_, script)| script.had_prompt)
    }

    /// The compiler that read a file of the message, or else the command directly above it.
    fn tied_to(&self, analysis: &Analysis, problem: &Problem) -> Option<Script> {
        let by_file = self.0.iter().rposition(|(_, script)| compiles_file_in(&script.command, problem.message.text()));
        let by_file = by_file.filter(|&index| Some(index) >= self.last_prompt());
        let (lines, last) = self.0.last()?;
        let slack = if last.command.starts_with("(cd ") { BAZEL_COMMENTS } else { 0 };
        let is_above = lines.end() + slack + 1 >= *problem.lines.start() && !is_bystander(analysis, last, problem);
        by_file.or(is_above.then_some(self.0.len() - 1)).map(|index| self.with_exports(index))
    }

    fn with_exports(&self, index: usize) -> Script {
        let earlier = self.0[..index].iter().map(|(_, script)| script);
        let exports = earlier.filter(|script| script.is_export()).map(|script| script.command.clone()).collect();
        Script { exports, ..self.0[index].1.clone() }
    }
}
