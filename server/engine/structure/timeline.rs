//! Where the time went, from the timestamps that lines carry.

use std::time::Duration;

use crate::engine::analysis::Gap;
use crate::engine::clean::{Clock, Time};

const SHORTEST_GAP: Duration = Duration::from_secs(10);
/// A gap matters if it is at least this part of the whole.
const SMALLEST_SHARE: u32 = 30;
const DAY: u64 = 86_400_000;

#[derive(Clone, Default)]
pub struct Timeline {
    latest: Option<Time>,
    elapsed: Duration,
    gaps: Vec<Gap>,
}

impl Timeline {
    /// The first kind of clock in a log is that of its outermost wrapper. Others belong to programs inside it.
    pub fn advance(&mut self, line: u32, time: Time) {
        let latest = self.latest.get_or_insert(if time.clock == Clock::Elapsed {
            Time { milliseconds: 0, ..time }
        } else {
            time
        });
        if latest.clock != time.clock {
            return;
        }
        let past_midnight = time.clock == Clock::TimeOfDay && latest.milliseconds > time.milliseconds + DAY / 2;
        let milliseconds =
            (time.milliseconds + if past_midnight { DAY } else { 0 }).saturating_sub(latest.milliseconds);
        *latest = time;
        // No build is silent for a day: that is a quoted date, or another run in the same file.
        if (1..DAY).contains(&milliseconds) {
            let duration = Duration::from_millis(milliseconds);
            self.elapsed += duration;
            if duration >= SHORTEST_GAP {
                self.gaps.push(Gap { line, duration });
            }
        }
    }

    /// The time since the first timestamp, if there has been one.
    pub fn now(&self) -> Option<Duration> {
        self.latest.map(|_| self.elapsed)
    }

    pub fn gaps(&self) -> Vec<Gap> {
        self.gaps.iter().copied().filter(|gap| gap.duration >= self.elapsed / SMALLEST_SHARE).collect()
    }
}
