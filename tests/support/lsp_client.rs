//! A small LSP client that drives a server process over its standard streams.

#![allow(dead_code, reason = "the tests and the benchmark each use a part")]

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::Duration;

use serde_json::{Value, json};

/// Only a server that hangs is silent for this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct LspClient {
    child: Child,
    stdin: Option<ChildStdin>,
    stderr: Option<JoinHandle<String>>,
    incoming: Receiver<Value>,
    /// What the server sent and nobody has asked for yet, oldest first.
    pub backlog: VecDeque<Value>,
    next_id: i64,
}

/// A message as it goes over the wire.
pub fn frame(body: &[u8]) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
}

/// A notification, ready for [`LspClient::send_bytes`].
pub fn notification(method: &str, params: Value) -> Vec<u8> {
    let mut message = json!({"jsonrpc": "2.0", "method": method});
    message["params"] = params;
    frame(message.to_string().as_bytes())
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        if output.read_line(&mut header).ok()? == 0 {
            return None;
        }
    }
    let length = header.strip_prefix("Content-Length:").and_then(|length| length.trim().parse().ok());
    let mut body = vec![0; length.expect("a Content-Length header")];
    output.read_exact(&mut body).ok()?;
    Some(serde_json::from_slice(&body).expect("a JSON message"))
}

impl LspClient {
    pub fn spawn(command: &mut Command) -> Self {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().expect("the server starts");
        let mut stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, incoming) = mpsc::channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut stdout)).try_for_each(|message| sender.send(message))
        });
        let mut stderr = child.stderr.take().unwrap();
        let stderr = std::thread::spawn(move || {
            let mut text = String::new();
            let _ = stderr.read_to_string(&mut text);
            text
        });
        Self { stdin: child.stdin.take(), stderr: Some(stderr), child, incoming, backlog: VecDeque::new(), next_id: 0 }
    }

    pub fn process_id(&self) -> u32 {
        self.child.id()
    }

    /// Does the handshake, and gives the server's capabilities.
    pub fn initialize(&mut self, params: Value) -> Value {
        let mut result = self.request("initialize", params);
        self.notify("initialized", json!({}));
        result["capabilities"].take()
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.stdin.as_mut().expect("an open stream").write_all(bytes).expect("the server reads its input");
    }

    pub fn close_input(&mut self) {
        self.stdin = None;
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_bytes(&notification(method, params));
    }

    /// Sends a request without waiting, and gives its id.
    pub fn send_request(&mut self, method: &str, params: Value) -> i64 {
        self.next_id += 1;
        let message = json!({"jsonrpc": "2.0", "id": self.next_id, "method": method, "params": params});
        self.send_bytes(&frame(message.to_string().as_bytes()));
        self.next_id
    }

    /// The result, or the error object.
    pub fn response(&mut self, id: i64) -> Result<Value, Value> {
        let mut response = self.receive(|message| message["id"] == id && message["method"].is_null());
        if response["error"].is_null() { Ok(response["result"].take()) } else { Err(response["error"].take()) }
    }

    pub fn try_request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        let id = self.send_request(method, params);
        self.response(id)
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.try_request(method, params).unwrap_or_else(|error| panic!("{method} failed: {error}"))
    }

    /// Takes the oldest message that fits. Requests from the server are answered on the way.
    pub fn receive(&mut self, fits: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.backlog.iter().position(&fits) {
            return self.backlog.remove(index).unwrap();
        }
        loop {
            let message = self
                .incoming
                .recv_timeout(PATIENCE)
                .unwrap_or_else(|error| panic!("{error}; left unread: {:?}", self.backlog));
            if !message["id"].is_null() && !message["method"].is_null() {
                let result =
                    if message["method"] == "window/showDocument" { json!({"success": true}) } else { Value::Null };
                self.send_bytes(&frame(
                    json!({"jsonrpc": "2.0", "id": message["id"], "result": result}).to_string().as_bytes(),
                ));
            }
            if fits(&message) {
                return message;
            }
            self.backlog.push_back(message);
        }
    }

    /// The parameters of the oldest notification or request of the server that fits.
    pub fn wait_for(&mut self, method: &str, fits: impl Fn(&Value) -> bool) -> Value {
        self.receive(|message| message["method"] == method && fits(&message["params"]))["params"].take()
    }

    /// Opens a text as version 1.
    pub fn open(&mut self, uri: &str, text: &str) {
        self.notify(
            "textDocument/didOpen",
            json!({"textDocument": {"uri": uri, "languageId": "log", "version": 1, "text": text}}),
        );
    }

    /// Replaces the text between two (line, column) places.
    pub fn edit(&mut self, uri: &str, version: i32, start: (u32, u32), end: (u32, u32), text: &str) {
        let changes = json!([{"range": range(start, end), "text": text}]);
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": changes}),
        );
    }

    pub fn close(&mut self, uri: &str) {
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": uri}}));
    }

    /// The oldest diagnostics published for that version of `uri`; None stands for no version.
    pub fn diagnostics(&mut self, uri: &str, version: Option<i32>) -> Vec<Value> {
        let mut params = self.wait_for("textDocument/publishDiagnostics", |params| {
            params["uri"] == uri && params["version"] == json!(version)
        });
        serde_json::from_value(params["diagnostics"].take()).expect("a list of diagnostics")
    }

    /// A `textDocument/` request that takes only the document.
    pub fn ask(&mut self, feature: &str, uri: &str) -> Value {
        self.request(&format!("textDocument/{feature}"), json!({"textDocument": {"uri": uri}}))
    }

    /// A `textDocument/` request at a place.
    pub fn ask_at(&mut self, feature: &str, uri: &str, line: u32, character: u32) -> Value {
        let params = json!({"textDocument": {"uri": uri}, "position": {"line": line, "character": character}});
        self.request(&format!("textDocument/{feature}"), params)
    }

    /// A `textDocument/` request for the lines from `first` up to `end`.
    pub fn ask_in(&mut self, feature: &str, uri: &str, first: u32, end: u32) -> Value {
        let params =
            json!({"textDocument": {"uri": uri}, "range": range((first, 0), (end, 0)), "context": {"diagnostics": []}});
        self.request(&format!("textDocument/{feature}"), params)
    }

    /// The hover's text, empty if there is none.
    pub fn hover(&mut self, uri: &str, line: u32, character: u32) -> String {
        self.ask_at("hover", uri, line, character)["contents"]["value"].as_str().unwrap_or_default().to_owned()
    }

    pub fn command(&mut self, name: &str, arguments: Value) -> Result<Value, Value> {
        self.try_request("workspace/executeCommand", json!({"command": name, "arguments": arguments}))
    }

    /// Waits for the process to end, and gives its status and its standard error.
    pub fn wait_for_exit(&mut self) -> (ExitStatus, String) {
        loop {
            match self.incoming.recv_timeout(PATIENCE) {
                Ok(message) => self.backlog.push_back(message),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => panic!("the server does not end"),
            }
        }
        (self.child.wait().unwrap(), self.stderr.take().unwrap().join().unwrap())
    }

    /// Ends the session in good order.
    pub fn shut_down(&mut self) -> (ExitStatus, String) {
        self.request("shutdown", Value::Null);
        self.notify("exit", Value::Null);
        self.wait_for_exit()
    }
}

impl Drop for LspClient {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// An LSP range between two (line, column) places.
pub fn range(start: (u32, u32), end: (u32, u32)) -> Value {
    json!({"start": {"line": start.0, "character": start.1}, "end": {"line": end.0, "character": end.1}})
}
