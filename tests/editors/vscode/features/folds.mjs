// Folds that close on opening, and their labels.
import assert from "node:assert/strict";
import fs from "node:fs";
import { failed, failure, progress, text } from "../logs.mjs";

export default function (feature) {
  feature("noise opens folded and labelled, with the cause in sight", async ({ code, open }) => {
    await open("folds.log", failed);
    await code.row(({ folded, label }) => folded && /\d{3}/.test(label));
    await code.row(({ line, underline }) => line === 203 && underline);
    assert.ok((await code.rows()).length <= 15);
  });

  feature("what the user opened stays open as the log grows, and new noise closes", async ({ code, open }) => {
    const file = await open("grows.log", text(progress(1, 20), failure().slice(0, -1)));
    const { line: first } = await code.row(({ folded }) => folded);
    await code.editor.locator(".codicon-folding-collapsed").first().click();
    await code.row(({ line, folded, label }) => line === first && !folded && !label);
    fs.appendFileSync(file, text(progress(21, 300), failure().at(-1)));
    await code.row(({ line, folded, label }) => line > 20 && folded && label);
    await code.row(({ line }) => line === 10);

    await code.command("Build Log: Fold Noise");
    await code.row(({ line, folded }) => line === first && folded);
  });

  feature("a log that a new build overwrites is folded anew", async ({ code, open }) => {
    const file = await open("again.log", failed);
    await code.row(({ folded }) => folded);
    fs.writeFileSync(file, text(progress(1, 60), failure().slice(0, -1), progress(61, 300), failure().at(-1)));
    await code.row(({ line, underline }) => line === 63 && underline);
    await code.row(({ line }) => line === 307);
  });

  feature("a setting leaves the folds open", async ({ code, server, open }) => {
    try {
      await open("marker.log", "\x1b[1mbold\x1b[0m\n");
      await code.row(({ text }) => text === "bold");
      // The second setting shows when VS Code has read the first.
      server.configure({ "buildlog.foldOnOpen": false, "buildlog.renderColors": false });
      await code.row(({ text }) => text.includes("[1m"));
      await open("unfolded.log", failed);
      await code.verdict(/Failed/);
      await code.editor.locator(".codicon-folding-expanded").first().waitFor();
      await code.sees(".codelens-decoration", /Failed/);
      assert.ok((await code.rows()).every(({ folded }) => !folded));
    } finally {
      server.configure({});
    }
  });
}
