/** A cursor on the last line stays there as the log grows, like `tail -f`. */
import * as vscode from "vscode";
import { addedLines, isLog } from "./logs";

export function followEnd(context: vscode.ExtensionContext): void {
  context.subscriptions.push(
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (!isLog(document) || document.isDirty) return;
      const added = contentChanges.reduce((sum, change) => sum + addedLines(change), 0);
      const formerLast = document.lineCount - 1 - added;
      // In a log of one line the cursor is on the last without anyone having asked.
      if (added <= 0 || formerLast === 0) return;
      const end = new vscode.Position(document.lineCount - 1, 0);
      for (const editor of vscode.window.visibleTextEditors) {
        const { isEmpty, active } = editor.selection;
        if (editor.document !== document || !isEmpty || active.line !== formerLast) continue;
        editor.selection = new vscode.Selection(end, end);
        editor.revealRange(editor.selection);
      }
    }),
  );
}
