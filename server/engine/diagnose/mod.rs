//! The fourth stage: decides the outcome, ranks the causes, and lists each problem once.

mod causes;
mod evidence;
mod story;

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use story::{Event, Story};

use super::analysis::{Analysis, Outcome, Problem, Step};
use super::baseline::Baseline;
use super::structure::Structure;
use crate::catalogue::{Catalogue, Role, Severity};

const MOST_REPEATS: usize = 1000;

pub fn diagnose(catalogue: Arc<Catalogue>, structure: Structure, baseline: Option<&Baseline>) -> Analysis {
    let story = Story::new(&catalogue, &structure);
    let (outcome, verdict_line) = story.outcome();
    let problems = problems(&catalogue, &story, outcome, baseline);
    drop(story);

    let mut steps: Vec<Step> = structure.steps.list.into_iter().map(|record| record.step).collect();
    // Some wrappers never say which step failed, but the root cause does.
    let mut holder = problems.first().filter(|_| outcome == Outcome::Failed).and_then(|problem| problem.step);
    while let Some(index) = holder {
        steps[index].outcome = Outcome::Failed;
        holder = steps[index].parent;
    }
    let versions = baseline.zip(structure.surroundings.versions.as_ref());
    Analysis {
        catalogue,
        line_count: structure.table.line_count(),
        outcome,
        problems,
        omitted: structure.findings.omitted,
        steps,
        gaps: structure.timeline.gaps(),
        duration: structure.timeline.now(),
        version_changes: versions.map_or_else(Vec::new, |(baseline, versions)| baseline.version_changes(versions)),
        verdict_line,
        table: structure.table,
        folds: OnceLock::new(),
    }
}

/// What has been decided about one event.
struct Judgement {
    rank: Option<u32>,
    severity: Severity,
    survived: bool,
}

impl Judgement {
    fn importance(&self) -> impl Ord + use<> {
        (self.rank.unwrap_or(u32::MAX), self.severity)
    }
}

fn problems(catalogue: &Catalogue, story: &Story, outcome: Outcome, baseline: Option<&Baseline>) -> Vec<Problem> {
    let events = &story.events;
    let cascades = causes::cascades(catalogue, story);
    let ranked = causes::rank(story, outcome, &evidence::scores(story, baseline), &cascades);
    let ties = causes::ties(story, &ranked, &cascades);

    let judge = |(index, event): (usize, &Event)| {
        let rank = ranked.iter().position(|ranked| *ranked == index).map(|position| position as u32 + 1);
        let is_old = baseline.is_some_and(|baseline| baseline.has_problem(event.finding.identity));
        let survived =
            rank.is_none() && (event.forgiven || is_old || outcome == Outcome::Passed || story.went_on(event));
        let severity = match event.role() {
            _ if event.meaning.silenced => return None,
            _ if rank.is_some() && (outcome == Outcome::Failed || story.is_fatal(event)) => Severity::Error,
            Role::Guess => return None,
            Role::Warning if !is_old => event.meaning.severity.unwrap_or(Severity::Warning).max(Severity::Warning),
            _ if survived => Severity::Hint,
            _ if ties[index].is_some() => Severity::Info,
            Role::Cause | Role::Consequence if outcome == Outcome::Failed => {
                event.meaning.severity.unwrap_or(Severity::Error)
            }
            _ => event.meaning.severity.unwrap_or(Severity::Warning),
        };
        Some((index, Judgement { rank, severity, survived: survived && (is_old || event.role() != Role::Warning) }))
    };
    let mut judged: Vec<(usize, Judgement)> = events.iter().enumerate().filter_map(judge).collect();
    judged.sort_by_key(|(_, judgement)| judgement.importance());

    // The most important place of each problem stands for the others.
    let mut problems: Vec<Problem> = Vec::new();
    let mut causes = Vec::new();
    let mut positions: HashMap<u64, usize> = HashMap::default();
    for (index, Judgement { rank, severity, survived }) in judged {
        let Event { finding, meaning, .. } = events[index];
        let position = *positions.entry(finding.identity).or_insert_with(|| {
            causes.push(ties[index].filter(|_| !survived));
            problems.push(Problem {
                line: finding.at.line,
                lines: finding.lines.clone(),
                columns: finding.columns.clone(),
                severity,
                rank,
                count: 0,
                repeats: Vec::new(),
                caused_by: None,
                survived,
                step: finding.step,
                rule: meaning.rule,
                message: Arc::clone(&finding.message),
            });
            problems.len() - 1
        });
        let problem = &mut problems[position];
        problem.count = problem.count.saturating_add(finding.count);
        let places = [&finding.at].into_iter().chain(&finding.repeats).map(|place| place.line);
        let room = MOST_REPEATS - problem.repeats.len();
        problem.repeats.extend(places.filter(|line| *line != problem.line).take(room));
    }
    for (position, (problem, cause)) in problems.iter_mut().zip(causes).enumerate() {
        problem.repeats.sort_unstable();
        problem.caused_by = cause
            .and_then(|cause| positions.get(&events[cause].finding.identity))
            .copied()
            .filter(|cause| *cause != position);
    }
    problems
}
