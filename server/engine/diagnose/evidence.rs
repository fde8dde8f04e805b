//! How likely each finding is to be why the build failed. All that ranking knows is here, and none of it is about one
//! tool.

use foldhash::{HashMap, HashSet};

use super::story::{Event, Story};
use crate::catalogue::Role;
use crate::engine::baseline::Baseline;

/// Scores each event of the story. Those that cannot be the cause get `None`.
pub fn scores(story: &Story, baseline: Option<&Baseline>) -> Vec<Option<f32>> {
    let events = || story.events.iter();
    let failures = events().filter(|event| event.is_failure() && !event.in_cleanup);
    let scorer = Scorer {
        story,
        baseline,
        harmless: events().filter(|event| event.forgiven).map(|event| event.finding.identity).collect(),
        first_failed_step: failures.filter_map(|event| event.failed_step).next(),
    };
    let mut counts: HashMap<(Option<usize>, Role), u32> = HashMap::default();
    let score = |event: &Event| {
        if event.forgiven || event.meaning.silenced {
            return None;
        }
        let count = counts.entry((event.failed_step, event.role())).or_default();
        let predecessors = *count;
        *count += u32::from(!story.went_on(event) && event.meaning.weight >= 0);
        Some(scorer.score(event, predecessors))
    };
    events().map(score).collect()
}

struct Scorer<'a> {
    story: &'a Story<'a>,
    baseline: Option<&'a Baseline>,
    /// The problems that the build has survived somewhere.
    harmless: HashSet<u64>,
    first_failed_step: Option<usize>,
}

impl Scorer<'_> {
    /// `predecessors` counts the earlier events of the same role in the same step.
    fn score(&self, event: &Event, predecessors: u32) -> f32 {
        let Self { story, baseline, first_failed_step, .. } = *self;
        let (finding, role) = (event.finding, event.role());
        let failure = story.next_failure(finding.last().line + u32::from(role == Role::Consequence));
        let lines_to_failure = failure.map_or(0, |failure| failure.line.saturating_sub(event.end()));
        let work_by_then = failure.map_or(story.structure.signals.work, |failure| failure.work);
        let work_to_failure = work_by_then.saturating_sub(finding.last().work);
        let shape = story.structure.table.shapes[finding.at.line as usize];
        // A tool's own reason stays good however long parallel jobs or other tests run on. Weaker evidence fades.
        let fades = flag(role != Role::Cause);
        let (role_score, later_penalty) = match role {
            Role::Cause => (10.0, -1.4),
            Role::Clue => (6.5, -0.3),
            Role::Guess => (2.0, -0.3),
            Role::Consequence => (0.0, -1.0),
            _ => (-1.5, 0.0),
        };

        let evidence = [
            // How specific is it?
            (1.0, role_score),
            (f32::from(event.meaning.weight), 1.2),
            (flag(event.meaning.rule != finding.message.hit.pattern.rule), 0.8),
            (flag(finding.lines.start() < finding.lines.end()), 1.0),
            (flag(role == Role::Clue && event.found_by.priority < 0), -1.0),
            (flag(event.found_by.is_boundary()), -2.0),
            // Is it in the step that failed first?
            (flag(first_failed_step.is_some() && event.failed_step == first_failed_step), 4.0),
            (flag(first_failed_step.is_some() && event.failed_step.is_none()), -4.0),
            (flag(event.nearest_failed_step != event.failed_step), 1.0),
            (flag(event.in_cleanup), -10.0),
            // Did the build go on afterwards?
            (flag(story.went_on(event)), -5.5),
            (flag(self.harmless.contains(&finding.identity)), -4.0),
            (flag(failure.is_none() && !story.failures.is_empty()), -1.0),
            (magnitude(work_to_failure), -0.1 - 0.7 * fades),
            (magnitude(lines_to_failure), -0.5 * fades),
            (magnitude(finding.count - 1), -0.2 * fades),
            // Is it the first of its cascade?
            (magnitude(predecessors), later_penalty),
            (flag(event.meaning.follow_on), -0.6),
            // Did a build that passed have it too?
            (flag(baseline.is_some_and(|baseline| baseline.has_problem(finding.identity))), -12.0),
            (flag(baseline.is_some_and(|baseline| !baseline.has_shape(shape))), 1.0),
        ];
        evidence.iter().map(|(amount, weight)| amount * weight).sum()
    }
}

fn flag(holds: bool) -> f32 {
    f32::from(u8::from(holds))
}

fn magnitude(count: u32) -> f32 {
    (count as f32).ln_1p()
}
