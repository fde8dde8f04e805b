//! The `buildlog/` messages. docs/protocol.md describes them.

use serde::{Deserialize, Serialize};
use tower_lsp_server::ls_types::{Range, Uri};

use crate::engine::Outcome;

#[derive(Serialize)]
pub struct Summary {
    pub uri: Uri,
    pub version: Option<i32>,
    pub outcome: Outcome,
    pub verdict: String,
    pub details: String,
    pub lines: u32,
    pub causes: Vec<Cause>,
}

#[derive(Serialize)]
pub struct Cause {
    pub rank: Option<u32>,
    pub range: Range,
    pub message: String,
}

#[derive(Serialize)]
pub struct CopyText {
    pub text: String,
}

#[derive(Deserialize)]
pub struct FileParams {
    pub uri: Uri,
}

#[derive(Deserialize)]
pub struct FoldsParams {
    pub uri: Uri,
    pub limit: Option<u32>,
}

#[derive(Serialize)]
pub struct Folds {
    pub version: Option<i32>,
    pub folds: Vec<LabelledFold>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LabelledFold {
    pub start_line: u32,
    pub end_line: u32,
    pub label: String,
    pub collapsed: bool,
}

#[derive(Deserialize)]
pub struct ColorsParams {
    pub uri: Uri,
    pub range: Range,
}

#[derive(Default, Serialize)]
pub struct Colors {
    pub hidden: Vec<Range>,
    pub colors: Vec<ColoredRange>,
}

#[derive(Serialize)]
pub struct ColoredRange {
    pub range: Range,
    pub color: Option<Color>,
    pub bold: bool,
}

#[derive(Clone, Serialize)]
#[serde(untagged)]
pub enum Color {
    /// One of the terminal's sixteen, which the theme decides.
    Palette(u8),
    /// `#rrggbb`.
    Rgb(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DigestParams {
    pub uri: Uri,
    pub digest_uri: Uri,
}

#[derive(Serialize)]
pub struct DigestText {
    pub text: String,
    pub lines: Vec<Option<u32>>,
}
