// Copying, silencing and comparing.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { CAUSE, COMMAND, failed, failure, text } from "../logs.mjs";
import { until } from "../workbench.mjs";

export default function (feature) {
  feature("the command that failed is copied with its directory", async ({ code, open }) => {
    await open("copy.log", text("ninja: Entering directory `/builds/demo/out'", failure()));
    await code.verdict(/Failed/);
    await code.command("Build Log: Copy the Command That Failed");
    assert.ok((await code.clipboard(/cd .*\/builds\/demo\/out/)).includes(COMMAND));
  });

  feature("a bug report is copied with its secrets masked", async ({ code, open }) => {
    const address = "https://bot:s3cr3tpass@git.example.org/demo.git/";
    const refused = `fatal: unable to access '${address}': The requested URL returned error: 403`;
    await open("secret.log", text(refused, "make: *** [Makefile:4: fetch] Error 128"));
    await code.verdict(/Failed/);
    await code.command("Build Log: Copy an Excerpt for a Bug Report");
    assert.doesNotMatch(await code.clipboard(/git\.example\.org/), /s3cr3tpass/);
  });

  feature("the light bulb offers the server's actions", async ({ code, open }) => {
    await open("bulb.log", failed);
    await code.verdict(/Failed/);
    await code.page.keyboard.press("F7");
    await code.cursorAt(203);
    await code.page.keyboard.press("Control+.");
    await code.sees(".action-widget", /Silence/);
  });

  feature("silencing a rule writes .buildlog.toml, and saving that reloads it", async ({ code, server, open }) => {
    const config = path.join(server.folder, ".buildlog.toml");
    const problems = '[id="status.problems"]';
    await open("silence.log", text("src/a.c:3:7: warning: unused variable 'n' [-Wunused-variable]"));
    await code.sees(problems, /0\s+1/);
    try {
      await code.command("Build Log: Silence a Rule...");
      await code.page.locator(".quick-input-list .monaco-list-row", { hasText: "unused variable" }).click();
      await until(() => assert.match(fs.readFileSync(config, "utf8"), /silence = .*\//s));
      await code.sees(problems, /0\s+0/);
      fs.writeFileSync(config, "");
      await code.sees(problems, /0\s+1/);
    } finally {
      fs.rmSync(config, { force: true });
    }
  });

  feature("comparing lists changed versions, until it is stopped", async ({ code, write, open }) => {
    const installed = (version) => `Successfully installed Cython-${version} wheel-0.43.0`;
    // The name would be a link that runs a command, if the message took it as Markdown.
    const passing = "[good](command:noop).log";
    write(`compare/${passing}`, text(installed("0.29.37"), "Successfully built demo"));
    await open("compare/bad.log", text(installed("3.0.10"), failure(CAUSE)));
    await code.verdict(/Failed/);
    await code.command("Build Log: Compare with a Passing Log...");
    await until(() => code.pick(passing));
    await code.notification(/Changed: cython 0\.29\.37 → 3\.0\.10\./i);
    assert.equal(await code.page.locator(".notification-list-item-message a").count(), 0);

    const verdict = code.page.locator('.statusbar-item[id$=".verdict"]');
    await verdict.hover();
    await code.sees(".workbench-hover", /0\.29\.37/);
    await code.page.mouse.move(0, 0);
    await code.command("Build Log: Stop Comparing");
    await verdict.hover();
    await code.sees(".workbench-hover", /^(?![^]*0\.29\.37)[^]*Failed/);
  });
}
