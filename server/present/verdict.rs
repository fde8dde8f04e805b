//! The log in one line, and where its time went.

use std::cmp::Reverse;
use std::time::Duration;

use super::text::{counted, visible};
use crate::catalogue::Severity;
use crate::engine::{Analysis, Outcome};

/// How many steps, and how many gaps, count as the slowest.
const SLOWEST: usize = 3;

/// One line of plain text, such as "Failed: '_cl.pxd' not found (line 85)".
pub fn verdict(analysis: &Analysis) -> String {
    let cause = analysis.causes().next().map(|cause| format!("{} (line {})", analysis.headline(cause), cause.line + 1));
    match (analysis.outcome, cause) {
        (Outcome::Failed, Some(cause)) => format!("Failed: {cause}"),
        (Outcome::Failed, None) => match analysis.verdict_line {
            Some(line) => format!("Failed, but the log does not say why (line {})", line + 1),
            None => "Failed, but the log does not say why".to_owned(),
        },
        (Outcome::Unknown, Some(cause)) => format!("Outcome unknown: {cause}"),
        (Outcome::Unknown, None) => "Outcome unknown: the log does not say how it ended".to_owned(),
        (Outcome::Passed, _) => passed(analysis),
    }
}

fn passed(analysis: &Analysis) -> String {
    let mut text = "Passed".to_owned();
    if let Some(time) = analysis.duration.filter(|time| time.as_secs() > 0) {
        text += &format!(" in {}", duration(time));
    }
    let warnings = analysis.problems.iter().filter(|p| p.severity == Severity::Warning).count();
    if warnings > 0 {
        text += &format!(" with {}", counted(warnings as u64, "warning"));
    }
    text
}

/// The longest steps and gaps, longest first, each with its line and name.
pub fn slowest(analysis: &Analysis) -> Vec<(u32, String, Duration)> {
    // A step that is little more than one of its parts says nothing that the part does not.
    let mut times: Vec<_> = analysis.steps.iter().map(|step| step.duration).collect();
    for step in &analysis.steps {
        if let (Some(parent), Some(part)) = (step.parent, step.duration) {
            times[parent].take_if(|whole| part >= *whole - *whole / 5);
        }
    }
    let steps = analysis.steps.iter().zip(times);
    let steps = steps.filter_map(|(step, time)| Some((*step.lines.start(), &*step.name, time?)));
    let gaps = analysis.gaps.iter().map(|gap| (gap.line, "gap in the output", gap.duration));
    let both = longest(steps, SLOWEST).into_iter().chain(longest(gaps, SLOWEST));
    longest(both, 2 * SLOWEST).into_iter().map(|(line, name, time)| (line, visible(name).into_owned(), time)).collect()
}

fn longest<'a>(spans: impl Iterator<Item = (u32, &'a str, Duration)>, count: usize) -> Vec<(u32, &'a str, Duration)> {
    let mut spans: Vec<_> = spans.filter(|(_, _, time)| time.as_secs() > 0).collect();
    spans.sort_by_key(|&(_, _, time)| Reverse(time));
    spans.truncate(count);
    spans
}

/// "0.4s", "12s", "6m 52s", "2h 5m".
pub fn duration(time: Duration) -> String {
    match time.as_secs() {
        0..10 => format!("{:.1}s", time.as_secs_f64()),
        seconds @ 10..60 => format!("{seconds}s"),
        seconds @ 60..3600 => format!("{}m {}s", seconds / 60, seconds % 60),
        seconds => format!("{}h {}m", seconds / 3600, seconds % 3600 / 60),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_have_two_units_at_most() {
        let shown = [400, 12_300, 412_000, 7_530_000].map(|ms| duration(Duration::from_millis(ms)));
        assert_eq!(shown, ["0.4s", "12s", "6m 52s", "2h 5m"]);
    }
}
