//! Joins rule files into one list: overrides, silencing, inherited roles and precedence.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::file::{Mistake, RuleFile, Tables};
use super::id::RuleId;
use super::rule::{Role, Rule};

/// How many times a message can be refined.
pub const DEEPEST_REFINEMENT: usize = 4;

struct Entry {
    rule: Rule,
    file: usize,
    line: u32,
}

pub struct Linked {
    /// Best first.
    pub rules: Vec<Rule>,
    pub tables: Tables,
    pub mistakes: Vec<(usize, Mistake)>,
}

/// The first `builtin_count` files are equals; each later file wins over those before it.
pub fn link(files: Vec<RuleFile>, builtin_count: usize) -> Linked {
    let mut entries: Vec<Entry> = Vec::with_capacity(files.iter().map(|file| file.rules.len()).sum());
    let mut positions: HashMap<String, usize> = HashMap::default();
    let mut tables = Tables::new();
    let mut silence = Vec::new();
    let mut mistakes = Vec::new();
    let mut report = |file, line, message| mistakes.push((file, Mistake { line, message }));

    for (file, contents) in files.into_iter().enumerate() {
        let is_site = file >= builtin_count;
        for (line, rule) in contents.rules {
            let known = positions.get(&rule.id).map(|position| &mut entries[*position]);
            let uncompilable =
                rule.patterns().filter(|_| is_site).find_map(|pattern| pattern.clone().fault().map(str::to_owned));
            match (known, uncompilable) {
                (_, Some(error)) => report(file, line, error),
                (Some(known), _) if !is_site || known.file == file => {
                    report(file, line, format!("`{}` is defined twice", rule.id));
                }
                (Some(known), _) if rule.pattern.is_empty() => override_text(&mut known.rule, rule),
                (Some(known), _) => *known = Entry { rule, file, line },
                (None, _) if rule.pattern.is_empty() => {
                    report(file, line, format!("`{}` has no `pattern`, and is no known rule to override", rule.id));
                }
                (None, _) if positions.len() >= RuleId::LIMIT => {
                    report(file, line, format!("more than {} rules", RuleId::LIMIT));
                }
                (None, _) => {
                    positions.insert(rule.id.clone(), entries.len());
                    entries.push(Entry { rule, file, line });
                }
            }
        }
        for (name, table) in contents.tables {
            tables.entry(name).or_default().extend(table);
        }
        silence.extend(contents.silence.into_iter().map(|(line, selector)| (file, line, selector)));
    }

    for (file, line, selector) in silence {
        let selected = entries.iter_mut().filter(|entry| selects(&selector, &entry.rule));
        if selected.map(|entry| entry.rule.silenced = true).count() == 0 {
            report(file, line, format!("there is no rule `{selector}` to silence"));
        }
    }
    for index in 0..entries.len() {
        let Entry { rule, file, line } = &entries[index];
        for unknown in rule.within.iter().filter(|id| !id.ends_with('*') && !positions.contains_key(*id)) {
            report(*file, *line, format!("there is no rule `{unknown}` to refine"));
        }
        let parent = |rule: &&Rule| Some(&entries[*positions.get(rule.within.first()?)?].rule);
        let mut lineage = std::iter::successors(Some(rule), parent).take(DEEPEST_REFINEMENT + 1);
        let role = lineage.find_map(|rule| rule.declared_role).unwrap_or_default();
        entries[index].rule.prepare(role);
    }

    entries.sort_by_cached_key(|Entry { rule, file, .. }| {
        let layer = (file + 1).saturating_sub(builtin_count);
        let length = rule.patterns().next().map_or(0, |pattern| pattern.as_str().len());
        // A refinement that also tests the context is the more specific one.
        (Reverse(layer), Reverse(rule.priority), rule.context.is_none(), rule.role, Reverse(length))
    });
    Linked { rules: entries.into_iter().map(|entry| entry.rule).collect(), tables, mistakes }
}

/// Whether an id, `family/*` or `*` stands for `rule`.
pub fn selects(selector: &str, rule: &Rule) -> bool {
    match selector.strip_suffix('*') {
        Some("") => rule.role != Role::Warning,
        Some(family) => rule.id.starts_with(family),
        None => selector == rule.id,
    }
}

fn override_text(rule: &mut Rule, with: Rule) {
    rule.explanation = with.explanation.or(rule.explanation.take());
    rule.fix = with.fix.or(rule.fix.take());
    rule.severity = with.severity.or(rule.severity);
    rule.weight = with.weight.or(rule.weight);
}
