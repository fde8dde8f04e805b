//! Picks the ranked causes, and ties consequences to them.

use super::story::{Event, Story};
use crate::catalogue::{Catalogue, Role, Severity};
use crate::engine::analysis::Outcome;

const MOST_RANKS: usize = 10;
/// Only so many of the best are considered, which bounds the work on a log full of errors.
const SHORTLIST: usize = 60;
/// Weaker evidence than a tool's own reason is ranked only this high, and only when it is nearly as good as the best.
const LAST_DOUBTFUL_RANK: usize = 3;
const DOUBTFUL_MARGIN: f32 = 5.0;
/// A reason that scores this far below the best belongs to another story, such as the clean-up.
const INDEPENDENT_MARGIN: f32 = 9.0;
/// A second opinion is worth more than a second message of the same kind.
const SAME_RULE_PENALTY: f32 = 2.5;
/// Errors of one run stand no further apart than this.
const CASCADE_GAP: u32 = 40;
/// Where a log states no failure, an unspecific error counts only this near its end.
const TAIL_LINES: u32 = 10;

/// For each event, the first error of the run of errors in one source file that it continues.
pub fn cascades(catalogue: &Catalogue, story: &Story) -> Vec<Option<usize>> {
    let events = &story.events;
    let mut heads = vec![None; events.len()];
    let mut previous: Option<usize> = None;
    for (index, event) in events.iter().enumerate().filter(|(_, event)| !event.forgiven) {
        if event.is_failure() {
            previous = None;
        } else if event.role() == Role::Cause {
            let path = |event: &'_ Event| event.finding.message.source(catalogue).map(|source| source.path.clone());
            let continues = |previous: &usize| {
                let (before, now) = (events[*previous].finding, event.finding);
                let same_run = before.step == now.step
                    && before.at.work == now.at.work
                    && events[*previous].found_by.id == event.found_by.id;
                same_run
                    && now.lines.start().saturating_sub(events[*previous].end()) <= CASCADE_GAP
                    && path(event).is_some_and(|now| Some(now) == path(&events[*previous]))
            };
            heads[index] = previous.filter(continues).map(|previous| heads[previous].unwrap_or(previous));
            previous = Some(index);
        }
    }
    heads
}

/// The events that are the likeliest root causes, best first.
pub fn rank(story: &Story, outcome: Outcome, scores: &[Option<f32>], cascades: &[Option<usize>]) -> Vec<usize> {
    let events = &story.events;
    let is_eligible = |index: usize| {
        let event = &events[index];
        let near_end = event.end() + TAIL_LINES > story.last_line;
        let is_plausible = match (outcome, event.role()) {
            (Outcome::Failed, _) => true,
            (Outcome::Passed, _) => false,
            (Outcome::Unknown, Role::Cause) => !story.went_on(event),
            (Outcome::Unknown, Role::Clue) => {
                !story.went_on(event) && (near_end || event.meaning.severity == Some(Severity::Error))
            }
            (Outcome::Unknown, _) => false,
        };
        is_plausible && cascades[index].is_none_or(|head| scores[head].is_none())
    };
    let scored = scores.iter().enumerate().filter_map(|(index, score)| Some((index, (*score)?)));
    let mut shortlist: Vec<(usize, f32)> = scored.filter(|(index, _)| is_eligible(*index)).collect();
    shortlist.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    shortlist.truncate(SHORTLIST);

    let mut ranked: Vec<usize> = Vec::new();
    let Some(&(best, best_score)) = shortlist.first() else { return ranked };
    while let Some((chosen, _)) = shortlist.first().copied().filter(|_| ranked.len() < MOST_RANKS) {
        ranked.push(chosen);
        let chosen = &events[chosen];
        shortlist.retain_mut(|(index, score)| {
            let event = &events[*index];
            let shortfall = best_score - scores[*index].unwrap_or(*score);
            if event.found_by.id == chosen.found_by.id {
                *score -= SAME_RULE_PENALTY;
            }
            let deserves_rank = match event.role() {
                Role::Cause => {
                    shortfall <= INDEPENDENT_MARGIN && (!story.went_on(event) || story.went_on(&events[best]))
                }
                // Failures without any stated reason are each worth a visit.
                Role::Consequence if event.found_by.announces && event.found_by.id == events[best].found_by.id => true,
                Role::Consequence if events[best].role() == Role::Cause => false,
                _ => shortfall <= DOUBTFUL_MARGIN && ranked.len() < LAST_DOUBTFUL_RANK,
            };
            deserves_rank && event.finding.identity != chosen.finding.identity
        });
        shortlist.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    }
    ranked
}

/// For each event that only follows from another, that other one.
pub fn ties(story: &Story, ranked: &[usize], cascades: &[Option<usize>]) -> Vec<Option<usize>> {
    let events = &story.events;
    let is_reason = |index: &usize| {
        let event = &events[*index];
        let is_standing =
            event.role() == Role::Cause && !event.forgiven && !event.meaning.silenced && !story.went_on(event);
        cascades[*index].is_none() && (is_standing || ranked.contains(index))
    };
    let reasons: Vec<usize> = (0..events.len()).filter(is_reason).collect();
    let tie = |(index, event): (usize, &Event)| {
        if event.forgiven || ranked.contains(&index) {
            return None;
        }
        if event.role() != Role::Consequence {
            return cascades[index].filter(|head| event.meaning.follow_on && !events[*head].meaning.silenced);
        }
        let (before, after) = reasons.split_at(reasons.partition_point(|reason| *reason < index));
        let announced = after
            .first()
            .filter(|reason| event.found_by.announces && events[**reason].finding.at.work <= event.finding.at.work + 1);
        // A step's or a job's failure is owed to the best cause inside it, a tool's to the nearest.
        let holds = |reason: &&usize| {
            **reason < index && (event.found_by.is_final || events[**reason].failed_step == event.failed_step)
        };
        let overall = ranked.iter().find(holds).filter(|_| event.found_by.is_boundary());
        announced.or(overall).or(before.last()).or(ranked.first()).copied()
    };
    events.iter().enumerate().map(tie).collect()
}
