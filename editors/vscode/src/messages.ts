/** Shows text that may come from a log or a file's name, and keeps it text. */
import * as vscode from "vscode";

/** A notification turns `[a](command:b)` into a link that runs the command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

/** The status bar and pick lists turn `$(name)` into an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "$\u200b(");
}

export function inform(text: string): void {
  void vscode.window.showInformationMessage(withoutLinks(text));
}

export function warn(text: string): void {
  void vscode.window.showWarningMessage(withoutLinks(text));
}

export function complain(problem: unknown): void {
  void vscode.window.showErrorMessage(withoutLinks(describe(problem)));
}

export function describe(problem: unknown): string {
  return problem instanceof Error ? problem.message : String(problem);
}

/** A passing note in the status bar, for what needs no answer. */
export function mention(text: string): void {
  vscode.window.setStatusBarMessage(withoutIcons(text), 8000);
}
