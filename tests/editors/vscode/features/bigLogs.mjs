// Logs past VS Code's limits, compressed logs, and the digest.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { failed, failure, progress, text, writeLong } from "../logs.mjs";

const isCause = ({ text }) => text.includes("fatal error: zlib.h");

export default function (feature) {
  feature("the digest has hovers, follows the log, and leads back to it", async ({ code, open }) => {
    const file = await open("digest.log", failed);
    await code.command("Build Log: Show Digest");
    await code.activeTab(/digest\.log \(digest\)/);
    await code.verdict(/Failed/);
    await code.hover(isCause, /Fix/);
    await code.page.mouse.move(0, 0);

    await code.page.keyboard.press("F7");
    await code.row((row) => isCause(row) && row.cursor);
    await code.activeTab(/\(digest\)/);
    await code.page.keyboard.press("Enter");
    await code.activeTab(/^digest\.log$/);
    await code.cursorAt(203);

    await code.command("Build Log: Show Digest");
    await code.activeTab(/\(digest\)/);
    fs.writeFileSync(file, text(progress(1, 400), failure()));
    await code.row((row) => isCause(row) && row.text.includes("403") && row.underline);
  });

  feature("a compressed log opens as its digest", async ({ code, open }) => {
    await open("packed.log.gz", gzipSync(failed));
    await code.sees(".tabs-container .label-name", /^packed\.log\.gz \(digest\)$/);
    await code.verdict(/Failed.*line 203/);
    await code.hover(isCause, /Fix/);
  });

  feature("a log of over 300,000 lines is folded", async ({ code, server }) => {
    const cause = writeLong(path.join(server.folder, "long.log"), 310_000);
    await code.open("long.log");
    await code.row(({ folded, label }) => folded && label);
    await code.row(({ line, underline }) => line === cause && underline);
  });

  feature("a log of over 50 MiB has its verdict, underline, jump and digest", async ({ code, server }) => {
    const file = path.join(server.folder, "huge.log");
    const cause = writeLong(file, 800_000);
    assert.ok(fs.statSync(file).size > 50 * 1024 * 1024);
    await code.open("huge.log");
    await code.verdict(new RegExp(`Failed.*line ${cause}`));
    await code.row(({ line }) => line === 1);
    await code.page.keyboard.press("F7");
    await code.row(({ line, underline, cursor }) => line === cause && underline && cursor);
    await code.goToLine(5);

    await code.command("Build Log: Show Digest");
    await code.activeTab(/\(digest\)/);
    await code.hover(isCause, /Fix/);
    const { spans, y } = await code.row(isCause);
    const number = spans.find(({ text }) => text.includes(String(cause)));
    await code.page.keyboard.down("Control");
    await code.page.mouse.click(number.x + number.width - 10, y);
    await code.page.keyboard.up("Control");
    await code.activeTab(/^huge\.log$/);
    await code.cursorAt(cause);

    await code.closeAll();
    await code.sees('[id="status.problems"]', /^\D*0\s+0\s*$/);
  });
}
