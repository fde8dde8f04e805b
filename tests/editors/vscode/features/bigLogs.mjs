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
    await code.verdict(/Failed/);
    await code.command("Build Log: Show Digest");
    await code.activeTab(/digest\.log \(digest\)/);
    await code.verdict(/Failed/);
    await code.hover("fatal error", /Fix/);
    await code.page.mouse.move(0, 0);

    await code.press("F7");
    await code.row((row) => isCause(row) && row.cursor);
    await code.activeTab(/\(digest\)/);
    await code.press("Enter");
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
    await code.hover("fatal error", /Fix/);
  });

  feature("a damaged archive says so, and opens once it is whole", async ({ code, open }) => {
    const packed = gzipSync(failed);
    const file = await open("damaged.log.gz", Buffer.concat([packed.subarray(0, 10), Buffer.alloc(40, 0xff)]));
    await code.row(({ text }) => /cannot unpack/i.test(text));
    fs.writeFileSync(file, packed);
    await code.row((row) => isCause(row) && row.underline);
  });

  feature("a log that VS Code refuses as binary has a digest", async ({ code, open }) => {
    await open("nul.log", `\0\0\0${failed}`);
    await code.sees(".monaco-editor-pane-placeholder", /binary/);
    await code.command("Build Log: Show Digest");
    await code.row((row) => isCause(row) && row.underline);
  });

  feature("a log of over 300,000 lines has its underline, and offers its digest", async ({ code, server }) => {
    fs.appendFileSync(writeLong(path.join(server.folder, "long.log"), 310_000), text(failure()));
    await code.open("long.log");
    await code.notification(/long\.log is too big/);
    await code.verdict(/Failed/);
    await code.press("F7");
    await code.row(({ line, underline }) => line === 310_003 && underline);
    await code.hover("fatal error", /Fix/);

    // The message leaves the screen after a while, but stays in this list.
    await code.command("Notifications: Show Notifications");
    await code.page.locator(".notifications-center").getByRole("button", { name: "Show Digest" }).click();
    await code.row((row) => isCause(row) && row.text.startsWith("310003") && row.underline);
  });

  feature("a growing log of over 50 MiB has its verdict, underline, jump and digest", async ({ code, server }) => {
    const file = writeLong(path.join(server.folder, "huge.log"), 800_000);
    const cause = 800_003;
    assert.ok(fs.statSync(file).size > 50 * 1024 * 1024);
    await code.open("huge.log");
    await code.verdict(/unknown/);
    await code.press("Control+End");
    await code.cursorAt(800_001);
    fs.appendFileSync(file, text(failure()));
    await code.verdict(new RegExp(`Failed.*line ${cause}`));
    await code.row(({ line, text }) => line === 800_001 && text.startsWith("FAILED"));
    await code.goToLine(1);
    await code.press("F7");
    await code.row(({ line, underline, cursor }) => line === cause && underline && cursor);
    await code.goToLine(5);

    await code.command("Build Log: Show Digest");
    await code.activeTab(/\(digest\)/);
    await code.hover("fatal error", /Fix/);
    await code.followLink(`${cause}  `, /^huge\.log$/);
    await code.cursorAt(cause);

    await code.closeAll();
    await code.problems(0, 0);
  });
}
