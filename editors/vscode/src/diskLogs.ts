/** Has the server read the logs that VS Code gives no document for: huge ones, and those open only as a digest. */
import * as vscode from "vscode";
import { hasLogName, isDigest, logOf, sameUri, tabUris } from "./logs";
import type { Server } from "./server";
import { offerDigest } from "./unfoldable";

/** VS Code keeps longer files from extensions. */
const SYNC_LIMIT = 50 * 1024 * 1024;

export class DiskLogs {
  /** Text tabs whose file the server should read. */
  private readonly adopted = new Set<string>();

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    const update = () => {
      this.update();
    };
    context.subscriptions.push(vscode.window.tabGroups.onDidChangeTabs(update), server.onDidLoseDocuments(update));
  }

  adopt(log: vscode.Uri): void {
    this.adopted.add(log.toString());
    this.server.openFile(log);
    // A server that starts now gets the file from `update`.
    void this.server.wake();
  }

  /** Makes the files that the server reads match the tabs. */
  update(): void {
    const tabs = tabUris();
    for (const uri of this.adopted) {
      if (!tabs.some((tab) => tab.toString() === uri)) this.adopted.delete(uri);
    }
    const wanted = tabs.filter((tab) => isDigest(tab) || this.adopted.has(tab.toString())).map(logOf);
    for (const log of this.server.openFiles()) {
      if (!wanted.some((uri) => sameUri(uri, log))) this.server.closeFile(log);
    }
    for (const log of wanted) this.server.openFile(log);
    for (const tab of tabs) {
      if (this.isUnknown(tab) && hasLogName(tab)) void this.adoptIfHuge(tab);
    }
  }

  private isUnknown(uri: vscode.Uri): boolean {
    if (uri.scheme !== "file" || this.adopted.has(uri.toString())) return false;
    return !vscode.workspace.textDocuments.some((document) => sameUri(document.uri, uri));
  }

  private async adoptIfHuge(log: vscode.Uri): Promise<void> {
    const size = await vscode.workspace.fs.stat(log).then(
      (stat) => stat.size,
      () => 0,
    );
    if (size <= SYNC_LIMIT || !this.isUnknown(log) || !tabUris().some((tab) => sameUri(tab, log))) return;
    this.adopt(log);
    await offerDigest(log);
  }
}
