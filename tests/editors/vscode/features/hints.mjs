// Hovers, links to sources, and site rules.
import assert from "node:assert/strict";
import fs from "node:fs";
import { CAUSE, COMMAND, failed, failure, text } from "../logs.mjs";

export default function (feature) {
  feature("a missing target's hover names it, and the nearest real one", async ({ code, write, open }) => {
    write("typo/Makefile", "all:\ninstall: all\n");
    await open("typo/make.log", text("$ make instal", "make: *** No rule to make target 'instal'.  Stop."));
    await code.row(({ line, underline }) => line === 2 && underline);
    await code.hover("No rule", /no target instal\b[^]*Fix:.*make install/);
  });

  feature("a consequence's hover links to its cause", async ({ code, open }) => {
    await open("consequence.log", text(failure()));
    await code.sees(".codelens-decoration", /Failed/);
    await code.clickInHover("build stopped", "line 3");
    await code.cursorAt(3);
  });

  feature("a hover groups a long command, and explains an exit code", async ({ code, open }) => {
    const includes = Array.from({ length: 20 }, (_, index) => `-I/opt/demo/part${index}/include`).join(" ");
    const command = COMMAND.replace("-Iinclude", includes);
    await open("command.log", text(failure(CAUSE, command), "##[error]Process completed with exit code 137."));
    await code.hover("137", /SIGKILL/);
    await code.hover("-DNDEBUG", /Defines[^]*NDEBUG[^]*Include[^]*part0/i);
  });

  feature("a log cannot put a link, an image or a command in a hover", async ({ code, open }) => {
    const bait = "`[run](command:workbench.action.quit)![i](x.png)<img src=x>$(bug)`";
    await open("bait.log", text("$ make", `make: *** No rule to make target '${bait}'.  Stop.`));
    const active = 'a[data-href*="workbench.action.quit"], img, .codicon-bug';
    const hover = await code.hover("No rule", /Root cause[^]*\[run\]\(command:/);
    assert.equal(await hover.locator(active).count(), 0);

    const tooltip = await code.tooltip(/\[run\]\(command:/);
    assert.equal(await tooltip.locator(active).count(), 0);
    assert.equal(await code.verdictItem.locator(active).count(), 0);
  });

  feature("a source location opens the file in the workspace, by F12 and by click", async ({ code, write, open }) => {
    write("src/codec.c", "\n".repeat(11) + "#include <zlib.h>\n");
    await open("source.log", text(failure(`/builds/demo/${CAUSE}`)));
    await code.sees(".codelens-decoration", /Failed/);
    await code.goToLine(3);
    await code.press("F12");
    await code.activeTab(/codec\.c/);
    await code.cursorAt(12);
    await code.goToLine(1);

    await code.open("source.log");
    await code.followLink("/builds/demo", /codec\.c/);
    await code.cursorAt(12);
  });

  feature("site rules change a hint on save, and a mistake is shown in its file", async ({ code, write, open }) => {
    const hint = (module) => `[[rule]]\nid = "gcc/missing-header"\nfix = "Run \`module load ${module}\`."\n`;
    const config = write("site/.buildlog.toml", hint("zlib"));
    try {
      await open("site/site.log", failed);
      await code.hover("fatal error", /Fix: Run module load zlib/);
      fs.writeFileSync(config, `${hint("minizip")}[[rule]]\nid = "site/broken"\npattern = '(open'\n`);
      await code.notification(/\.buildlog\.toml:6/);
      await code.hover("fatal error", /Fix: Run module load minizip/);
      await code.open("site/.buildlog.toml");
      await code.row(({ line, underline }) => line === 6 && underline);
    } finally {
      fs.writeFileSync(config, "");
    }
    await code.problems(1, 0);
  });
}
