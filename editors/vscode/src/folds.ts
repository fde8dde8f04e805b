/** Gives VS Code the server's folds, and closes each noisy one once, so that what the user opens stays open. */
import * as vscode from "vscode";
import { FoldingRangeRequest } from "vscode-languageclient/node";
import { addedLines, logDocument } from "./logs";
import { describe } from "./messages";
import { type Fold, foldsRequest } from "./protocol";
import type { Server } from "./server";

interface State {
  /** The version of the document that `folds` describe. */
  version: number | null;
  /** By first line. */
  folds: Map<number, Fold>;
  /** The first lines of the folds that were closed once already. */
  closed: Set<number>;
}

/** VS Code keeps one fold a line. One that should be closed matters more than the one around it. */
function byFirstLine(folds: Fold[]): Map<number, Fold> {
  const kept = new Map<number, Fold>();
  for (const fold of folds) {
    const outer = kept.get(fold.startLine);
    if (!outer || (fold.collapsed && !outer.collapsed)) kept.set(fold.startLine, fold);
  }
  return kept;
}

/** VS Code opens a growing fold if the cursor is in it or just below, as one that follows the log's end would be. */
function aboveLastTwoLines(folds: Fold[], { lineCount }: vscode.TextDocument): Fold[] {
  return folds
    .map((fold) => ({ ...fold, endLine: Math.min(fold.endLine, lineCount - 3) }))
    .filter((fold) => fold.endLine > fold.startLine);
}

/** Where lines stand after an edit. Those that it replaced are dropped. */
function moved(lines: Set<number>, change: vscode.TextDocumentContentChangeEvent): Set<number> {
  const { range } = change;
  const shift = addedLines(change);
  return new Set(
    [...lines].flatMap((line) => {
      const start = new vscode.Position(line, 0);
      if (start.isBefore(range.start)) return line;
      return start.isBefore(range.end) ? [] : line + shift;
    }),
  );
}

async function setFolded(command: "editor.fold" | "editor.unfold", selectionLines: number[]): Promise<void> {
  // Without a direction, folding a closed fold closes the one around it.
  if (selectionLines.length > 0)
    await vscode.commands.executeCommand(command, { selectionLines, levels: 1, direction: "down" });
}

export class Folds {
  private readonly states = new Map<vscode.TextDocument, State>();
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private closing = Promise.resolve();
  /** How often VS Code was told to ask for folds again. */
  private refreshes = 0;

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    server.middleware.provideFoldingRanges = (document, _context, token) => this.provide(document, token);
    context.subscriptions.push(
      server.onDidChangeSummary((log) => {
        this.refresh(log);
      }),
      vscode.window.onDidChangeActiveTextEditor(() => {
        this.closeNewFolds();
      }),
      // A fold that the user has seen closed is theirs to open, even if VS Code seemed to have dropped the command.
      vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor, visibleRanges }) => {
        const state = this.states.get(textEditor.document);
        for (const { end } of visibleRanges.slice(0, -1)) {
          if (state?.folds.get(end.line)?.collapsed) state.closed.add(end.line);
        }
      }),
      vscode.workspace.onDidCloseTextDocument((document) => this.states.delete(document)),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        const state = this.states.get(document);
        if (state) state.closed = contentChanges.reduce(moved, state.closed);
      }),
    );
  }

  at(document: vscode.TextDocument, line: number): Fold | undefined {
    return this.states.get(document)?.folds.get(line);
  }

  /** Closes all noise in the active log, also what the user opened. */
  async foldNoise(): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    const state = document && this.states.get(document);
    if (!state) return;
    state.closed = new Set([...state.folds.values()].filter((fold) => fold.collapsed).map((fold) => fold.startLine));
    await setFolded("editor.fold", [...state.closed]);
  }

  /** A baseline or a new rule changes the folds but not the text. After an edit VS Code asks by itself. */
  private refresh(log: vscode.Uri): void {
    const document = logDocument(log);
    const summary = this.server.summary(log);
    if (!document || !summary) return;
    const state = this.states.get(document);
    if (state && state.version !== summary.version) return;
    this.refreshes++;
    this.server.client?.getFeature(FoldingRangeRequest.method).getProvider(document)?.onDidChangeFoldingRange.fire();
  }

  private async provide(document: vscode.TextDocument, token: vscode.CancellationToken) {
    const client = this.server.client;
    const limit = vscode.workspace.getConfiguration("editor", document).get("foldingMaximumRegions", 5000);
    const answer = await client
      ?.sendRequest(foldsRequest, { uri: document.uri.toString(), limit }, token)
      .catch((error: unknown) => client.handleFailedRequest(foldsRequest, token, error, null));
    if (!answer || token.isCancellationRequested || document.isClosed) return null;
    const folds = byFirstLine(aboveLastTwoLines(answer.folds, document));
    this.states.set(document, {
      version: answer.version,
      folds,
      closed: this.states.get(document)?.closed ?? new Set(),
    });
    this.changed.fire();
    // The fold commands wait until VS Code has taken in this answer.
    this.closeNewFolds();
    return [...folds.values()].map((fold) => new vscode.FoldingRange(fold.startLine, fold.endLine));
  }

  /** Takes turns, so that no fold is closed twice. */
  private closeNewFolds(): void {
    this.closing = this.closing
      .then(() => this.closeInActiveEditor())
      .catch((error: unknown) => this.server.client?.warn(describe(error), undefined, false));
  }

  /** VS Code folds only in the active editor. Other logs have their turn when they become active. */
  private async closeInActiveEditor(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!editor) return;
    const { document, selection } = editor;
    const { version } = document;
    const { refreshes } = this;
    const state = this.states.get(document);
    if (state?.version !== version) return;

    // What looked like noise may now hold the cause.
    const outdated = [...state.closed].filter((line) => !state.folds.get(line)?.collapsed);
    const enabled = vscode.workspace.getConfiguration("buildlog", document).get<boolean>("foldOnOpen", true);
    const fresh = [...state.folds.values()].filter(
      (fold) => enabled && fold.collapsed && !state.closed.has(fold.startLine),
    );
    // The user may have come to this line from a search or a link.
    const { line } = selection.active;
    const toClose = fresh.filter((fold) => line <= fold.startLine || line > fold.endLine).map((fold) => fold.startLine);
    await Promise.all([setFolded("editor.unfold", outdated), setFolded("editor.fold", toClose)]);

    // VS Code silently drops these commands if it has to ask for folds again. They are repeated after that answer.
    const dropped = document.version !== version || this.refreshes !== refreshes;
    if (dropped || vscode.window.activeTextEditor !== editor) return;
    for (const line of outdated) state.closed.delete(line);
    for (const fold of fresh) state.closed.add(fold.startLine);
  }
}
