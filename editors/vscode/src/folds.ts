/** Gives VS Code the server's folds, and closes each noisy one once, so that what the user opens stays open. */
import * as vscode from "vscode";
import { FoldingRangeRequest } from "vscode-languageclient/node";
import { logDocument } from "./logs";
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

/** Where lines stand after an edit. Those that it replaced are dropped. */
function moved(lines: Set<number>, { range, text }: vscode.TextDocumentContentChangeEvent): Set<number> {
  const shift = text.split("\n").length - 1 - (range.end.line - range.start.line);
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

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    server.middleware.provideFoldingRanges = (document, _context, token) => this.provide(document, token);
    context.subscriptions.push(
      // A baseline or a new rule changes the folds but not the text.
      server.onDidChangeSummary((log) => {
        const document = logDocument(log);
        if (!document || !server.summary(log)) return;
        server.client?.getFeature(FoldingRangeRequest.method).getProvider(document)?.onDidChangeFoldingRange.fire();
      }),
      vscode.window.onDidChangeActiveTextEditor(() => void this.closeNewFolds()),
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

  private async provide(document: vscode.TextDocument, token: vscode.CancellationToken) {
    const client = this.server.client;
    const limit = vscode.workspace.getConfiguration("editor", document).get("foldingMaximumRegions", 5000);
    const answer = await client
      ?.sendRequest(foldsRequest, { uri: document.uri.toString(), limit }, token)
      .catch((error: unknown) => client.handleFailedRequest(foldsRequest, token, error, null));
    if (!answer || token.isCancellationRequested || document.isClosed) return null;
    const folds = byFirstLine(answer.folds);
    this.states.set(document, {
      version: answer.version,
      folds,
      closed: this.states.get(document)?.closed ?? new Set(),
    });
    this.changed.fire();
    // The fold commands wait until VS Code has taken in this answer.
    void this.closeNewFolds();
    return [...folds.values()].map((fold) => new vscode.FoldingRange(fold.startLine, fold.endLine));
  }

  /** VS Code folds only in the active editor. Other logs have their turn when they become active. */
  private async closeNewFolds(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!editor) return;
    const { document, selection } = editor;
    const state = this.states.get(document);
    if (state?.version !== document.version) return;

    // What looked like noise may now hold the cause.
    const outdated = [...state.closed].filter((line) => !state.folds.get(line)?.collapsed);
    for (const line of outdated) state.closed.delete(line);
    const enabled = vscode.workspace.getConfiguration("buildlog", document).get<boolean>("foldOnOpen", true);
    const fresh = [...state.folds.values()].filter(
      (fold) => enabled && fold.collapsed && !state.closed.has(fold.startLine),
    );
    for (const fold of fresh) state.closed.add(fold.startLine);
    // The user may have come to this line from a search or a link.
    const { line } = selection.active;
    const toClose = fresh.filter((fold) => line <= fold.startLine || line > fold.endLine).map((fold) => fold.startLine);
    await Promise.all([setFolded("editor.unfold", outdated), setFolded("editor.fold", toClose)]);
  }
}
