//! Inlay hints on long silences.

use tower_lsp_server::ls_types::{InlayHint, InlayHintTooltip, Range};

use super::MAX_LINE_BYTES;
use crate::engine::clean::clean_line;
use crate::lsp::snapshot::Snapshot;
use crate::present::verdict;

const MAX_HINTS: usize = 1000;

/// A hint stands between the timestamp and the text. The end of a line is often out of sight.
pub fn hints(log: &Snapshot, range: Range) -> Vec<InlayHint> {
    let gaps = &log.analysis.gaps;
    let first = gaps.partition_point(|gap| gap.line < range.start.line);
    let mut lines = log.text.lines(MAX_LINE_BYTES);
    let in_range = gaps[first..].iter().take_while(|gap| gap.line <= range.end.line).take(MAX_HINTS);
    in_range
        .filter_map(|gap| {
            let text = lines.get(gap.line)?;
            let time = verdict::duration(gap.duration);
            Some(InlayHint {
                position: log.encoding.range(gap.line, &text, clean_line(text.as_bytes()).span).start,
                label: format!("{time} gap").into(),
                tooltip: Some(InlayHintTooltip::String(format!("Nothing was printed for {time} before this line."))),
                padding_right: Some(true),
                padding_left: None,
                kind: None,
                text_edits: None,
                data: None,
            })
        })
        .collect()
}
