/** Where the user is in a log, and the jumps between its causes and from its digest. */
import * as vscode from "vscode";
import type { Digests } from "./digests";
import { activeUri, isCompressed, isDigest, logDocument, logOf, nameOf, sameUri, show } from "./logs";
import { inform, mention } from "./messages";
import type { Server } from "./server";

export interface Place {
  log: vscode.Uri;
  line: number | null;
}

export class Navigation {
  /** Stands in for the cursor, which VS Code does not report in a huge log. */
  private lastJump: Place | undefined;

  constructor(
    private readonly server: Server,
    private readonly digests: Digests,
  ) {
    server.middleware.window = {
      showDocument: async ({ uri, selection }) => {
        const { line, character } = selection?.start ?? { line: 0, character: 0 };
        await this.jump(vscode.Uri.parse(uri), new vscode.Position(line, character));
        return { success: true };
      },
    };
  }

  /** The active log and the cursor's line in it, also when seen through its digest. */
  place(): Place {
    const uri = activeUri();
    if (!uri || !this.server.isOpen(logOf(uri))) {
      throw new Error('This tab is not a log. "Build Log: Treat This File as a Log" makes it one.');
    }
    const log = logOf(uri);
    const editor = vscode.window.activeTextEditor;
    if (!editor || !sameUri(editor.document.uri, uri)) {
      return this.lastJump && sameUri(this.lastJump.log, log) ? this.lastJump : { log, line: null };
    }
    const { line } = editor.selection.active;
    return { log, line: isDigest(uri) ? (this.digests.logLine(uri, line) ?? null) : line };
  }

  async goToNextCause(): Promise<void> {
    // Someone who reads the digest stays in the digest.
    const editor = vscode.window.activeTextEditor;
    const inDigest = editor && isDigest(editor.document.uri);
    const { log, line } = inDigest ? { log: editor.document.uri, line: editor.selection.active.line } : this.place();
    if (!(await this.server.execute("buildlog.nextCause", log, line))) mention("No root cause was found in this log");
  }

  async goToOriginal(): Promise<void> {
    const { log, line } = this.place();
    if (isCompressed(log))
      inform(`VS Code cannot show ${nameOf(log)}. Unpack it to see the lines that the digest omits.`);
    else await this.jump(log, new vscode.Position(line ?? 0, 0));
  }

  private async jump(log: vscode.Uri, position: vscode.Position): Promise<void> {
    if (!isDigest(log)) this.lastJump = { log, line: position.line };
    await show(log, { selection: new vscode.Range(position, position) });
    // Nothing tells when VS Code has caught up with a huge log that grows.
    if (!logDocument(log)) this.server.redrawUnderlines(log);
  }
}
