// Packages the extension, installs it in a private code-server, and opens that in Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { chromium } from "playwright-core";
import { until, Workbench } from "./workbench.mjs";

export const project = path.resolve(import.meta.dirname, "../../..");

const QUIET = {
  "chat.disableAIFeatures": true,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.banner": "never",
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.untrustedFiles": "open",
  "workbench.colorTheme": "Dark Modern",
  "workbench.editor.enablePreview": false,
  "workbench.editor.languageDetection": false,
  "workbench.editorLargeFileConfirmation": 4096,
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
};

function onPath(name) {
  const files = process.env.PATH.split(path.delimiter).map((folder) => path.resolve(folder, name));
  const found = files.find((file) => fs.existsSync(file));
  if (!found) throw new Error(`${name} is not on PATH`);
  return found;
}

/** conda's wrapper takes whichever Node is on PATH, and code-server needs its own. */
function codeServerCommand() {
  const wrapper = fs.realpathSync(onPath("code-server"));
  const entry = path.resolve(wrapper, "../../share/code-server/out/node/entry.js");
  return fs.existsSync(entry) ? [path.resolve(wrapper, "../node"), entry] : [wrapper];
}

export function writeFile(file, content, options) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content, options);
  return file;
}

export class CodeServer {
  root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "buildlog-vscode-")));
  /** The workspace folder. */
  folder = path.join(this.root, "project");
  #process;
  #browser;

  async start({ settings = {}, trusted = true, viewport = { width: 1400, height: 900 }, deviceScaleFactor = 1 } = {}) {
    fs.mkdirSync(this.folder, { recursive: true });
    writeFile(path.join(this.root, "data/User/settings.json"), JSON.stringify({ ...QUIET, ...settings }));
    this.configure({});
    const origin = await this.#serve(trusted);

    const args = [
      "--disable-background-networking",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ];
    this.#browser = await chromium.launch({ executablePath: onPath("chromium"), args });
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await this.#browser.newContext({ viewport, deviceScaleFactor, permissions, locale: "en-US" });
    const page = await context.newPage();
    const workbench = new Workbench(page, this.folder);
    await page.goto(`${origin}/?folder=${encodeURIComponent(this.folder)}`);
    await page.locator(".explorer-folders-view").waitFor();
    return workbench;
  }

  /** Replaces the settings of the machine, where VS Code keeps those of a remote user. */
  configure(settings) {
    writeFile(path.join(this.root, "data/Machine/settings.json"), JSON.stringify(settings));
  }

  async stop() {
    await this.#browser?.close();
    if (this.#process?.exitCode === null) {
      process.kill(-this.#process.pid, "SIGKILL");
      await once(this.#process, "exit");
    }
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 10 });
  }

  async #serve(trusted) {
    const vsix = path.join(this.root, "buildlog.vsix");
    const packager = path.join(project, "editors/vscode/scripts/package.mjs");
    execFileSync(process.execPath, [packager, "--binary", path.resolve(process.env.BUILDLOG_LSP), "--out", vsix]);

    const [program, ...args] = codeServerCommand();
    args.push("--user-data-dir", path.join(this.root, "data"), "--extensions-dir", path.join(this.root, "extensions"));
    // Nothing of the user's: no site rules, and no server on PATH but the system's folders.
    const env = { HOME: this.root, PATH: "/usr/bin:/bin", EXTENSIONS_GALLERY: "{}" };
    execFileSync(program, [...args, "--install-extension", vsix], { env });

    args.push("--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check");
    if (trusted) args.push("--disable-workspace-trust");
    // Its own process group, so that `stop` also ends the extension host and the server.
    this.#process = spawn(program, args, { env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => this.stop().finally(() => process.exit(1)));
    let output = "";
    for (const stream of [this.#process.stdout, this.#process.stderr]) stream.on("data", (data) => (output += data));
    return until(() => {
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(output);
      if (!address) throw new Error(`code-server does not listen:\n${output}`);
      return address[1];
    });
  }
}
