/** Offers the digest for a log that VS Code will not fold. Lifting its limits would freeze it on the biggest logs. */
import * as vscode from "vscode";
import { isLog, nameOf } from "./logs";
import { withoutLinks } from "./messages";

const MOST_LINES = 300_000;
const MOST_CHARACTERS = 20 * 1024 * 1024;

export async function offerDigest(log: vscode.Uri): Promise<void> {
  const message = `${nameOf(log)} is too big for VS Code to fold. Its digest has the causes and their fixes.`;
  if (await vscode.window.showInformationMessage(withoutLinks(message), "Show Digest")) {
    await vscode.commands.executeCommand("buildlog.showDigest", log);
  }
}

function isUnfoldable(document: vscode.TextDocument): boolean {
  if (!vscode.workspace.getConfiguration("editor", document).get("largeFileOptimizations")) return false;
  const { lineCount } = document;
  return lineCount > MOST_LINES || document.offsetAt(new vscode.Position(lineCount, 0)) > MOST_CHARACTERS;
}

export function offerDigests(context: vscode.ExtensionContext): void {
  // VS Code decides when it loads a file, so a log that grows past the limits keeps its folds.
  const seen = new WeakSet<vscode.TextDocument>();
  const look = (editors: readonly vscode.TextEditor[]) => {
    for (const { document } of editors) {
      if (!isLog(document) || seen.has(document)) continue;
      seen.add(document);
      if (isUnfoldable(document)) void offerDigest(document.uri);
    }
  };
  context.subscriptions.push(vscode.window.onDidChangeVisibleTextEditors(look));
  look(vscode.window.visibleTextEditors);
}
