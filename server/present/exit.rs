//! What exit codes and signals mean.

/// Those whose numbers are the same on Linux and macOS.
const SIGNALS: [(i64, &str, &str); 12] = [
    (1, "SIGHUP", "its terminal or SSH session closed"),
    (2, "SIGINT", "it was interrupted, usually by Ctrl-C or a cancelled job"),
    (3, "SIGQUIT", "it was told to quit and dump core"),
    (4, "SIGILL", "it ran an instruction that this CPU lacks, or hit a trap"),
    (6, "SIGABRT", "it aborted itself, as on a failed assertion or an uncaught C++ exception"),
    (8, "SIGFPE", "it divided by zero or trapped on a floating-point error"),
    (9, "SIGKILL", "it was killed from outside, most often for using too much memory or time"),
    (11, "SIGSEGV", "it crashed on an invalid memory access"),
    (13, "SIGPIPE", "it wrote to a pipe whose reader had ended"),
    (15, "SIGTERM", "it was told to stop, as on a time-out or a cancelled job"),
    (24, "SIGXCPU", "it used up its limit of CPU time"),
    (25, "SIGXFSZ", "it wrote a file larger than its limit"),
];

/// A sentence on `code`, if it means more than "failed".
pub fn exit_meaning(code: i64) -> Option<String> {
    let meaning = match code {
        124 => "is what the timeout command returns when the time is up",
        126 => "means that the command was found but could not be run, usually for lack of the execute permission",
        127 => "means that the shell did not find a command, or the loader did not find one of its libraries",
        9009 => "means that Windows did not find a command",
        // Python and Bazel give a signal as a negative code, and shells add 128 to it.
        -25..=-2 | 129..=153 => {
            let (_, name, meaning) = SIGNALS.iter().find(|(number, ..)| *number == -code || *number + 128 == code)?;
            return Some(format!("Exit code {code} means that the process ended on {name}: {meaning}."));
        }
        // Windows codes are printed with or without a sign.
        _ => match u32::try_from(code).or(i32::try_from(code).map(i32::cast_unsigned)).ok()? {
            0xc000_0005 => "is an access violation on Windows: the program crashed",
            0xc000_00fd => "is a stack overflow on Windows",
            0xc000_0135 => "means that Windows did not find a DLL that the program needs",
            0xc000_0139 => "means that a DLL lacks a function that the program needs",
            _ => return None,
        },
    };
    Some(format!("Exit code {code} {meaning}."))
}

/// A sentence on a signal, given as `9`, `KILL` or `SIGKILL`.
pub fn signal_meaning(signal: &str) -> Option<String> {
    let is_it = |number: i64, name: &str| signal.parse() == Ok(number) || name == signal || name[3..] == *signal;
    let (number, name, meaning) = SIGNALS.iter().find(|(number, name, _)| is_it(*number, name))?;
    Some(format!("The process ended on signal {number} ({name}): {meaning}."))
}
