//! A compiler's arguments by kind.

use std::sync::LazyLock;

use regex::Regex;

/// A shorter command is read at a glance.
const MIN_GROUPED_BYTES: usize = 100;
const MIN_GROUPED_FLAGS: usize = 4;

static COMPILER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(concat!(
        r"(?i-u)^(?:[\w.]+-)*(?:g?cc|[cg]\+\+|clang(?:\+\+|-cl)?|gfortran|flang(?:-new)?|f77|f9[05]|ftn|nvcc|nvc(?:\+\+)?|nvfortran|hipcc|amdclang(?:\+\+)?",
        r"|icc|icp?x|icpc|ifort|ifx|mpi(?:i?cc|cxx|c\+\+|f77|f90|i?fort|icpc|icp?x)|ld(?:\.\w+)?|cl|link|rustc|swiftc|emcc|\w*_wrapper\w*(?:\.sh)?)(?:-[\d.]+)?(?:\.exe)?$",
    ))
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

pub(super) fn calls_compiler(command: &str) -> bool {
    compiler_call(command).is_some()
}

/// Whether `command` calls a compiler on a file that `message` names.
pub(super) fn compiles_file_in(command: &str, message: &str) -> bool {
    let Some((_, arguments)) = compiler_call(command) else { return false };
    let is_in_name = |character: char| character.is_alphanumeric() || matches!(character, '_' | '-' | '.' | '+');
    let inputs = arguments.iter().filter(|word| !word.starts_with('-') && matches!(operand_group(word), Group::Inputs));
    inputs.map(|input| file_name(input)).any(|name| {
        message
            .match_indices(name)
            .any(|(at, _)| !message[..at].ends_with(is_in_name) && !message[at + name.len()..].starts_with(is_in_name))
    })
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
