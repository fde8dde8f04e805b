//! Drives the real binary as a user at a terminal or a CI job would.

mod check;
mod digest;
mod formats;
mod input;
mod rules;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

const FAILED: &str = "\
gcc -c src/app.c -o app.o
src/app.c:3:10: fatal error: frob.h: No such file or directory
    3 | #include <frob.h>
      |          ^~~~~~~~
compilation terminated.
make: *** [Makefile:4: app.o] Error 1
";

const PASSED: &str = "> Task :compileJava\n\nBUILD SUCCESSFUL in 2s\n";

/// A tool of our own whose message and hint repeat whatever a test puts in its log.
const ECHO_RULE: &str = r#"
[[rule]]
id = "frob/broken"
pattern = '^frob broke: (?P<what>.+)'
body = '^\s'
explanation = "frob could not handle {what} at all."
fix = "Run `frob --repair {what}`."
matches = ["frob broke: gear"]
"#;

/// A folder to run in, with a config folder of its own.
struct Project(TempDir);

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Project {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// `arguments` are split at blanks.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_buildlog-lsp"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command.env("XDG_CONFIG_HOME", self.path(".config"));
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    fn run(&self, arguments: &str) -> Run {
        self.pipe("", arguments)
    }

    fn pipe(&self, stdin: impl Into<Vec<u8>>, arguments: &str) -> Run {
        let mut command = assert_cmd::Command::from_std(self.command(arguments));
        let output = command.write_stdin(stdin).output().unwrap();
        Run {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Run {
    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{}{}", self.stdout, self.stderr))
    }

    /// The `file` of each JSON object.
    fn files(&self) -> Vec<String> {
        let objects = self.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        objects.map(|object| object["file"].as_str().unwrap().replace('\\', "/")).collect()
    }

    #[track_caller]
    fn prints(&self, text: &str) -> &Self {
        assert!(self.stdout.contains(text), "no {text:?} in:\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn never_prints(&self, text: &str) -> &Self {
        assert!(!self.stdout.contains(text), "{text:?} in:\n{}", self.stdout);
        self
    }

    /// Status 2, and one line that holds `cause`.
    #[track_caller]
    fn refuses(&self, cause: &str) {
        assert!(self.stderr.contains(cause), "no {cause:?} in: {}", self.stderr);
        assert_eq!((self.status, self.stderr.lines().count()), (2, 1), "{}", self.stderr);
    }
}
