//! What the editor can do, and what the server offers it.

use serde::Deserialize;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::*;

use super::commands;
use super::features::tokens;
use super::position::Encoding;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    pub extensions: bool,
    pub carriage_return_ends_line: bool,
    pub range_tokens_only: bool,
}

pub struct Abilities {
    pub options: Options,
    pub encoding: Encoding,
    pub fold_limit: Option<u32>,
    pub plain_hover: bool,
    pub nested_symbols: bool,
    pub action_literals: bool,
    pub show_document: bool,
    pub progress: bool,
    pub refresh_lenses: bool,
    pub refresh_hints: bool,
    pub refresh_tokens: bool,
}

impl Abilities {
    pub fn of(params: &InitializeParams) -> Result<Self> {
        let options = match &params.initialization_options {
            Some(options) if !options.is_null() => Options::deserialize(options)
                .map_err(|error| Error::invalid_params(format!("initializationOptions: {error}")))?,
            _ => Options::default(),
        };
        let client = params.capabilities.clone();
        let document = client.text_document.unwrap_or_default();
        let window = client.window.unwrap_or_default();
        let workspace = client.workspace.unwrap_or_default();
        let hover_formats = document.hover.and_then(|hover| hover.content_format);
        Ok(Self {
            options,
            encoding: Encoding::agree(
                &client.general.and_then(|general| general.position_encodings).unwrap_or_default(),
            ),
            fold_limit: document.folding_range.and_then(|folding| folding.range_limit),
            plain_hover: hover_formats.is_some_and(|formats| !formats.contains(&MarkupKind::Markdown)),
            nested_symbols: document.document_symbol.and_then(|symbols| symbols.hierarchical_document_symbol_support)
                == Some(true),
            action_literals: document.code_action.is_some_and(|actions| actions.code_action_literal_support.is_some()),
            // Helix shows documents without saying that it can.
            show_document: window.show_document.is_some_and(|show| show.support)
                || params.client_info.as_ref().is_some_and(|client| client.name == "helix"),
            progress: window.work_done_progress == Some(true),
            refresh_lenses: workspace.code_lens.and_then(|lens| lens.refresh_support) == Some(true),
            refresh_hints: workspace.inlay_hint.and_then(|hint| hint.refresh_support) == Some(true),
            refresh_tokens: workspace.semantic_tokens.and_then(|tokens| tokens.refresh_support) == Some(true),
        })
    }

    pub fn offer(&self) -> InitializeResult {
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            ..Default::default()
        };
        let tokens = SemanticTokensOptions {
            legend: tokens::legend(),
            range: Some(true),
            full: (!self.options.range_tokens_only).then_some(SemanticTokensFullOptions::Bool(true)),
            ..Default::default()
        };
        let folders =
            WorkspaceFoldersServerCapabilities { supported: Some(true), change_notifications: Some(OneOf::Left(true)) };
        let capabilities = ServerCapabilities {
            position_encoding: Some(self.encoding.kind()),
            text_document_sync: Some(sync.into()),
            hover_provider: Some(true.into()),
            folding_range_provider: Some(true.into()),
            document_symbol_provider: Some(OneOf::Left(true)),
            inlay_hint_provider: Some(OneOf::Left(true)),
            semantic_tokens_provider: Some(tokens.into()),
            document_link_provider: Some(DocumentLinkOptions {
                resolve_provider: None,
                work_done_progress_options: Default::default(),
            }),
            definition_provider: Some(OneOf::Left(true)),
            code_lens_provider: Some(CodeLensOptions { resolve_provider: None }),
            code_action_provider: Some(true.into()),
            execute_command_provider: Some(ExecuteCommandOptions {
                commands: commands::ALL.map(String::from).into(),
                ..Default::default()
            }),
            workspace: Some(WorkspaceServerCapabilities { workspace_folders: Some(folders), file_operations: None }),
            ..Default::default()
        };
        let server_info =
            ServerInfo { name: env!("CARGO_PKG_NAME").into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        InitializeResult { capabilities, server_info: Some(server_info), ..Default::default() }
    }
}
