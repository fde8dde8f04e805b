/** Which documents and tabs are logs, and how a digest's URI relates to its log's. */
import { minimatch } from "minimatch";
import * as path from "node:path";
import * as vscode from "vscode";
import { contributes } from "../package.json";

export const DIGEST_SCHEME = "buildlog-digest";
const DIGEST_SUFFIX = " (digest)";
const LOG_NAMES = contributes.languages.find(({ id }) => id === "log")?.filenamePatterns ?? [];

/** The Output panel has the language `log` too, so the schemes are listed. */
export const LOG_SELECTOR = ["file", "untitled"].map((scheme) => ({ scheme, language: "log" }));

export function isLog(document: vscode.TextDocument): boolean {
  return vscode.languages.match(LOG_SELECTOR, document) > 0;
}

export function sameUri(a: vscode.Uri | undefined, b: vscode.Uri): boolean {
  return a?.toString() === b.toString();
}

/** The log's document, unless it is closed or VS Code keeps it from extensions. */
export function logDocument(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => sameUri(document.uri, uri) && isLog(document));
}

/** How many lines an edit adds, less those that it removes. */
export function addedLines({ range, text }: vscode.TextDocumentContentChangeEvent): number {
  return text.split("\n").length - 1 - (range.end.line - range.start.line);
}

export function nameOf(uri: vscode.Uri): string {
  return path.posix.basename(uri.path);
}

/** Without a document there is no language to ask for, so this repeats VS Code's choice by name. */
export function hasLogName(uri: vscode.Uri): boolean {
  const associations = vscode.workspace.getConfiguration("files").get<Record<string, string>>("associations", {});
  const matches = (pattern: string) => minimatch(uri.path, pattern, { matchBase: true, nocase: true, dot: true });
  const associated = Object.keys(associations).findLast(matches);
  return associated ? associations[associated] === "log" : LOG_NAMES.some(matches);
}

export function isCompressed(uri: vscode.Uri): boolean {
  return /\.(gz|bz2|xz|zst)$/i.test(uri.path);
}

export function isDigest(uri: vscode.Uri): boolean {
  return uri.scheme === DIGEST_SCHEME;
}

export function digestOf(log: vscode.Uri): vscode.Uri {
  return log.with({ scheme: DIGEST_SCHEME, path: log.path + DIGEST_SUFFIX, query: log.scheme });
}

/** The log behind a digest. Any other URI stands for itself. */
export function logOf(uri: vscode.Uri): vscode.Uri {
  return isDigest(uri)
    ? uri.with({ scheme: uri.query, path: uri.path.slice(0, -DIGEST_SUFFIX.length), query: "" })
    : uri;
}

function tabUri(tab: vscode.Tab | undefined): vscode.Uri | undefined {
  return tab?.input instanceof vscode.TabInputText ? tab.input.uri : undefined;
}

export function tabUris(): vscode.Uri[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs.flatMap((tab) => tabUri(tab) ?? []));
}

/** What the user looks at. Tabs know this also for files too big to have a `TextEditor`. */
export function activeUri(): vscode.Uri | undefined {
  return tabUri(vscode.window.tabGroups.activeTabGroup.activeTab);
}

/** Unlike `showTextDocument`, this takes files of any size, and lets the document close with its tab. */
export async function show(uri: vscode.Uri, options: vscode.TextDocumentShowOptions = {}): Promise<void> {
  const group = vscode.window.tabGroups.all.find(({ tabs }) => tabs.some((tab) => sameUri(tabUri(tab), uri)));
  const viewColumn = sameUri(activeUri(), uri) ? undefined : group?.viewColumn;
  await vscode.commands.executeCommand("vscode.open", uri, { viewColumn, ...options });
}
