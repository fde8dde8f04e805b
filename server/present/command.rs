//! Commands that a log shows: a compiler's arguments by kind, and the command that failed, ready to run again.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex::Regex;

use super::secrets;
use crate::engine::clean::clean_line;
use crate::engine::{Analysis, Problem};

/// A shorter command is read at a glance.
const MIN_GROUPED_BYTES: usize = 100;
const MIN_GROUPED_FLAGS: usize = 4;
/// How far above a problem its command is sought. Parallel builds print other jobs in between.
const REACH: u32 = 5000;
const MAX_CANDIDATES: usize = 256;
/// The most lines that one command has.
const MAX_COMMAND_LINES: u32 = 400;

static COMPILER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(concat!(
        r"(?i-u)^(?:[\w.]+-)*(?:g?cc|[cg]\+\+|clang(?:\+\+|-cl)?|gfortran|flang(?:-new)?|f77|f9[05]|ftn|nvcc|nvc(?:\+\+)?|nvfortran|hipcc|amdclang(?:\+\+)?",
        r"|icc|icp?x|icpc|ifort|ifx|mpi(?:i?cc|cxx|c\+\+|f77|f90|i?fort|icpc|icp?x)|ld(?:\.\w+)?|cl|link|rustc|swiftc|emcc|\w*_wrapper\w*(?:\.sh)?)(?:-[\d.]+)?(?:\.exe)?$",
    ))
    .expect("a valid pattern")
});

/// What tools put before the command that they echo.
static ECHO_PREFIX: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:\[ *[0-9]+/[0-9]+\] |\++ |[$>] |\[command\]|(?:##\[group\])?Run |RUN |libtool: [a-z]+: |running cmd: |(?:Running|Executing)(?: command)?:? )")
        .expect("a valid pattern")
});

/// A compiler's command line, sorted for reading.
#[derive(Debug, PartialEq, Eq)]
pub struct Grouped {
    pub program: String,
    /// Titles and their arguments in the command's order. No group is empty.
    pub groups: Vec<(&'static str, Vec<String>)>,
}

#[derive(Clone, Copy)]
enum Group {
    Inputs,
    Output,
    Defines,
    Includes,
    Libraries,
    Other,
}

/// In the order of `Group`.
const TITLES: [&str; 6] = ["Inputs", "Output", "Defines", "Includes", "Libraries", "Other flags"];

/// Sorts the arguments of the compiler that a cleaned line calls, if it is a long call.
pub fn group(line: &str) -> Option<Grouped> {
    if line.len() < MIN_GROUPED_BYTES {
        return None;
    }
    let (program, arguments) = compiler_call(line)?;
    let is_msvc = matches!(file_name(&program).to_lowercase().trim_end_matches(".exe"), "cl" | "clang-cl" | "link");
    let mut groups: [Vec<String>; 6] = Default::default();
    let mut flags = 0;
    let mut arguments = arguments.into_iter().peekable();
    while let Some(mut argument) = arguments.next() {
        let flag = argument.strip_prefix('-').or_else(|| argument.strip_prefix('/').filter(|_| is_msvc));
        flags += usize::from(flag.is_some());
        let group = flag.map_or_else(|| operand_group(&argument), |flag| flag_group(flag, is_msvc));
        if flag.is_some_and(takes_value)
            && let Some(value) = arguments.next()
        {
            argument = format!("{argument} {value}");
        }
        groups[group as usize].push(argument);
    }
    let groups = TITLES.into_iter().zip(groups).filter(|(_, arguments)| !arguments.is_empty()).collect();
    (flags >= MIN_GROUPED_FLAGS).then_some(Grouped { program, groups })
}

/// The first compiler on the line, and its arguments.
fn compiler_call(line: &str) -> Option<(String, Vec<String>)> {
    // A shell would take the backslashes out of Windows paths.
    let words = if line.contains(":\\") { shlex::split(&line.replace('\\', "\\\\")) } else { shlex::split(line) };
    let words = words.unwrap_or_else(|| line.split_whitespace().map(String::from).collect());
    let is_compiler =
        |word: &String| !word.contains('=') && !word.starts_with('-') && COMPILER.is_match(file_name(word));
    let mut words = words.into_iter().skip_while(|word| !is_compiler(word));
    let program = words.next()?;
    Some((program, words.take_while(|word| !matches!(word.as_str(), "&&" | "||" | "|" | ";")).collect()))
}

fn flag_group(flag: &str, is_msvc: bool) -> Group {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| flag.starts_with(prefix));
    if flag == "o" || is_msvc && starts(&["Fo", "Fe", "out:", "OUT:"]) {
        Group::Output
    } else if starts(&["LIBPATH:", "libpath:", "DEFAULTLIB:"]) {
        Group::Libraries
    } else if is_msvc && starts(&["DEBUG", "DLL", "DEF:", "DYNAMICBASE", "INCREMENTAL", "IMPLIB", "LTCG", "link"]) {
        Group::Other
    } else if starts(&["D", "U", "-cfg"]) {
        Group::Defines
    } else if starts(&["I", "isystem", "iquote", "idirafter", "include", "external:I"]) {
        Group::Includes
    } else if starts(&["l", "L", "framework", "Wl,-rpath", "-extern"]) && flag != "lineinfo" {
        Group::Libraries
    } else {
        Group::Other
    }
}

