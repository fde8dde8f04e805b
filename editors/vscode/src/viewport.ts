/** Decorations are made for the lines on screen alone, so that their cost does not grow with the log. */
import * as vscode from "vscode";
import { isLog } from "./logs";

const DELAY_MS = 30;

/** Calls `paint` with the visible logs soon after they scroll, fold or change, or after `changed`. */
export function paintViewports(
  context: vscode.ExtensionContext,
  changed: vscode.Event<unknown>,
  paint: (editors: vscode.TextEditor[]) => void,
): void {
  let timer: NodeJS.Timeout | undefined;
  const schedule = () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      paint(vscode.window.visibleTextEditors.filter(({ document }) => isLog(document)));
    }, DELAY_MS);
  };
  context.subscriptions.push(
    changed(schedule),
    vscode.window.onDidChangeVisibleTextEditors(schedule),
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => {
      if (isLog(textEditor.document)) schedule();
    }),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("buildlog")) schedule();
    }),
    new vscode.Disposable(() => {
      clearTimeout(timer);
    }),
  );
}

/** Takes decorations off a document that is no longer a log. */
export function clearWhenClosed(types: () => Iterable<vscode.TextEditorDecorationType>): vscode.Disposable {
  return vscode.workspace.onDidCloseTextDocument((document) => {
    for (const editor of vscode.window.visibleTextEditors) {
      if (editor.document === document) for (const type of types()) editor.setDecorations(type, []);
    }
  });
}
