//! Finds which of many literals stand in a text, ignoring ASCII case.

use aho_corasick::{AhoCorasick, AhoCorasickKind};

pub struct LiteralSet<T> {
    automaton: AhoCorasick,
    values: Vec<T>,
}

impl<T: Copy> LiteralSet<T> {
    pub fn new(literals: &[(&[u8], T)]) -> Self {
        let kind =
            if std::env::var_os("DFA").is_some() { AhoCorasickKind::DFA } else { AhoCorasickKind::ContiguousNFA };
        let automaton = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .kind(Some(kind))
            .build(literals.iter().map(|(literal, _)| literal))
            .unwrap();
        Self { automaton, values: literals.iter().map(|(_, value)| *value).collect() }
    }

    /// Calls `found` with a position inside each literal in `text` and its value, in the order of the positions.
    pub fn find(&self, text: &[u8], mut found: impl FnMut(usize, T)) {
        for hit in self.automaton.find_overlapping_iter(text) {
            found(hit.end() - 1, self.values[hit.pattern()]);
        }
    }
}
