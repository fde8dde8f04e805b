// Runs all features in one window, since starting VS Code takes longer than most tests.
// The workspace is untrusted throughout.
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { CodeServer, project, writeFile } from "./codeServer.mjs";
import actions from "./features/actions.mjs";
import bigLogs from "./features/bigLogs.mjs";
import folds from "./features/folds.mjs";
import hints from "./features/hints.mjs";
import liveLogs from "./features/liveLogs.mjs";
import reading from "./features/reading.mjs";
import startUp, { layTrap } from "./features/startUp.mjs";

const server = new CodeServer();
let code;

/** A test that starts with no editor open, and leaves a screenshot if it fails. */
function feature(name, body) {
  test(name, async () => {
    const write = (file, content) => writeFile(path.join(server.folder, file), content);
    const open = async (file, content) => {
      const written = write(file, content);
      await code.open(file);
      return written;
    };
    try {
      await code.closeAll();
      await body({ code, server, write, open });
    } catch (error) {
      const folder = path.join(project, "target/vscode-failures");
      fs.mkdirSync(folder, { recursive: true });
      await code.page.screenshot({ path: path.join(folder, `${name.replace(/\W+/g, "-")}.png`) });
      throw error;
    }
  });
}

describe("VS Code", () => {
  before(async () => {
    layTrap(server.folder);
    code = await server.start({ trusted: false });
  });
  after(() => server.stop());
  for (const register of [startUp, reading, hints, folds, liveLogs, actions, bigLogs]) register(feature);
});
