/** Says what each closed fold holds, since VS Code ignores the labels of LSP. */
import * as vscode from "vscode";
import type { Folds } from "./folds";
import type { Fold } from "./protocol";
import { clearWhenClosed, paintViewports } from "./viewport";

/** Past this column the label could be off the screen, so it goes in front. */
const LAST_COLUMN = 110;

function label(document: vscode.TextDocument, fold: Fold): vscode.DecorationOptions {
  const { range, text } = document.lineAt(fold.startLine);
  const contentText = `\u00a0${fold.label}\u00a0`;
  const fits = text.length + contentText.length <= LAST_COLUMN;
  const position = fits ? range.end : range.start;
  return {
    range: new vscode.Range(position, position),
    renderOptions: { after: { contentText, margin: fits ? "0 0 0 1ch" : "0 1ch 0 0" } },
  };
}

export function showFoldLabels(context: vscode.ExtensionContext, folds: Folds): void {
  const look = {
    color: new vscode.ThemeColor("editorInlayHint.foreground"),
    backgroundColor: new vscode.ThemeColor("textCodeBlock.background"),
    fontStyle: "italic",
    fontWeight: "normal",
  };
  const type = vscode.window.createTextEditorDecorationType({ after: look });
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
