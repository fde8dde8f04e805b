//! The handlers. They change state before their first `await`, and leave all work to other threads.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use serde_json::Value;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{Client, ClientSocket, LanguageServer, LspService};

use super::capabilities::Abilities;
use super::commands::{self, failed, off_thread};
use super::editor::Editor;
use super::extensions::{Colors, ColorsParams, DigestParams, DigestText, FileParams, Folds, FoldsParams};
use super::features::digest::DigestView;
use super::features::{actions, colors, folds, gaps, hover, links, outline, tokens};
use super::session::Session;
use super::snapshot::Snapshot;
use super::transport;
use super::uri::{self, Key};
use super::wire::Output;

pub fn service(output: Output) -> (LspService<Backend>, ClientSocket) {
    LspService::build(|client| Backend { client, output, session: OnceLock::new() })
        .custom_method("buildlog/folds", Backend::folds)
        .custom_method("buildlog/colors", Backend::colors)
        .custom_method("buildlog/openFile", Backend::open_file)
        .custom_method("buildlog/closeFile", Backend::close_file)
        .custom_method("buildlog/digest", Backend::digest)
        .finish()
}

pub struct Backend {
    client: Client,
    output: Output,
    session: OnceLock<Session>,
}

impl Backend {
    pub fn is_initialized(&self) -> bool {
        self.session.get().is_some()
    }

    fn session(&self) -> &Session {
        self.session.get().expect("the library runs no other handler before `initialize`")
    }

    fn abilities(&self) -> &Abilities {
        &self.session().editor.abilities
    }

    /// Answers from the log's current analysis, or with null if the log is not open.
    async fn answer<T: Send + 'static>(
        &self,
        uri: &Uri,
        feature: impl FnOnce(&Snapshot) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        match self.session().snapshot(uri).await {
            Some(snapshot) => off_thread(move || feature(&snapshot)).await,
            None => Ok(None),
        }
    }

    async fn folds(&self, params: FoldsParams) -> Result<Option<Folds>> {
        self.answer(&params.uri, move |log| Some(folds::labelled(log, params.limit))).await
    }

    async fn colors(&self, params: ColorsParams) -> Result<Option<Colors>> {
        self.answer(&params.uri, move |log| Some(colors::colors(log, params.range))).await
    }

    async fn open_file(&self, params: FileParams) {
        self.session().open_file(params.uri);
    }

    async fn close_file(&self, params: FileParams) {
        self.session().close_file(&params.uri);
    }

    async fn digest(&self, params: DigestParams) -> Result<DigestText> {
        if Key::of(&params.uri) == Key::of(&params.digest_uri) {
            return Err(Error::invalid_params("digestUri must differ from uri"));
        }
        let log = commands::open_log(self.session(), &params.uri).await?;
        let digest = off_thread(move || DigestView::new(params.digest_uri, log)).await?.map_err(failed)?;
        let text = digest.text();
        self.session().add_digest(Arc::new(digest));
        Ok(text)
    }
}

fn paths(folders: &[WorkspaceFolder]) -> Vec<PathBuf> {
    folders.iter().filter_map(|folder| uri::to_path(&folder.uri)).collect()
}

impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let abilities = Abilities::of(&params)?;
        let offer = abilities.offer();
        let mut roots = paths(params.workspace_folders.as_deref().unwrap_or_default());
        if roots.is_empty() {
            #[expect(deprecated, reason = "some editors send nothing else")]
            roots.extend(params.root_uri.as_ref().and_then(uri::to_path));
        }
        if let Some(id) = params.process_id {
            transport::watch_editor_process(id, self.output.clone());
        }
        self.session
            .get_or_init(|| Session::new(Editor::new(abilities, self.client.clone(), self.output.clone()), roots));
        Ok(offer)
    }

    async fn shutdown(&self) -> Result<()> {
        self.session().close_all();
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, version, text, .. } = params.text_document;
        self.session().open_text(uri, version, text);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.session().edit(&params.text_document.uri, params.text_document.version, params.content_changes);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.session().close_text(params.text_document.uri);
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        self.session().change_roots(paths(&params.event.added), &paths(&params.event.removed));
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.session().reload_rules();
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position_params;
        let kind = if self.abilities().plain_hover { MarkupKind::PlainText } else { MarkupKind::Markdown };
        let value = match self.session().digest(&text_document.uri) {
            Some(digest) => off_thread(move || digest.hover(position)).await?,
            None => self.answer(&text_document.uri, move |log| hover::at_position(log, position)).await?,
        };
        Ok(value.map(|value| Hover { contents: HoverContents::Markup(MarkupContent { kind, value }), range: None }))
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position_params;
        let location = match self.session().digest(&text_document.uri) {
            Some(digest) => digest.origin(position.line),
            None => self.answer(&text_document.uri, move |log| links::definition(log, position)).await?,
        };
        Ok(location.map(GotoDefinitionResponse::Scalar))
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        self.answer(&params.text_document.uri, |log| Some(links::links(log))).await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        let limit = self.abilities().fold_limit;
        self.answer(&params.text_document.uri, move |log| Some(folds::ranges(log, limit))).await
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        let nested = self.abilities().nested_symbols;
        self.answer(&params.text_document.uri, move |log| Some(outline::outline(log, nested))).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.answer(&params.text_document.uri, move |log| Some(gaps::hints(log, params.range))).await
    }

    async fn semantic_tokens_full(&self, params: SemanticTokensParams) -> Result<Option<SemanticTokensResult>> {
        self.answer(&params.text_document.uri, |log| Some(tokens::tokens(log, None).into())).await
    }

    async fn semantic_tokens_range(
        &self,
        params: SemanticTokensRangeParams,
    ) -> Result<Option<SemanticTokensRangeResult>> {
        self.answer(&params.text_document.uri, move |log| Some(tokens::tokens(log, Some(params.range)).into())).await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.answer(&params.text_document.uri, |log| Some(actions::lenses(log))).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let Abilities { action_literals, options, .. } = self.abilities();
        let (literals, shows_verdict) = (*action_literals, options.extensions);
        let uri = params.text_document.uri.clone();
        self.answer(&uri, move |log| Some(actions::actions(log, &params, literals, shows_verdict))).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        commands::execute(self.session(), &params.command, &params.arguments).await
    }
}
