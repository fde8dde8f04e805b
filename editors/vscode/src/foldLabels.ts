/** Says what each closed fold holds, since VS Code ignores the labels of LSP. */
import * as vscode from "vscode";
import type { Folds } from "./folds";
import type { Fold } from "./protocol";
import { clearWhenClosed, paintViewports } from "./viewport";

/** After a longer line the label could be off the screen, so it goes in front. */
const LONGEST_LINE = 80;

function label(document: vscode.TextDocument, fold: Fold): vscode.DecorationOptions {
  const { range, text } = document.lineAt(fold.startLine);
  const contentText = `\u00a0${fold.label}\u00a0`;
  return text.length > LONGEST_LINE
    ? { range: range.with({ end: range.start }), renderOptions: { before: { contentText, margin: "0 1ch 0 0" } } }
    : { range: range.with({ start: range.end }), renderOptions: { after: { contentText, margin: "0 0 0 1ch" } } };
}

export function showFoldLabels(context: vscode.ExtensionContext, folds: Folds): void {
  const look = {
    color: new vscode.ThemeColor("editorInlayHint.foreground"),
    backgroundColor: new vscode.ThemeColor("textCodeBlock.background"),
    fontStyle: "italic",
  };
  const type = vscode.window.createTextEditorDecorationType({ before: look, after: look });
  context.subscriptions.push(
    type,
    clearWhenClosed(() => [type]),
  );
  paintViewports(context, folds.onDidChange, (editors) => {
    for (const editor of editors) {
      // No API tells which folds are closed, but each of them ends a visible range.
      const closed = editor.visibleRanges.flatMap(({ end }) => folds.at(editor.document, end.line) ?? []);
      editor.setDecorations(
        type,
        closed.map((fold) => label(editor.document, fold)),
      );
    }
  });
}
