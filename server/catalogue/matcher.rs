//! Runs one pattern, on the engines that `regex` is made of.
//!
//! A log meets hundreds of patterns, most of them a few times. A whole `regex::Regex` for each would take most of a
//! small log's time and of a big one's memory. So a pattern starts on the backtracker, which needs no memory of its
//! own, and gets a lazy DFA once it has seen much text. Both take time in proportion to the text.

use std::cell::RefCell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use regex_automata::Input;
use regex_automata::hybrid::dfa::{self, DFA};
use regex_automata::nfa::thompson::backtrack::{self, BoundedBacktracker};
use regex_automata::nfa::thompson::{self, NFA, WhichCaptures};
use regex_automata::util::captures::Captures;
use regex_syntax::hir::{Dot, Hir, HirKind, Look, Repetition};
use thread_local::ThreadLocal;

/// Bounds the time that a user's pattern can take on each byte.
const COMPILED_SIZE_LIMIT: usize = 1 << 20;
/// More than the largest pattern needs for the longest stored text. Only what a search needs is allocated.
const BACKTRACKER_BYTES: usize = 1 << 30;
/// Backtracking over this much text takes about as long as setting up a DFA.
const BYTES_BEFORE_DFA: usize = 6 << 10;
const DFA_BYTES: usize = 256 << 10;

thread_local! {
    static BACKTRACKING: RefCell<Option<backtrack::Cache>> = const { RefCell::new(None) };
}

#[derive(Debug)]
pub struct Matcher {
    backtracker: BoundedBacktracker,
    bytes_seen: AtomicUsize,
    /// None for the few patterns that a DFA cannot run.
    fast: OnceLock<Option<Box<Fast>>>,
}

#[derive(Debug)]
struct Fast {
    dfa: DFA,
    caches: ThreadLocal<RefCell<dfa::Cache>>,
}

impl Matcher {
    pub fn new(hir: &Hir) -> Result<Self, String> {
        let config = backtrack::Config::new().visited_capacity(BACKTRACKER_BYTES);
        let backtracker = BoundedBacktracker::builder().configure(config).build_from_nfa(nfa(hir, WhichCaptures::All)?);
        let backtracker = backtracker.map_err(|error| error.to_string())?;
        Ok(Self { backtracker, bytes_seen: AtomicUsize::new(0), fast: OnceLock::new() })
    }

    /// `parse` gives a pattern that matches the same texts. Parsing again is cheaper than keeping it.
    pub fn is_match(&self, text: &[u8], parse: impl FnOnce() -> Option<Hir>) -> bool {
        self.ask_dfa(text, parse)
            .unwrap_or_else(|| self.backtrack(|cache| self.backtracker.try_is_match(cache, text).unwrap_or(false)))
    }

    /// Whether `text` matches, if the pattern has earned a DFA.
    pub fn ask_dfa(&self, text: &[u8], parse: impl FnOnce() -> Option<Hir>) -> Option<bool> {
        if self.fast.get().is_none() && self.bytes_seen.fetch_add(text.len(), Ordering::Relaxed) < BYTES_BEFORE_DFA {
            return None;
        }
        let Fast { dfa, caches } = self.fast.get_or_init(|| Fast::new(parse()?)).as_deref()?;
        let cache = &mut caches.get_or(|| dfa.create_cache().into()).borrow_mut();
        Some(dfa.try_search_fwd(cache, &Input::new(text).earliest(true)).ok()?.is_some())
    }

    /// The first match that starts at or after `start`.
    pub fn captures(&self, text: &[u8], start: usize) -> Option<Captures> {
        let mut captures = self.backtracker.create_captures();
        let input = Input::new(text).span(start..text.len());
        self.backtrack(|cache| self.backtracker.try_search(cache, &input, &mut captures)).ok()?;
        captures.is_match().then_some(captures)
    }

    fn backtrack<T>(&self, search: impl FnOnce(&mut backtrack::Cache) -> T) -> T {
        BACKTRACKING.with_borrow_mut(|cache| {
            let cache = cache.get_or_insert_with(|| self.backtracker.create_cache());
            cache.reset(&self.backtracker);
            search(cache)
        })
    }
}

impl Fast {
    fn new(hir: Hir) -> Option<Box<Self>> {
        let nfa = nfa(&hir, WhichCaptures::None).ok()?;
        let config = DFA::config().cache_capacity(DFA_BYTES).skip_cache_capacity_check(true);
        let dfa = DFA::builder().configure(config).build_from_nfa(nfa).ok()?;
        Some(Box::new(Self { dfa, caches: ThreadLocal::new() }))
    }
}

fn nfa(hir: &Hir, captures: WhichCaptures) -> Result<NFA, String> {
    let config = thompson::Config::new().utf8(false).which_captures(captures).nfa_size_limit(Some(COMPILED_SIZE_LIMIT));
    NFA::compiler().configure(config).build_from_hir(hir).map_err(|error| error.to_string())
}

/// Cuts a final `.*$` or `.+$` to its least length, so that a search need not read the rest of the line.
pub fn without_open_end(hir: Hir, line_end: Look) -> Hir {
    let HirKind::Concat(parts) = hir.kind() else { return hir };
    match &parts[..] {
        [start @ .., last, end] if *end == Hir::look(line_end) => {
            shortest_open(last).map_or_else(|| hir.clone(), |last| Hir::concat([start, &[last]].concat()))
        }
        _ => hir,
    }
}

/// The shortest form of `hir`, if it ends in a part that takes any rest of a line.
fn shortest_open(hir: &Hir) -> Option<Hir> {
    match hir.kind() {
        HirKind::Capture(capture) => shortest_open(&capture.sub),
        HirKind::Concat(parts) => {
            let (last, start) = parts.split_last()?;
            Some(Hir::concat([start, &[shortest_open(last)?]].concat()))
        }
        HirKind::Repetition(repetition) if repetition.max.is_none() => {
            let is_dot = [Dot::AnyByteExceptLF, Dot::AnyCharExceptLF].map(Hir::dot).contains(&repetition.sub);
            is_dot.then(|| Hir::repetition(Repetition { max: Some(repetition.min), ..repetition.clone() }))
        }
        _ => None,
    }
}
