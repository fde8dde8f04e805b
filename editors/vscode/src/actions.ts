/** The commands that ask the user something before they go to the server. */
import * as vscode from "vscode";
import type { DiskLogs } from "./diskLogs";
import {
  activeUri,
  digestOf,
  hasLogName,
  isCompressed,
  isDigest,
  logDocument,
  logOf,
  nameOf,
  sameUri,
  show,
} from "./logs";
import { inform, mention, withoutIcons } from "./messages";
import type { Place } from "./navigation";
import type { Server } from "./server";

const VERSIONS_SHOWN = 5;

export async function treatAsLog(diskLogs: DiskLogs): Promise<void> {
  const uri = activeUri();
  if (!uri || isDigest(uri)) throw new Error("Open a text file first.");
  const document = vscode.workspace.textDocuments.find((open) => sameUri(open.uri, uri));
  if (!document) {
    diskLogs.adopt(uri);
  } else if (uri.scheme === "file" || uri.scheme === "untitled") {
    await vscode.languages.setTextDocumentLanguage(document, "log");
  } else {
    // Such as a CI extension's view of a job.
    await show((await vscode.workspace.openTextDocument({ language: "log", content: document.getText() })).uri);
  }
}

export async function showDigest(diskLogs: DiskLogs, chosen: unknown): Promise<void> {
  const uri = chosen instanceof vscode.Uri ? chosen : activeUri();
  if (!uri) throw new Error("Open a log first.");
  // The server cannot read an untitled buffer from disk.
  if (uri.scheme === "untitled" && !logDocument(uri)) await treatAsLog(diskLogs);
  await show(digestOf(logOf(uri)), { preview: false });
}

export async function silence(server: Server, { log, line }: Place): Promise<void> {
  const atCursor = ({ range }: vscode.Diagnostic) =>
    line !== null && range.start.line <= line && line <= range.end.line;
  const diagnostics = vscode.languages.getDiagnostics(isCompressed(log) ? digestOf(log) : log);
  const rules = new Map<string, vscode.QuickPickItem>();
  for (const { code, message, source } of [...diagnostics.filter(atCursor), ...diagnostics]) {
    const label = String(typeof code === "object" ? code.value : code);
    if (source?.startsWith("buildlog") && !rules.has(label))
      rules.set(label, { label, description: withoutIcons(message) });
  }
  if (rules.size === 0) {
    mention("No rule matched in this log");
    return;
  }
  const placeHolder = "The rule to silence in this project's .buildlog.toml";
  const rule = await vscode.window.showQuickPick([...rules.values()], { placeHolder, matchOnDescription: true });
  if (rule) await server.execute("buildlog.silenceRule", log, rule.label);
}

/** Offers the logs beside this one, then any file. */
async function pickBaseline(log: vscode.Uri): Promise<vscode.Uri | undefined> {
  const folder = log.scheme === "file" ? vscode.Uri.joinPath(log, "..") : undefined;
  const entries = folder ? await vscode.workspace.fs.readDirectory(folder) : [];
  const neighbours = entries
    .filter(([, type]) => type & vscode.FileType.File)
    .map(([name]) => vscode.Uri.joinPath(log, "..", name))
    .filter((uri) => hasLogName(uri) && !sameUri(uri, log))
    .map((uri) => ({ label: withoutIcons(nameOf(uri)), uri }));
  const title = "A log of the same build when it passed";
  if (neighbours.length > 0) {
    const browse = { label: "$(folder-opened) Browse...", uri: undefined, alwaysShow: true };
    const choice = await vscode.window.showQuickPick([...neighbours, browse], { placeHolder: title });
    if (choice !== browse) return choice?.uri;
  }
  return (await vscode.window.showOpenDialog({ title, defaultUri: folder, openLabel: "Compare" }))?.[0];
}

export async function compare(server: Server, { log }: Place): Promise<void> {
  const baseline = await pickBaseline(log);
  if (!baseline) return;
  const versions = (await server.execute("buildlog.compare", log, baseline.toString()))?.versions ?? [];
  const changes = versions
    .slice(0, VERSIONS_SHOWN)
    .map((change) => `${change.package} ${change.before} → ${change.after}`);
  if (versions.length > VERSIONS_SHOWN) changes.push(`and ${versions.length - VERSIONS_SHOWN} more`);
  inform(
    `Compared with ${nameOf(baseline)}. ${changes.length > 0 ? `Changed: ${changes.join(", ")}.` : "No changed version was found."}`,
  );
}
