/** Puts the features together and names their commands. */
import * as vscode from "vscode";
import { compare, showDigest, silence, treatAsLog } from "./actions";
import { ColorPainter } from "./colors";
import { registerCompressedLogs } from "./compressed";
import { Digests } from "./digests";
import { DiskLogs } from "./diskLogs";
import { showFoldLabels } from "./foldLabels";
import { Folds } from "./folds";
import { followEnd } from "./follow";
import { isLog } from "./logs";
import { complain } from "./messages";
import { Navigation } from "./navigation";
import { Server } from "./server";
import { showVerdict } from "./statusBar";
import { offerDigests } from "./unfoldable";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = new Server(context);
  const diskLogs = new DiskLogs(context, server);
  const navigation = new Navigation(server, new Digests(context, server));
  const folds = new Folds(context, server);
  new ColorPainter(context, server);
  showFoldLabels(context, folds);
  followEnd(context);
  offerDigests(context);
  showVerdict(context, server);
  registerCompressedLogs(context, server);

  const atCursor = (command: "buildlog.copyCommand" | "buildlog.copyExcerpt") => {
    const { log, line } = navigation.place();
    return server.execute(command, log, line);
  };
  // The client library registers the server's own commands, which take a URI, so these have other names.
  const commands: Record<string, (argument: unknown) => Promise<unknown>> = {
    goToNextCause: () => navigation.goToNextCause(),
    goToOriginal: () => navigation.goToOriginal(),
    showDigest: (uri) => showDigest(diskLogs, uri),
    foldNoise: () => folds.foldNoise(),
    copyFailedCommand: () => atCursor("buildlog.copyCommand"),
    copyBugReport: () => atCursor("buildlog.copyExcerpt"),
    silence: () => silence(server, navigation.place()),
    compareWithPassing: () => compare(server, navigation.place()),
    stopComparing: () => server.execute("buildlog.compare", navigation.place().log, null),
    treatAsLog: () => treatAsLog(diskLogs),
    restartServer: () => server.restart(),
  };
  for (const [name, run] of Object.entries(commands)) {
    const guarded = (argument: unknown) => Promise.resolve(argument).then(run).catch(complain);
    context.subscriptions.push(vscode.commands.registerCommand(`buildlog.${name}`, guarded));
  }

  running = server;
  // The extension starts with the window, because VS Code names a huge file's language only after loading all of it.
  // The server waits for a log.
  if (vscode.workspace.textDocuments.some(isLog)) void server.wake();
  diskLogs.update();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
