//! How likely each finding is to be why the build failed. All that ranking knows is here, and none of it is about one tool.

use foldhash::{HashMap, HashSet};

use super::story::{Event, Story};
use crate::catalogue::Role;
use crate::engine::baseline::Baseline;

/// Scores each event of the story. Those that cannot be the cause get `None`.
pub fn scores(story: &Story, baseline: Option<&Baseline>) -> Vec<Option<f32>> {
    let forgiven: HashSet<u64> =
        story.events.iter().filter(|event| event.forgiven).map(|event| event.finding.identity).collect();
    let failed_steps = || {
        story
            .events
            .iter()
            .filter(|event| event.is_failure() && !event.in_cleanup)
            .filter_map(|event| event.failed_step)
    };
    let first_failed_step = failed_steps().next();
    let mut earlier: HashMap<(Option<usize>, Role), u32> = HashMap::default();
    let mut last_line: HashMap<Option<usize>, u32> = HashMap::default();
    for event in story.events.iter().filter(|event| !event.forgiven && event.role() == Role::Cause) {
        last_line.entry(event.failed_step).or_insert(event.finding.at.line);
    }
    let mut explained_failures = 0u32;
    let mut pending = false;
    let mut previous_end: Option<u32> = None;

    let mut score = |event: &Event| {
        let (finding, role) = (event.finding, event.role());
        let went_on = story.went_on(event);
        let earlier = earlier.entry((event.failed_step, role)).or_default();
        let position = *earlier;
        *earlier += u32::from(!went_on && event.meaning.weight >= 0);
        let failure = story.next_failure(finding.last().line + u32::from(role == Role::Consequence));
        let end = finding.last().line.max(*finding.lines.end());
        let lines = failure.map_or(0, |failure| failure.line.saturating_sub(end));
        let work =
            failure.map_or(story.structure.signals.work, |failure| failure.work).saturating_sub(finding.last().work);
        let last_failure = story.failures.last().map_or(0, |f| f.line);
        let before = explained_failures;
        if matches!(role, Role::Cause | Role::Clue) && !went_on {
            pending = true;
        }
        if event.is_failure() && pending {
            explained_failures += 1;
            pending = false;
        }
        let adjacent = previous_end.is_some_and(|p| finding.lines.start().saturating_sub(p) <= 3);
        if matches!(role, Role::Cause | Role::Clue) {
            previous_end = Some(*finding.lines.end());
        }
        let is = |wanted| flag(role == wanted);
        let weak = flag(role != Role::Cause);
        let shape = story.structure.table.shapes[finding.at.line as usize];

        let evidence = [
            (is(Role::Cause), 10.0),
            (is(Role::Clue), 6.0),
            (is(Role::Guess), 2.0),
            (is(Role::Warning), -1.0),
            (f32::from(event.meaning.weight), 1.0),
            (flag(event.meaning.rule != finding.message.hit.pattern.rule), 0.5),
            (flag(event.meaning.follow_on), -0.3),
            (flag(first_failed_step.is_some() && event.failed_step == first_failed_step), 4.0),
            (flag(first_failed_step.is_some() && event.failed_step.is_none()), -4.0),
            (flag(event.nearest_failed_step != event.failed_step), 1.0),
            (flag(event.in_cleanup), -10.0),
            (flag(went_on), -6.0),
            (flag(forgiven.contains(&finding.identity)), -4.0),
            (flag(failure.is_none() && !story.failures.is_empty()), -1.0),
            (size(work) * is(Role::Cause), -0.2),
            (size(work) * weak, -0.6),
            (size(lines) * is(Role::Cause), -0.1),
            (size(lines) * weak, -0.5),
            (size(position) * is(Role::Cause), -1.0),
            (size(position) * is(Role::Clue), -0.3),
            (size(position) * is(Role::Guess), 0.0),
            (size(position) * is(Role::Consequence), -1.0),
            (size(finding.count - 1) * weak, -0.3),
            (size(finding.count - 1) * is(Role::Cause), 0.0),
            (size(before), -0.3),
            (size(last_failure.saturating_sub(end)), 0.0),
            (flag(adjacent), 0.0),
            (flag(finding.lines.start() != finding.lines.end()), 0.0),
            (flag(event.found_by.is_boundary()), -2.0),
            (flag(event.found_by.priority < 0 && role == Role::Clue), -0.5),
            (flag(baseline.is_some_and(|baseline| baseline.has_problem(finding.identity))), -12.0),
            (flag(baseline.is_some_and(|baseline| !baseline.has_shape(shape))), 1.0),
        ];
        if std::env::var_os("FEATURES").is_some() {
            eprintln!("{} {} {:?}", finding.at.line + 1, event.found_by.id, evidence.map(|e| e.0));
        }
        evidence.iter().map(|(amount, weight)| amount * weight).sum()
    };
    story.events.iter().map(|event| (!event.forgiven && !event.meaning.silenced).then(|| score(event))).collect()
}

fn flag(holds: bool) -> f32 {
    f32::from(u8::from(holds))
}

/// Counts weigh by their order of magnitude.
fn size(count: u32) -> f32 {
    (count as f32).ln_1p()
}
