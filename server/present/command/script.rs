//! A command as the log spells it, and as a shell can run it.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex::Regex;

use super::ReadLine;
use crate::engine::clean::clean_line;
use crate::present::secrets;

/// The most lines that one command has.
pub const MAX_LINES: u32 = 400;

/// What stands before a command. After a `prompt`, that command runs alone until the next one.
static PREFIX: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(concat!(
        r"^(?:(?P<prompt>\++ |\$ |(?:##)?\[command\]|INFO running cmd: +|EXEC\t[^\t]+\t",
        r"|(?:#[0-9]+ )?\[[^\]]+\] RUN (?:--\S+ )*|(?:Step|STEP) [0-9/]+ ?: RUN )",
        r"|\[ *[0-9]+/[0-9]+\] |libtool: [a-z]+: +)",
    ))
    .expect("a valid pattern")
});

#[derive(Clone, Default)]
pub struct Script {
    pub command: String,
    /// Whole `export` commands.
    pub exports: Vec<String>,
    pub had_prompt: bool,
}

impl Script {
    pub fn of(command: String) -> Self {
        Self { command, ..Self::default() }
    }

    /// The command that is echoed on `lines`.
    pub fn echoed(lines: RangeInclusive<u32>, read: &mut ReadLine) -> Option<Self> {
        let text = lines.map(|line| cleaned(line, read)).collect::<Option<Vec<_>>>()?.join("\n");
        let text = text.trim();
        let prefix = PREFIX.captures(text);
        let command = &text[prefix.as_ref().map_or(0, |prefix| prefix[0].len())..];
        let had_prompt = prefix.is_some_and(|prefix| prefix.name("prompt").is_some());
        (!command.is_empty()).then(|| Self { had_prompt, ..Self::of(command.to_owned()) })
    }

    /// The command that the step opening on `line` runs, if it is such a step.
    pub fn of_step(line: u32, read: &mut ReadLine) -> Option<Self> {
        let opening = cleaned(line, read)?;
        if opening.starts_with("##[group]Run ") {
            Self::of_github_step(line, read)
        } else if opening.contains("shell command in ") && opening.ends_with(':') {
            Self::echoed(line + 1..=line + 1, read)
        } else {
            Self::echoed(line..=line, read).filter(|script| script.had_prompt)
        }
    }

    /// GitHub prints the script, its shell, then its variables. An action has no shell.
    fn of_github_step(line: u32, read: &mut ReadLine) -> Option<Self> {
        let header = (line + 1..line.saturating_add(MAX_LINES)).map_while(|line| cleaned(line, read));
        let header: Vec<_> = header.take_while(|text| !text.starts_with("##[")).collect();
        let (script, settings) = header.split_at(header.iter().rposition(|text| text.starts_with("shell: "))?);
        let export = |setting: &String| {
            let (name, value) = setting.strip_prefix("  ")?.split_once(": ")?;
            let is_name = name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
            is_name.then_some(format!("export {name}={}", shlex::try_quote(value).ok()?))
        };
        Some(Self { exports: settings.iter().filter_map(export).collect(), ..Self::of(script.join("\n")) })
    }

    /// Not so the `tee` that ends a pipeline, or prose after the `+` of a diff or a PowerShell error.
    pub fn can_have_failed(&self) -> bool {
        let program = self.command.split(' ').next().unwrap_or_default();
        let is_prose =
            self.command.split(' ').take(2).any(|word| word.ends_with(':')) && program.starts_with(char::is_uppercase);
        program != "tee" && !is_prose
    }

    pub fn is_export(&self) -> bool {
        self.command.starts_with("export ")
    }

    /// The text to paste, with secrets masked.
    pub fn render(&self, directory: Option<&str>) -> String {
        let mut text: String = self.exports.iter().flat_map(|export| [export, "\n"]).collect();
        let goes_there_itself = self.command.starts_with("(cd ") || self.command.starts_with("cd /");
        if let Some(directory) =
            directory.filter(|_| !goes_there_itself).and_then(|directory| shlex::try_quote(directory).ok())
        {
            text += &format!("cd {directory} && ");
        }
        text += &self.command;
        // Pasted into a terminal, a control character would act at once.
        text.retain(|character| !character.is_control() || matches!(character, '\n' | '\t'));
        secrets::mask(&text).into_owned()
    }
}

fn cleaned(line: u32, read: &mut ReadLine) -> Option<String> {
    Some(clean_line(read(line)?.as_bytes()).text.trim_end().to_owned())
}
