/** VS Code cannot show a compressed log, so its editor hands over to the digest. */
import * as vscode from "vscode";
import { digestOf, isCompressed, show } from "./logs";
import { complain } from "./messages";
import type { Server } from "./server";

export function registerCompressedLogs(context: vscode.ExtensionContext, server: Server): void {
  // The digest has the same problems, on lines that can be shown.
  server.middleware.handleDiagnostics = (uri, diagnostics, next) => {
    next(uri, isCompressed(uri) ? [] : diagnostics);
  };
  const provider: vscode.CustomReadonlyEditorProvider = {
    openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
    resolveCustomEditor: ({ uri }, panel) => {
      // VS Code reports an error if the panel goes before this call has returned.
      setTimeout(() => {
        show(digestOf(uri), { viewColumn: panel.viewColumn, preview: false })
          .catch(complain)
          .finally(() => void panel.dispose());
      });
    },
  };
  context.subscriptions.push(vscode.window.registerCustomEditorProvider("buildlog.compressed", provider));
}
