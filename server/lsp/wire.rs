//! Frames on standard input and output.
//!
//! The library's codec is not used: it ends silently at the first bad frame, refuses the raw bytes
//! of a log that Neovim can send, and copies a large text twice more on the handlers' thread.

use std::io::{self, BufRead, Read, Write};
use std::sync::{Arc, LazyLock};

use regex::bytes::{Captures, Regex};
use serde::Serialize;
use tokio::sync::mpsc::UnboundedSender;
use tower_lsp_server::jsonrpc::{Error, Request, Response};

use super::uri::Spellings;

const MAX_HEADER_BYTES: u64 = 1024;
const MAX_MESSAGE_BYTES: u64 = 4 << 30;

/// What the main loop waits for.
pub enum Event {
    /// A request or a notification.
    Request(Request),
    Response(Response),
    /// A whole frame that holds no message. The next one can still be read.
    Invalid(Error),
    /// The editor closed the stream between two messages.
    Closed,
    /// The session cannot go on, for this reason.
    Broken(String),
}

/// Turns `input` into events until it ends or breaks.
pub fn read_events(mut input: impl BufRead, events: &UnboundedSender<Event>) {
    let last = loop {
        match read_frame(&mut input) {
            Ok(Some(body)) => {
                if events.send(parse(body)).is_err() {
                    return;
                }
            }
            Ok(None) => break Event::Closed,
            Err(error) => break Event::Broken(format!("broken input stream: {error}")),
        }
    };
    let _ = events.send(last);
}

fn read_frame(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    if input.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let length = read_content_length(input)?;
    if length > MAX_MESSAGE_BYTES {
        return Err(io::Error::other(format!("a message of {length} bytes is over the limit of 4 GiB")));
    }
    let mut body = Vec::new();
    body.try_reserve_exact(length as usize).map_err(io::Error::other)?;
    let read = input.take(length).read_to_end(&mut body)?;
    if (read as u64) < length {
        return Err(io::Error::other(format!("it ended after {read} of a message's {length} bytes")));
    }
    Ok(Some(body))
}

fn read_content_length(input: &mut impl BufRead) -> io::Result<u64> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input.take(MAX_HEADER_BYTES).read_until(b'\n', &mut line)?;
        let line = String::from_utf8_lossy(&line);
        if matches!(&*line, "\r\n" | "\n") {
            return length.ok_or_else(|| io::Error::other("a message has no valid Content-Length"));
        }
        let Some((name, value)) = line.strip_suffix('\n').and_then(|line| line.split_once(':')) else {
            let start: String = line.chars().take(40).collect();
            return Err(io::Error::other(format!("expected an LSP header, found {start:?}")));
        };
        if name.eq_ignore_ascii_case("content-length") {
            length = value.trim().parse().ok();
        }
    }
}

fn parse(mut body: Vec<u8>) -> Event {
    let request = serde_json::from_slice::<Request>(&body).or_else(|_| {
        body = with_valid_unicode(&body);
        serde_json::from_slice(&body)
    });
    let event = match request {
        Ok(request) if !request.method().is_empty() => Ok(Event::Request(request)),
        Ok(_) => serde_json::from_slice(&body).map(Event::Response),
        Err(error) => Err(error),
    };
    event.unwrap_or_else(|error| {
        let kind = if error.is_data() { Error::invalid_request() } else { Error::parse_error() };
        Event::Invalid(Error { message: error.to_string().into(), ..kind })
    })
}

/// Replaces each invalid byte and each half of a surrogate pair by one code unit, so that the
/// editor's columns stay right.
fn with_valid_unicode(json: &[u8]) -> Vec<u8> {
    static ESCAPE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i-u)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)").expect("a valid pattern"));
    let mut valid = Vec::with_capacity(json.len());
    for chunk in json.utf8_chunks() {
        valid.extend_from_slice(chunk.valid().as_bytes());
        valid.extend(chunk.invalid().iter().map(|_| b'?'));
    }
    let keep_pairs = |found: &Captures| match found.get(1) {
        Some(_) => br"\ufffd".to_vec(),
        None => found[0].to_vec(),
    };
    ESCAPE.replace_all(&valid, keep_pairs).into_owned()
}

/// Standard output. Messages leave in the order of the calls, from any thread.
#[derive(Clone)]
pub struct Output {
    events: UnboundedSender<Event>,
    spellings: Arc<Spellings>,
}

impl Output {
    pub fn new(events: UnboundedSender<Event>, spellings: Arc<Spellings>) -> Self {
        Self { events, spellings }
    }

    pub fn send(&self, message: &impl Serialize) {
        if let Err(error) = self.write(message) {
            self.end_session(format!("broken output stream: {error}"));
        }
    }

    pub fn end_session(&self, reason: String) {
        let _ = self.events.send(Event::Broken(reason));
    }

    fn write(&self, message: &impl Serialize) -> io::Result<()> {
        let body = self.spellings.serialize(message)?;
        let mut frame = format!("Content-Length: {}\r\n\r\n", body.len()).into_bytes();
        frame.extend(body);
        let mut stdout = io::stdout().lock();
        stdout.write_all(&frame)?;
        stdout.flush()
    }
}
