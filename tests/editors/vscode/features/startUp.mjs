// Which server starts, and for which files.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { writeFile } from "../codeServer.mjs";
import { failed } from "../logs.mjs";

/** Has the workspace ask for a server of its own, which leaves a mark when it runs. */
export function layTrap(folder) {
  const trap = writeFile(path.join(folder, "buildlog-lsp"), '#!/bin/sh\ntouch "$0.ran"\n', { mode: 0o755 });
  writeFile(path.join(folder, ".vscode/settings.json"), JSON.stringify({ "buildlog.serverPath": trap }));
}

export default function (feature) {
  feature("the server in the .vsix starts, not the untrusted workspace's", async ({ code, server, open }) => {
    await code.sees(".statusbar-item", /Restricted Mode/);
    await open("first.log", failed);
    await code.verdict(/Failed/);
    assert.equal(fs.existsSync(path.join(server.folder, "buildlog-lsp.ran")), false);
  });

  feature("a missing server says what to do, and logs come back after a restart", async ({ code, server, open }) => {
    const later = path.join(server.root, "later");
    await open("restart.log", failed);
    await code.verdict(/Failed/);
    try {
      server.configure({ "buildlog.serverPath": later });
      await code.notification(/no program at .*later.*Set buildlog\.serverPath/);
      await code.sees(".notification-list-item-buttons-container", /Open Settings/);
      await code.verdict(/^$/);
      fs.symlinkSync(path.resolve(process.env.BUILDLOG_LSP), later);
      await code.command("Build Log: Restart Server");
      await code.verdict(/Failed/);

      // Else nothing would show when the last restart, below, is over.
      server.configure({ "buildlog.serverPath": path.join(server.root, "gone") });
      await code.verdict(/^$/);
      await code.notification(/no program at .*gone/);
    } finally {
      server.configure({});
    }
    await code.verdict(/Failed/);
    await code.row(({ line, underline }) => line === 203 && underline);
  });

  feature("the usual names of logs are known", async ({ code, open }) => {
    for (const name of ["build.log.12", "slurm-4711.out", "consoleText", "naïve [x86] a+b.log"]) {
      await open(name, failed.replaceAll("zlib", `h${name.length}`));
      await code.verdict(new RegExp(`Failed.*h${name.length}\\.h`));
    }
  });

  feature("any file becomes a log on command", async ({ code, open }) => {
    await open("notes.txt", failed);
    await code.sees('[id="status.editor.mode"]', /Plain Text/);
    await code.verdict(/^$/);
    await code.command("Build Log: Treat This File as a Log");
    await code.verdict(/Failed.*line 203/);
  });

  feature("text pasted into an untitled buffer is a log, with a digest", async ({ code }) => {
    await code.command("File: New Untitled Text File");
    await code.row(({ line }) => line === 1);
    await code.page.evaluate((text) => navigator.clipboard.writeText(text), failed);
    await code.press("Control+v");
    await code.cursorAt(208);
    await code.command("Build Log: Treat This File as a Log");
    await code.row(({ line, underline }) => line === 203 && underline);
    await code.command("Build Log: Show Digest");
    await code.activeTab(/digest/);
    await code.row(({ text, underline }) => /203.*zlib\.h/.test(text) && underline);
  });

  feature("closing a log clears its problems and its verdict", async ({ code, open }) => {
    await code.problems(0, 0);
    await open("closed.log", failed);
    await code.problems(1, 0);
    await code.closeAll();
    await code.problems(0, 0);
    await code.verdict(/^$/);
  });

  feature("an empty file and an application's log get no failure", async ({ code, open }) => {
    for (const [name, content] of [
      ["empty.log", ""],
      ["app.log", "10:00:01 INFO listening on port 8080\n10:00:07 INFO served /index.html\n"],
    ]) {
      await open(name, content);
      assert.doesNotMatch(await code.verdict(/\w/), /Failed|Passed/);
      await code.closeAll();
    }
  });
}
