//! Remembers what recent lines matched. Most lines of a build log are an earlier one with other digits.

use std::hash::BuildHasher;
use std::sync::Mutex;

use foldhash::quality::RandomState;

use super::chunk::Hit;

/// Small enough for a core's own cache.
const SLOTS: usize = 1 << 14;

#[derive(Clone, Copy, Default)]
pub struct Remembered {
    pub shape: u32,
    /// None while the rule is not known, or if it depends on the digits.
    pub hit: Option<Option<Hit>>,
}

pub struct Memo {
    hasher: RandomState,
    slots: Vec<(u64, Remembered)>,
}

impl Memo {
    fn new(slots: usize) -> Self {
        Self { hasher: RandomState::default(), slots: vec![Default::default(); slots] }
    }

    pub fn key(&self, text: &[u8]) -> u64 {
        self.hasher.hash_one(text)
    }

    pub fn get(&self, key: u64) -> Option<Remembered> {
        let (stored, remembered) = self.slots[key as usize & (self.slots.len() - 1)];
        (stored == key).then_some(remembered)
    }

    pub fn set(&mut self, key: u64, remembered: Remembered) {
        let slot = key as usize & (self.slots.len() - 1);
        self.slots[slot] = (key, remembered);
    }
}

/// One memo for each thread that is scanning.
#[derive(Default)]
pub struct Memos(Mutex<Vec<Memo>>);

impl Memos {
    /// A memo only pays from its second use, so the first one is a stand-in that costs nothing to make.
    pub fn with<T>(&self, work: impl FnOnce(&mut Memo) -> T) -> T {
        let idle = self.0.lock().ok().and_then(|mut idle| idle.pop());
        let mut memo =
            idle.map_or_else(|| Memo::new(1), |memo| if memo.slots.len() == 1 { Memo::new(SLOTS) } else { memo });
        let result = work(&mut memo);
        if let Ok(mut idle) = self.0.lock() {
            idle.push(memo);
        }
        result
    }
}
