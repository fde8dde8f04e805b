// The verdict, underlines, jumps and colours.
import assert from "node:assert/strict";
import { CAUSE, failed, failure, progress, text, WARNING } from "../logs.mjs";
import { until } from "../workbench.mjs";

/** The colour of the first letter of `word`. VS Code may split a word over several spans. */
function colorOf(spans, word) {
  let column = spans
    .map((span) => span.text)
    .join("")
    .indexOf(word);
  return column < 0 ? undefined : spans.find((span) => (column -= span.text.length) < 0).color;
}

export default function (feature) {
  feature("the verdict is in the status bar and the lens, and both lead to the cause", async ({ code, open }) => {
    await open("verdict.log", failed);
    await code.verdict(/Failed: .*zlib\.h.*\(line 203\)/);
    await code.row(({ folded }) => folded);
    await code.page.locator(".codelens-decoration a", { hasText: /Failed: .*zlib\.h/ }).click();
    await code.cursorAt(203);
    await code.goToLine(1);
    await code.verdictItem.click();
    await code.cursorAt(203);
  });

  feature("a build that passed says so, and has no underline", async ({ code, open }) => {
    await open("passed.log", text("> Task :compileJava", "> Task :jar", "", "BUILD SUCCESSFUL in 4s"));
    await code.verdict(/Passed/);
    await code.sees(".codelens-decoration", /Passed/);
    await code.problems(0, 0);
  });

  feature("F7 goes to the root cause, then to the next", async ({ code, open }) => {
    const second = ["FAILED: demo", "/usr/bin/cc main.o -o demo -lfoo", "/usr/bin/ld: cannot find -lfoo"];
    await open("two.log", text(progress(1, 50), failure().slice(0, -1), progress(51, 100), second, failure().at(-1)));
    const root = Number(/line (\d+)/.exec(await code.verdict(/Failed.*line (53|109)/))[1]);
    await code.press("F7");
    await code.cursorAt(root);
    await code.press("F7");
    await code.cursorAt(root === 53 ? 109 : 53);
  });

  feature(
    "the outline lists steps, a long gap has a hint, and the tooltip the slowest step",
    async ({ code, open }) => {
      const at = (time, line) => `2026-03-01T10:${time}.0000000Z ${line}`;
      const build = ["##[group]Run ninja", "##[endgroup]", ...progress(1, 2)].map((line) => at("00:00", line));
      const end = [...failure(), "##[error]Process completed with exit code 1."].map((line) => at("07:00", line));
      await open("ci.log", text(build, end));
      await code.row(({ text }) => /\b7 ?m/.test(text));
      await code.tooltip(/Slowest[^]*7m.*ninja/);
      await code.command("Go to Symbol in Editor...");
      await code.sees(".quick-input-list", /ninja[^]*zlib\.h/);
    },
  );

  feature("colour codes are hidden and their colours shown", async ({ code, server, open }) => {
    await open("colour.log", text("plain \x1b[38;2;1;200;3mgreen\x1b[0m end", failure(`\x1b[1m\x1b[K${CAUSE}\x1b[m`)));
    await code.row(({ text, spans }) => text === "plain green end" && colorOf(spans, "green") === "rgb(1, 200, 3)");
    await until(async () => {
      const { underline, spans } = await code.row((row) => row.text === CAUSE && row.underline);
      assert.ok(underline.x + underline.width <= spans.at(-1).x + spans.at(-1).width + 2);
    });
    try {
      server.configure({ "buildlog.renderColors": false });
      await code.row(({ text }) => text.includes("[38;2;1;200;3mgreen"));
    } finally {
      server.configure({});
    }
    await code.row(({ text }) => text === "plain green end");
  });

  feature("severity words are coloured and prefixes dimmed", async ({ code, open }) => {
    const lines = [...failure(), WARNING];
    await open("tokens.log", text(lines.map((line) => `#12 3.141 ${line}`)));
    await until(async () => {
      const { spans } = await code.row(({ line }) => line === 3);
      assert.equal(colorOf(spans, "#12"), "rgb(128, 128, 128)");
      assert.equal(new Set(["#12", "src/codec.c", "fatal", "such"].map((word) => colorOf(spans, word))).size, 4);
    });
    await code.row(({ spans }) => colorOf(spans, "warning") === "rgb(205, 151, 49)");
  });

  feature("the underline is on the right line after lone CRs, and in UTF-16", async ({ code, open }) => {
    await open("redraws.log", Buffer.from(`\ufeff10%\r50%\r100% 🎉\n${text(failure())}`, "utf16le"));
    await code.row(({ line, text, underline }) => line === 6 && text === CAUSE && underline);
  });
}
