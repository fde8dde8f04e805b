// The verdict, underlines, hovers, jumps and colours.
import assert from "node:assert/strict";
import fs from "node:fs";
import { CAUSE, failed, failure, progress, text } from "../logs.mjs";
import { until } from "../workbench.mjs";

export default function (feature) {
  feature("the verdict is in the status bar and the lens, and both lead to the cause", async ({ code, open }) => {
    await open("verdict.log", failed);
    await code.verdict(/Failed: .*zlib\.h.*\(line 203\)/);
    await code.row(({ folded }) => folded);
    await code.page.locator(".codelens-decoration a", { hasText: /Failed: .*zlib\.h/ }).click();
    await code.cursorAt(203);
    await code.goToLine(1);
    await code.page.locator('.statusbar-item[id$=".verdict"]').click();
    await code.cursorAt(203);
  });

  feature("F7 goes to the root cause, then to the next", async ({ code, open }) => {
    const second = ["FAILED: demo", "/usr/bin/cc main.o -o demo -lfoo", "/usr/bin/ld: cannot find -lfoo"];
    await open("two.log", text(progress(1, 50), failure().slice(0, -1), progress(51, 100), second, failure().at(-1)));
    const root = Number(/line (\d+)/.exec(await code.verdict(/Failed.*line (53|109)/))[1]);
    await code.page.keyboard.press("F7");
    await code.cursorAt(root);
    await code.page.keyboard.press("F7");
    await code.cursorAt(root === 53 ? 109 : 53);
  });

  feature("a hover says how to fix it, with the log's own names", async ({ code, open }) => {
    await open("make.log", text("$ make instal", "make: *** No rule to make target 'instal'.  Stop."));
    await code.hover(({ line }) => line === 2, /Fix[^]*instal/);
  });

  feature("a log cannot put a link, an image or a command in a hover", async ({ code, open }) => {
    const bait = "`[run](command:workbench.action.quit)![i](x.png)<img src=x>$(bug)`";
    await open("bait.log", text("$ make", `make: *** No rule to make target '${bait}'.  Stop.`));
    const active = 'a[data-href*="workbench.action.quit"], img, .codicon-bug';
    const hover = await code.hover(({ line }) => line === 2, /Fix/);
    assert.match(await hover.innerText(), /\[run\]\(command:/);
    assert.equal(await hover.locator(active).count(), 0);

    const verdict = code.page.locator('.statusbar-item[id$=".verdict"]');
    assert.equal(await verdict.locator(active).count(), 0);
    await verdict.hover();
    await code.sees(".workbench-hover", /\[run\]\(command:/);
    assert.equal(await code.page.locator(".workbench-hover").locator(active).count(), 0);
  });

  feature("a source location opens the file in the workspace", async ({ code, write, open }) => {
    write("src/codec.c", "\n".repeat(11) + "#include <zlib.h>\n");
    await open("source.log", text(failure(`/builds/demo/${CAUSE}`)));
    await code.verdict(/Failed/);
    await code.goToLine(3);
    await code.page.keyboard.press("F12");
    await code.activeTab(/codec\.c/);
    await code.cursorAt(12);
  });

  feature("the outline lists steps, and a long gap has a hint", async ({ code, open }) => {
    const at = (time, line) => `2026-03-01T10:${time}.0000000Z ${line}`;
    const build = ["##[group]Run ninja", "##[endgroup]", ...progress(1, 2)].map((line) => at("00:00", line));
    const end = [...failure(), "##[error]Process completed with exit code 1."].map((line) => at("07:00", line));
    await open("ci.log", text(build, end));
    await code.row(({ text }) => /\b7 ?m/.test(text));
    await code.command("Go to Symbol in Editor...");
    await code.sees(".quick-input-list", /ninja[^]*zlib\.h/);
  });

  feature("colour codes are hidden and their colours shown", async ({ code, server, open }) => {
    await open("colour.log", text("plain \x1b[38;2;1;200;3mgreen\x1b[0m end", failure(`\x1b[1m\x1b[K${CAUSE}\x1b[m`)));
    const { spans } = await code.row(({ text }) => text === "plain green end");
    assert.equal(spans.find(({ text }) => text === "green").color, "rgb(1, 200, 3)");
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
  });

  feature("severity words are coloured and prefixes dimmed", async ({ code, open }) => {
    await open("tokens.log", text(failure().map((line) => `#12 3.141 ${line}`)));
    await until(async () => {
      const { spans } = await code.row(({ line }) => line === 3);
      const color = (word) => spans.find(({ text }) => text.includes(word)).color;
      assert.equal(new Set(["#12", "src/codec.c", "error", "No such file"].map(color)).size, 4);
    });
  });

  feature("the underline is on the right line after lone CRs, and in UTF-16", async ({ code, open }) => {
    await open("redraws.log", Buffer.from(`\ufeff10%\r50%\r100% 🎉\n${text(failure())}`, "utf16le"));
    await code.row(({ line, text, underline }) => line === 6 && text === CAUSE && underline);
  });

  feature("a live log follows appends, half lines, truncation and rotation", async ({ code, open }) => {
    const file = await open("live.log", `${text(progress(1, 5))}[6/900] Buil`);
    assert.doesNotMatch(await code.verdict(/\w/), /Failed|Passed/);
    fs.appendFileSync(file, text("ding C object codec.c.o", failure()));
    await code.verdict(/Failed.*line 9/);
    fs.writeFileSync(file, text(progress(1, 2)));
    await code.verdict(/^(?![^]*Failed)[^]*\w/);
    fs.renameSync(file, `${file}.1`);
    fs.writeFileSync(file, text(failure()));
    await code.verdict(/Failed.*line 3/);
    await code.row(({ line, underline }) => line === 3 && underline);
  });
}