fn operand_group(operand: &str) -> Group {
    let name = file_name(operand);
    if name.contains(".so.")
        || [".a", ".so", ".dylib", ".lib", ".tbd"].iter().any(|extension| name.ends_with(extension))
    {
        Group::Libraries
    } else if name.rsplit_once('.').is_some_and(|(_, extension)| extension.starts_with(char::is_alphabetic)) {
        Group::Inputs
    } else {
        Group::Other
    }
}

/// Whether the next word belongs to this flag.
fn takes_value(flag: &str) -> bool {
    const FLAGS: &str = "o D U I L l x C isystem iquote idirafter include isysroot framework MF MT MQ arch target ccbin gencode mllvm \
        Xlinker Xcompiler Xclang Xptxas -param -cfg -check-cfg -extern -crate-name -crate-type -out-dir -cap-lints -target";
    FLAGS.split(' ').any(|known| known == flag)
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Gives a raw line of the log by its number. Calls come mostly in rising order.
pub type ReadLine<'a> = dyn FnMut(u32) -> Option<String> + 'a;

/// The lines of the echoed command that `line` is part of.
pub fn command_at(analysis: &Analysis, line: u32) -> Option<RangeInclusive<u32>> {
    if line >= analysis.line_count {
        return None;
    }
    analysis.commands(line.saturating_sub(MAX_COMMAND_LINES)..=line).pop().filter(|lines| lines.contains(&line))
}

/// The command on `lines` as a script. Its directory is known only if a problem follows it at once.
pub fn echoed(analysis: &Analysis, lines: RangeInclusive<u32>, read: &mut ReadLine) -> Option<String> {
    let next = analysis.problems.iter().find(|problem| problem.lines.contains(&(lines.end() + 1)));
    let directory = next.and_then(|problem| problem.message.directory());
    Some(script(directory, &[], &read_command(lines, read)?))
}

/// The command that printed `problem`, as a script that first sets its directory and environment.
///
/// Secrets are masked. None if the log does not show the command.
pub fn failing(analysis: &Analysis, problem: &Problem, read: &mut ReadLine) -> Option<String> {
    let named = |problem: &Problem| {
        let directory = analysis.capture(problem, "directory");
        Some(script(directory.as_deref().or(problem.message.directory()), &[], &analysis.capture(problem, "command")?))
    };
    if let Some(script) = named(problem) {
        return Some(script);
    }

    let step_start = problem.step.map_or(0, |step| *analysis.steps[step].lines.start());
    let first = problem.line.saturating_sub(REACH).max(step_start).min(*problem.lines.start());
    let echoes = analysis.commands(first..=*problem.lines.end());
    let nearest = echoes[echoes.len().saturating_sub(MAX_CANDIDATES)..].iter();
    let commands: Vec<_> =
        nearest.filter_map(|lines| Some((*lines.end(), read_command(lines.clone(), read)?))).collect();
    let from_echo = |index: usize| {
        let exports: Vec<_> =
            commands[..index].iter().map(|(_, text)| text.as_str()).filter(|text| is_export(text)).collect();
        script(problem.message.directory(), &exports, &commands[index].1)
    };

    let message = problem.message.text();
    if let Some(index) = commands.iter().rposition(|(_, text)| compiles_file_in(text, message)) {
        return Some(from_echo(index));
    }
    // In a parallel build the last compiler above a message need not be the one that printed it.
    let last = commands.iter().rposition(|(_, text)| !is_export(text));
    let is_above = |index: &usize| commands[*index].0 + 1 >= *problem.lines.start();
    let is_compiler = |index: &usize| compiler_call(&commands[*index].1).is_some();
    if let Some(index) =
        last.filter(|index| is_above(index) && (!is_compiler(index) || analysis.source(problem).is_none()))
    {
        return Some(from_echo(index));
    }
    let is_consequence =
        |other: &&Problem| other.caused_by.is_some_and(|cause| std::ptr::eq(&analysis.problems[cause], problem));
    let mut consequences: Vec<_> = analysis.problems.iter().filter(is_consequence).collect();
    consequences.sort_by_key(|consequence| consequence.line.abs_diff(problem.line));
    let from_consequence = consequences.into_iter().take(MAX_CANDIDATES).find_map(named);
    from_consequence.or_else(|| last.filter(|index| is_above(index) || !is_compiler(index)).map(from_echo))
}

fn is_export(command: &str) -> bool {
    command.starts_with("export ") && command.contains('=')
}

/// Whether `command` calls a compiler on a file that `message` names.
fn compiles_file_in(command: &str, message: &str) -> bool {
    let Some((_, arguments)) = compiler_call(command) else { return false };
    let is_in_name = |character: char| character.is_alphanumeric() || matches!(character, '_' | '-' | '.' | '+');
    let inputs = arguments.iter().filter(|word| !word.starts_with('-') && matches!(operand_group(word), Group::Inputs));
    inputs.map(|input| file_name(input)).any(|name| {
        message
            .match_indices(name)
            .any(|(at, _)| !message[..at].ends_with(is_in_name) && !message[at + name.len()..].starts_with(is_in_name))
    })
}

/// The lines of an echo that a shell would take for one command.
fn read_command(lines: RangeInclusive<u32>, read: &mut ReadLine) -> Option<String> {
    let mut kept: Vec<String> = Vec::new();
    for line in lines {
        kept.push(clean_line(read(line)?.as_bytes()).text.trim_end().to_owned());
    }
    let text = kept.join("\n");
    let text = text.trim();
    let command = ECHO_PREFIX.find(text).map_or(text, |prefix| &text[prefix.end()..]);
    // Cargo and others put the command between backticks, which a shell would expand.
    let command = command.strip_prefix('`').and_then(|inner| inner.strip_suffix('`')).unwrap_or(command);
    (!command.is_empty()).then(|| command.to_owned())
}

fn script(directory: Option<&str>, exports: &[&str], command: &str) -> String {
    let mut script: String = exports.iter().flat_map(|export| [export, "\n"]).collect();
    let goes_there_itself = command.trim_start_matches('(').starts_with("cd /");
    if let Some(directory) =
        directory.filter(|_| !goes_there_itself).and_then(|directory| shlex::try_quote(directory).ok())
    {
        script += &format!("cd {directory} && ");
    }
    script += command;
    // Pasted into a terminal, a control character would act at once.
    script.retain(|character| !character.is_control() || matches!(character, '\n' | '\t'));
    secrets::mask(&script).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn groups(line: &str) -> Vec<String> {
        group(line).unwrap().groups.iter().map(|(title, words)| format!("{title}: {}", words.join(" | "))).collect()
    }

    #[test]
    fn groups_the_arguments_of_a_compiler() {
        let line = "[3/9] : && ccache /usr/bin/x86_64-linux-gnu-g++-13 -DA=1 -D B -Isrc -isystem /opt/inc -O2 -MF a.d \
                    -o a.out src/a.cpp -L/opt/lib -lm /opt/libz.so.1 && :";
        assert_eq!(
            groups(line),
            [
                "Inputs: src/a.cpp",
                "Output: -o a.out",
                "Defines: -DA=1 | -D B",
                "Includes: -Isrc | -isystem /opt/inc",
                "Libraries: -L/opt/lib | -lm | /opt/libz.so.1",
                "Other flags: -O2 | -MF a.d"
            ]
        );
    }

    #[test]
    fn keeps_the_backslashes_of_windows() {
        let line = r"C:\tools\msvc\bin\Hostx64\x64\cl.exe /nologo /DWIN32 /IC:\project\include /W3 /Foobj\a.obj -c C:\project\src\a.cpp";
        assert_eq!(
            groups(line),
            [
                r"Inputs: C:\project\src\a.cpp",
                r"Output: /Foobj\a.obj",
                "Defines: /DWIN32",
                r"Includes: /IC:\project\include",
                "Other flags: /nologo | /W3 | -c"
            ]
        );
    }

    #[test]
    fn leaves_short_commands_and_prose_alone() {
        assert_eq!(group("gcc -O2 -g -Wall -c a.c -o a.o"), None);
        assert_eq!(group(&format!("checking whether gcc accepts {}", "a long list of words ".repeat(8))), None);
    }
}
