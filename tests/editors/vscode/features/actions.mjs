// Copying, silencing and comparing.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { COMMAND, failed, failure, text, WARNING } from "../logs.mjs";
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
    await code.press("F7");
    await code.cursorAt(203);
    await until(async () => {
      await code.page.keyboard.press("Control+.");
      await code.sees(".action-widget", /Copy[^]*Silence/, 5000);
    });
  });

  feature("silencing a rule writes .buildlog.toml, and saving that reloads it", async ({ code, server, open }) => {
    const config = path.join(server.folder, ".buildlog.toml");
    await code.problems(0, 0);
    await open("silence.log", text(WARNING));
    await code.problems(0, 1);
    try {
      await code.command("Build Log: Silence a Rule...");
      await code.page.locator(".quick-input-list .monaco-list-row", { hasText: "unused variable" }).click();
      await until(() => assert.match(fs.readFileSync(config, "utf8"), /silence = .*\//s));
      await code.problems(0, 0);
      fs.writeFileSync(config, "");
      await code.problems(0, 1);
    } finally {
      fs.rmSync(config, { force: true });
    }
  });

  feature(
    "comparing demotes old problems and lists changed versions, until it is stopped",
    async ({ code, write, open }) => {
      const installed = (version) => `Successfully installed Cython-${version} wheel-0.43.0`;
      // The name would be a link that runs a command, if the message took it as Markdown.
      const passing = "[good](command:noop).log";
      write(`compare/${passing}`, text(installed("0.29.37"), WARNING, "Successfully built demo"));
      await open("compare/bad.log", text(installed("3.0.10"), WARNING, failure()));
      await code.verdict(/Failed/);
      await code.problems(1, 1);
      await code.command("Build Log: Compare with a Passing Log...");
      await until(() => code.pick(passing));
      await code.notification(/Changed: cython 0\.29\.37 → 3\.0\.10\./i);
      assert.equal(await code.page.locator(".notification-list-item-message a").count(), 0);

      await code.problems(1, 0);
      await code.tooltip(/0\.29\.37/);

      await code.page.mouse.move(0, 0);
      await code.command("Build Log: Stop Comparing");
      await code.problems(1, 1);
      await code.tooltip(/^(?![^]*0\.29\.37)[^]*Failed/);
    },
  );
}
