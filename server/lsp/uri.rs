//! URIs as editors really spell them.

use std::path::{Path, PathBuf};

use dashmap::DashMap;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use serde::Serialize;
use serde_json::Value;
use tower_lsp_server::jsonrpc::Request;
use tower_lsp_server::ls_types::Uri;

/// Names a document however its URI is percent-encoded.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key(Vec<u8>);

impl Key {
    pub fn of(uri: &Uri) -> Self {
        Self(percent_decode_str(uri.as_str()).collect())
    }
}

/// The file that a `file:` URI without a host names.
pub fn to_path(uri: &Uri) -> Option<PathBuf> {
    let is_file = uri.scheme().as_str().eq_ignore_ascii_case("file");
    let is_local = uri.authority().is_none_or(|authority| matches!(authority.host(), "" | "localhost"));
    (is_file && is_local).then(|| uri.to_file_path()).flatten().map(|path| path.into_owned())
}

pub fn from_path(path: &Path) -> Option<Uri> {
    Uri::from_file_path(path)
}

/// The last part of the path, for titles.
pub fn file_name(uri: &Uri) -> String {
    let last = uri.path().as_str().rsplit('/').next().unwrap_or_default();
    percent_decode_str(last).decode_utf8_lossy().into_owned()
}

/// Parses a URI that may hold raw blanks, brackets or accents.
pub fn parse(text: &str) -> Option<Uri> {
    const NEVER_RAW: &AsciiSet = &CONTROLS
        .add(b' ')
        .add(b'"')
        .add(b'<')
        .add(b'>')
        .add(b'[')
        .add(b']')
        .add(b'\\')
        .add(b'^')
        .add(b'`')
        .add(b'{')
        .add(b'|')
        .add(b'}');
    const NOTHING_ENCODED: &AsciiSet = &NEVER_RAW.add(b'%').add(b'#').add(b'?');
    let encoded = |set| utf8_percent_encode(text, set).to_string().parse().ok();
    text.parse().ok().or_else(|| encoded(NEVER_RAW)).or_else(|| encoded(NOTHING_ENCODED))
}

/// The invalid URIs that the editor has sent, by their repaired form.
///
/// The library drops a message that holds one, and the editor knows its document by no other name.
#[derive(Default)]
pub struct Spellings(DashMap<String, String>);

impl Spellings {
    pub fn repair(&self, request: Request) -> Request {
        let (method, id, params) = request.into_parts();
        let mut repaired = Request::build(method);
        if let Some(id) = id {
            repaired = repaired.id(id);
        }
        if let Some(mut params) = params {
            visit_uris(&mut params, &mut |text| match parse(text) {
                Some(uri) if uri.as_str() != text => {
                    let raw = std::mem::replace(text, uri.as_str().to_owned());
                    self.0.insert(text.clone(), raw);
                }
                _ => {}
            });
            repaired = repaired.params(params);
        }
        repaired.finish()
    }

    /// A message as JSON, with URIs in the editor's own spelling.
    pub fn serialize(&self, message: &impl Serialize) -> serde_json::Result<Vec<u8>> {
        if self.0.is_empty() {
            return serde_json::to_vec(message);
        }
        let mut message = serde_json::to_value(message)?;
        visit_uris(&mut message, &mut |text| {
            if let Some(raw) = self.0.get(text) {
                text.clone_from(&raw);
            }
        });
        serde_json::to_vec(&message)
    }
}

fn visit_uris(value: &mut Value, visit: &mut impl FnMut(&mut String)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| visit_uris(item, visit)),
        Value::Object(fields) => {
            for (name, field) in fields {
                match field {
                    Value::String(text) if name == "uri" || name.ends_with("Uri") => visit(text),
                    _ => visit_uris(field, visit),
                }
            }
        }
        _ => {}
    }
}
