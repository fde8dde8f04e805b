// Prints the time from opening a log to its verdict, and to its first underline on screen.
import fs from "node:fs";
import path from "node:path";
import { CodeServer } from "./codeServer.mjs";

const PATIENCE_MS = 600_000;
const log = process.argv[2];
if (!log || !fs.existsSync(log)) {
  console.error("usage: run time-to-underline LOG");
  process.exit(2);
}

const server = new CodeServer();
try {
  fs.mkdirSync(server.folder);
  fs.copyFileSync(log, path.join(server.folder, "build.log"));
  const code = await server.start();
  const { page } = code;
  page.setDefaultTimeout(PATIENCE_MS);
  const file = page.locator(".explorer-item", { hasText: "build.log" });
  await file.waitFor();

  // The first time includes starting the extension and the server.
  for (const round of ["first log", "opened again"]) {
    await file.click();
    const start = performance.now();
    const seconds = () => `${((performance.now() - start) / 1000).toFixed(2)} s`;
    const verdict = code.verdictItem;
    const outcome = await verdict.innerText();
    const toVerdict = seconds();
    if (!outcome.includes("line")) throw new Error(`the log has no cause to underline: ${outcome}`);
    // VS Code draws underlines only on screen, so go to the cause.
    await code.editor.locator(".view-line").first().waitFor();
    await verdict.click();
    await code.row(({ underline }) => underline, PATIENCE_MS);
    console.log(`${round}: verdict ${toVerdict}, underline ${seconds()}`);
    await code.closeAll();
  }
} finally {
  await server.stop();
}
