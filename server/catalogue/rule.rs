//! One rule, as docs/rules.md describes it.

use serde::{Deserialize, Serialize};

use super::pattern::{Pattern, one_or_many};

/// Most severe first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Info,
    Hint,
}

impl Severity {
    pub fn name(self) -> &'static str {
        ["error", "warning", "info", "hint"][self as usize]
    }
}

/// What a line means. Among rules of one priority, an earlier role wins the line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Step,
    Recovery,
    Noise,
    #[default]
    Cause,
    Consequence,
    Success,
    Warning,
    Command,
    Progress,
    Clue,
    Plain,
    Guess,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Step => "step",
            Self::Recovery => "recovery",
            Self::Noise => "noise",
            Self::Cause => "cause",
            Self::Consequence => "consequence",
            Self::Success => "success",
            Self::Warning => "warning",
            Self::Command => "command",
            Self::Progress => "progress",
            Self::Clue => "clue",
            Self::Plain => "plain",
            Self::Guess => "guess",
        }
    }

    pub fn is_problem(self) -> bool {
        matches!(self, Self::Cause | Self::Consequence | Self::Warning | Self::Clue | Self::Guess)
    }
}

/// What a line does to the working directory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DirectoryChange {
    Enter,
    Leave,
    Set,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rule {
    pub id: String,
    #[serde(deserialize_with = "one_or_many")]
    pub pattern: Vec<Pattern>,
    #[serde(rename = "role")]
    pub declared_role: Option<Role>,
    /// The declared role, or that of the first rule that this one refines.
    #[serde(skip)]
    pub role: Role,
    pub severity: Option<Severity>,
    pub priority: i16,
    pub weight: Option<i8>,
    pub explanation: Option<String>,
    pub fix: Option<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub matches: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub rejects: Vec<String>,

    pub label: Option<String>,
    pub announces: bool,
    pub follow_on: bool,
    pub last_output: bool,
    #[serde(rename = "final")]
    pub is_final: bool,
    pub manager: Option<String>,
    pub versions: Option<Box<Pattern>>,
    pub directory: Option<DirectoryChange>,

    pub opens: Option<String>,
    pub nests: bool,
    pub after_pass: bool,
    pub cleanup: bool,
    pub closes: Option<String>,
    pub passed: bool,

    pub lead: Option<Box<Pattern>>,
    pub body: Option<Box<Pattern>>,
    pub last: Option<Box<Pattern>>,
    pub max_lines: Option<u32>,
    pub focus: Option<Box<Pattern>>,
    #[serde(deserialize_with = "one_or_many")]
    pub source: Vec<Pattern>,
    pub innermost_last: bool,
    pub rejoin: bool,
    pub wraps: bool,

    #[serde(deserialize_with = "one_or_many")]
    pub within: Vec<String>,
    pub standalone: bool,
    pub context: Option<Box<Pattern>>,
    #[serde(deserialize_with = "one_or_many")]
    pub also: Vec<Pattern>,

    /// A site file turned it off: it still shapes the analysis, but its problems are not listed.
    #[serde(skip)]
    pub silenced: bool,
}

impl Rule {
    /// Sets what follows from the rule's place among the others.
    pub(super) fn prepare(&mut self, role: Role) {
        self.role = role;
        let refining = self.pattern.iter_mut().filter(|_| !self.within.is_empty());
        for pattern in refining.chain(self.context.as_deref_mut()).chain(&mut self.also) {
            pattern.multi_line = true;
        }
    }

    pub fn runs_on_lines(&self) -> bool {
        self.within.is_empty() || self.standalone
    }

    /// Whether its line shows that the build goes on. make leaves its directories after any end.
    pub fn is_work(&self) -> bool {
        matches!(self.role, Role::Command | Role::Progress) && self.directory != Some(DirectoryChange::Leave)
    }

    /// Whether its line opens or closes a step, or ends the job.
    pub fn is_boundary(&self) -> bool {
        self.opens.is_some() || self.closes.is_some() || self.is_final
    }

    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        let single = [&self.versions, &self.lead, &self.body, &self.last, &self.focus, &self.context];
        let single = single.into_iter().filter_map(Option::as_deref);
        self.pattern.iter().chain(single).chain(&self.source).chain(&self.also)
    }

    /// What is wrong with the rule on its own, beyond the types of its keys.
    pub fn fault(&self) -> Option<&'static str> {
        let refines_to_problem = self.declared_role.is_none_or(|role| role.is_problem() || role == Role::Noise);
        if self.id.is_empty() {
            Some("a rule needs an `id`, such as \"site/missing-licence\"")
        } else if self.weight.is_some_and(|weight| !(-5..=5).contains(&weight)) {
            Some("`weight` must be between -5 and 5")
        } else if !self.within.is_empty() && !refines_to_problem {
            Some("a rule with `within` can only have the role cause, clue, consequence, warning, guess or noise")
        } else {
            None
        }
    }
}
