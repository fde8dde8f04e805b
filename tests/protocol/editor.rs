//! A server with a workspace and a home of its own, and the logs that several tests use.

use std::ops::{Deref, DerefMut};
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;
use tower_lsp_server::ls_types::Uri;

use crate::lsp_client::LspClient;

/// The cause is on line 2, and make's consequence on line 6.
pub const FAILED: &str = "\
make: Entering directory '/build/app'
gcc -O2 -c src/main.c -o main.o
src/main.c:3:10: fatal error: zlib.h: No such file or directory
    3 | #include <zlib.h>
      |          ^~~~~~~~
compilation terminated.
make: *** [Makefile:7: main.o] Error 1
";

pub const ERROR: &str = "src/main.c:3:10: error: expected expression before 'int'\n";

pub struct Editor {
    client: LspClient,
    directory: TempDir,
    pub capabilities: Value,
}

impl Editor {
    /// An editor that can do everything.
    pub fn start() -> Self {
        Self::with(|_| {})
    }

    /// The same, after `adjust` has changed the parameters of `initialize`.
    pub fn with(adjust: impl FnOnce(&mut Value)) -> Self {
        let mut editor = Self::uninitialized();
        let mut params = json!({
            "workspaceFolders": [{"uri": editor.uri(""), "name": "project"}],
            "initializationOptions": {"extensions": true},
            "capabilities": {
                "general": {},
                "window": {"showDocument": {"support": true}, "workDoneProgress": true},
                "workspace": {"codeLens": {"refreshSupport": true}},
                "textDocument": {
                    "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
                    "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
                },
            },
        });
        adjust(&mut params);
        editor.capabilities = editor.initialize(params);
        editor
    }

    pub fn with_encoding(encoding: &str) -> Self {
        Self::with(|params| params["capabilities"]["general"]["positionEncodings"] = json!([encoding]))
    }

    pub fn uninitialized() -> Self {
        let directory = TempDir::new().unwrap();
        std::fs::create_dir(directory.path().join("project")).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_buildlog-lsp"));
        for variable in ["HOME", "XDG_CONFIG_HOME", "APPDATA", "TMPDIR"] {
            command.env(variable, directory.path());
        }
        Self { client: LspClient::spawn(command.arg("--stdio")), directory, capabilities: Value::Null }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join("project").join(name)
    }

    pub fn uri(&self, name: &str) -> String {
        Uri::from_file_path(self.path(name)).unwrap().as_str().to_owned()
    }

    /// Writes a file in the workspace in one step, and gives its URI.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let (draft, path) = (self.directory.path().join("draft"), self.path(name));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&draft, content).unwrap();
        std::fs::rename(draft, path).unwrap();
        self.uri(name)
    }

    /// Opens a text as `build.log`, and gives the URI.
    pub fn open_log(&mut self, text: &str) -> String {
        let uri = self.uri("build.log");
        self.open(&uri, text);
        uri
    }

    /// The diagnostics of a text.
    pub fn check(&mut self, text: &str) -> Vec<Value> {
        let uri = self.open_log(text);
        self.diagnostics(&uri, Some(1))
    }

    /// The text of the oldest message shown to the user.
    pub fn message(&mut self) -> String {
        text(&self.wait_for("window/showMessage", |_| true)["message"]).to_owned()
    }

    /// Waits until the diagnostics of `uri` stand on exactly these lines.
    pub fn wait_for_lines(&mut self, uri: &str, lines: &[u64]) {
        self.wait_for("textDocument/publishDiagnostics", |params| {
            params["uri"] == uri && lines_of(list(&params["diagnostics"])) == lines
        });
        self.backlog.retain(|message| {
            message["method"] != "textDocument/publishDiagnostics" || message["params"]["uri"] != uri
        });
    }
}

impl Deref for Editor {
    type Target = LspClient;

    fn deref(&self) -> &LspClient {
        &self.client
    }
}

impl DerefMut for Editor {
    fn deref_mut(&mut self) -> &mut LspClient {
        &mut self.client
    }
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("not a list: {value}"))
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("not a string: {value}"))
}

/// The first line of each item's `range`.
pub fn lines_of(items: &[Value]) -> Vec<u64> {
    items.iter().map(|item| item["range"]["start"]["line"].as_u64().unwrap()).collect()
}

/// A word for each number: lines that hold it differ in more than digits.
pub fn word(number: usize) -> String {
    number.to_string().bytes().map(|digit| char::from(digit - b'0' + b'n')).collect()
}

/// Lines that no rule matches and no fold joins.
pub fn filler(count: usize) -> String {
    (0..count).map(|number| format!("some output about {}\n", word(number))).collect()
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
