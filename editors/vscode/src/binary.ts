/** Finds the server. The workspace has no say: the setting has machine scope, and no relative path is tried. */
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

export const SERVER_SETTING = "buildlog.serverPath";
const NAME = process.platform === "win32" ? "buildlog-lsp.exe" : "buildlog-lsp";

export function findServer(extensionPath: string): string {
  const chosen = vscode.workspace.getConfiguration().inspect<string>(SERVER_SETTING)?.globalValue;
  if (chosen) {
    const file = chosen.replace(/^~(?=[/\\])/, () => os.homedir());
    if (isProgram(file)) return file;
    throw new Error(`There is no program at "${chosen}". Set ${SERVER_SETTING} to an absolute path, or clear it.`);
  }
  const folders = [path.join(extensionPath, "bin"), ...(process.env.PATH ?? "").split(path.delimiter)];
  const found = folders.map((folder) => path.join(folder, NAME)).find(isProgram);
  if (found) return found;
  throw new Error(`Install the .vsix for this platform, put ${NAME} on PATH, or set ${SERVER_SETTING}.`);
}

function isProgram(file: string): boolean {
  if (!path.isAbsolute(file)) return false;
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}
