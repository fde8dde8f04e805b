// Logs that a running build writes.
import assert from "node:assert/strict";
import fs from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { failed, failure, progress, text } from "../logs.mjs";

export default function (feature) {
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

  feature("what the user opened stays open as the log grows, and new noise closes", async ({ code, open }) => {
    const file = await open("grows.log", text(progress(1, 20), failure().slice(0, -1)));
    const { line: first } = await code.row(({ folded }) => folded);
    await code.unfold(first);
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

  feature("noise is folded although the log changes while VS Code folds it", async ({ code, open }) => {
    const file = await open("fast.log", text(progress(1, 2)));
    await code.verdict(/unknown/);
    // The pauses only vary the pace around VS Code's own delays. Any pace must end in the same screen.
    for (let round = 0; round < 30; round++) {
      fs.appendFileSync(file, text(progress(3 + round * 10, 12 + round * 10)));
      if (round === 14) fs.appendFileSync(file, text(failure().slice(0, -1)));
      await pause(100 + (round % 5) * 50);
    }
    fs.appendFileSync(file, text(failure().at(-1)));
    await code.row(({ line, underline }) => line === 155 && underline);
    await code.row(({ line }) => line === 309);
  });

  feature("a cursor on the last line follows the log, and noise stays folded", async ({ code, open }) => {
    const file = await open("tail.log", text(progress(1, 200)));
    await code.row(({ folded }) => folded);
    await code.press("Control+End");
    await code.cursorAt(201);
    fs.appendFileSync(file, `${text(progress(201, 300))}[301/900] Buil`);
    await code.cursorAt(301);
    await code.row(({ line, cursor }) => line === 301 && cursor);
    fs.appendFileSync(file, text("ding C object codec.c.o", failure()));
    await code.cursorAt(309);
    await code.row(({ line, underline }) => line === 304 && underline);
    await code.press("Control+Home");
    await code.row(({ line, folded }) => line === 1 && folded);

    fs.appendFileSync(file, text("done"));
    await code.row(({ line, text }) => line === 309 && text === "done");
    await code.cursorAt(1);
  });
}
