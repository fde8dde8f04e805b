/** The digest view: a read-only document with hovers, whose lines lead back to the log. */
import * as vscode from "vscode";
import { HoverRequest } from "vscode-languageclient/node";
import { DIGEST_SCHEME, digestOf, isCompressed, isDigest, logOf, nameOf, sameUri, tabUris } from "./logs";
import { describe } from "./messages";
import { type Digest, digestRequest } from "./protocol";
import type { Server } from "./server";

export class Digests implements vscode.TextDocumentContentProvider, vscode.HoverProvider, vscode.DocumentLinkProvider {
  /** For each open digest, the log's line behind each of its rows. */
  private readonly lines = new Map<string, (number | null)[]>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    const selector = { scheme: DIGEST_SCHEME };
    context.subscriptions.push(
      vscode.workspace.registerTextDocumentContentProvider(DIGEST_SCHEME, this),
      vscode.languages.registerHoverProvider(selector, this),
      vscode.languages.registerDocumentLinkProvider(selector, this),
      server.onDidChangeSummary((log) => {
        const digest = digestOf(log);
        if (server.summary(log) && this.lines.has(digest.toString())) this.changed.fire(digest);
      }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (isDigest(document.uri)) server.redrawUnderlines(document.uri);
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => {
        // A change of language also counts as closing, but the tab stays.
        if (!isDigest(uri) || tabUris().some((tab) => sameUri(tab, uri))) return;
        this.lines.delete(uri.toString());
        server.closeDigest(uri);
      }),
    );
  }

  /** The log's line at a row of its digest, or else the nearest above. */
  logLine(digest: vscode.Uri, row: number): number | undefined {
    const lines = this.lines.get(digest.toString()) ?? [];
    return lines.findLast((line, index) => line !== null && index <= row) ?? undefined;
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    // VS Code would show only "an unexpected error", so the reason becomes the text.
    const digest = await this.ask(uri).catch((error: unknown) => ({ text: describe(error), lines: [] }));
    this.lines.set(uri.toString(), digest.lines);
    return digest.text;
  }

  private async ask(uri: vscode.Uri): Promise<Digest> {
    const client = await this.server.ready();
    const log = logOf(uri);
    this.server.openFile(log);
    const digest = await client.sendRequest(digestRequest, { uri: log.toString(), digestUri: uri.toString() });
    if (!digest) throw new Error(`${nameOf(log)} could not be read as a log.`);
    return digest;
  }

  async provideHover(document: vscode.TextDocument, position: vscode.Position, token: vscode.CancellationToken) {
    const client = this.server.client;
    if (!client) return undefined;
    const params = client.code2ProtocolConverter.asTextDocumentPositionParams(document, position);
    return client.protocol2CodeConverter.asHover(await client.sendRequest(HoverRequest.type, params, token));
  }

  /** Links, not definitions: to preview a definition VS Code would load the whole log. */
  provideDocumentLinks(document: vscode.TextDocument): vscode.DocumentLink[] {
    const log = logOf(document.uri);
    if (isCompressed(log)) return [];
    const lines = this.lines.get(document.uri.toString()) ?? [];
    return lines.slice(0, document.lineCount).flatMap((line, row) => {
      if (line === null) return [];
      const number = String(line + 1);
      const column = document.lineAt(row).text.indexOf(number);
      if (column < 0) return [];
      const range = new vscode.Range(row, column, row, column + number.length);
      const link = new vscode.DocumentLink(range, log.with({ fragment: `L${number}` }));
      link.tooltip = "Go to this line in the log";
      return link;
    });
  }
}
