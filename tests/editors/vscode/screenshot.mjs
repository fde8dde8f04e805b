// Makes the README's screenshot from tests/logs/showcase.log.
import fs from "node:fs";
import path from "node:path";
import { CodeServer, project, writeFile } from "./codeServer.mjs";

const SETTINGS = {
  "breadcrumbs.enabled": false,
  "editor.hover.above": false,
  "editor.scrollbar.horizontal": "hidden",
  "editor.stickyScroll.enabled": false,
  "window.commandCenter": false,
  "workbench.activityBar.location": "hidden",
  "workbench.layoutControl.enabled": false,
};

const server = new CodeServer();
try {
  writeFile(path.join(server.folder, "build.log"), fs.readFileSync(path.join(project, "tests/logs/showcase.log")));
  const viewport = { width: 1280, height: 420 };
  const code = await server.start({ settings: SETTINGS, viewport, deviceScaleFactor: 1.5 });
  await code.command("View: Toggle Primary Side Bar Visibility");
  await code.open("build.log");
  await code.verdict(/Failed/);
  await code.row(({ label }) => label);
  await code.sees(".codelens-decoration", /Failed/);
  await code.command("Notifications: Clear All Notifications");
  await code.hover("fatal error", /Fix:[^]*Quick Fix/);
  await code.page.screenshot({ path: path.join(project, "docs/images/vscode.png"), animations: "disabled" });
} finally {
  await server.stop();
}
