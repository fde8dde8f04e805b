// Folds that close on opening, and their labels.
import assert from "node:assert/strict";
import { failed, failure, progress, text } from "../logs.mjs";
import { until } from "../workbench.mjs";

export default function (feature) {
  feature("noise opens folded and labelled, with the cause in sight", async ({ code, open }) => {
    await open("folds.log", failed);
    await code.row(({ folded, label }) => folded && /\d{3}/.test(label));
    await code.row(({ line, underline }) => line === 203 && underline);
    assert.ok((await code.rows()).length <= 15);
  });

  feature("a label leaves out the name that its line shows, and goes before a long line", async ({ code, open }) => {
    const step = (name, lines) => [`##[group]Run ${name}`, "##[endgroup]", ...lines];
    const end = [...failure(), "##[error]Process completed with exit code 1."];
    const long = `ninja ${"-d keepdepfile ".repeat(10)}docs`;
    await open(
      "labels.log",
      text(step("ninja tools", progress(1, 30)), step(long, progress(1, 30)), step("ninja", end)),
    );
    await code.row(({ line, label }) => line === 1 && /^passed/.test(label));
    await until(async () => {
      const { spans } = await code.row(({ line, label }) => line === 33 && label);
      assert.equal(spans[0].text, "");
    });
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
      await code.command("Build Log: Fold Noise");
      await code.row(({ folded }) => folded);
    } finally {
      server.configure({});
    }
    await code.open("marker.log");
    await code.row(({ text }) => text === "bold");
  });
}
