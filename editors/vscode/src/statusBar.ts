/** The active log's verdict in the status bar. */
import * as vscode from "vscode";
import { activeUri, logOf } from "./logs";
import { withoutIcons } from "./messages";
import type { Server } from "./server";

const ICONS = { failed: "error", passed: "pass", unknown: "question" };
const LONGEST = 80;

/** Cuts the middle, since the end names the line. */
function shorten(verdict: string): string {
  const characters = Array.from(verdict);
  if (characters.length <= LONGEST) return verdict;
  return `${characters.slice(0, LONGEST - 21).join("")}…${characters.slice(-20).join("")}`;
}

export function showVerdict(context: vscode.ExtensionContext, server: Server): void {
  const item = vscode.window.createStatusBarItem("verdict", vscode.StatusBarAlignment.Left);
  item.name = "Build Log Verdict";
  const update = () => {
    const uri = activeUri();
    const summary = uri && server.summary(logOf(uri));
    void vscode.commands.executeCommand("setContext", "buildlog.active", summary !== undefined);
    if (!summary) {
      item.hide();
      return;
    }
    item.text = `$(${ICONS[summary.outcome]}) ${withoutIcons(shorten(summary.verdict))}`;
    item.tooltip = new vscode.MarkdownString(summary.details);
    item.command = summary.causes.length > 0 ? "buildlog.goToNextCause" : undefined;
    item.backgroundColor =
      summary.outcome === "failed" ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    item.show();
  };
  const { tabGroups } = vscode.window;
  context.subscriptions.push(
    item,
    server.onDidChangeSummary(update),
    tabGroups.onDidChangeTabs(update),
    tabGroups.onDidChangeTabGroups(update),
  );
}
