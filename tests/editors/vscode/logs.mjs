// The logs that the tests open.
import fs from "node:fs";

export const CAUSE = "src/codec.c:12:10: fatal error: zlib.h: No such file or directory";
export const WARNING = "src/a.c:3:7: warning: unused variable 'n' [-Wunused-variable]";
export const COMMAND = "/usr/bin/cc -DNDEBUG -Iinclude -O2 -o CMakeFiles/demo.dir/src/codec.c.o -c src/codec.c";

export const text = (...parts) => `${parts.flat().join("\n")}\n`;

/** Ninja's lines for steps `first` to `last`. */
export function progress(first, last, total = 900) {
  const line = (step) => `[${step}/${total}] Building C object CMakeFiles/demo.dir/src/unit${step}.c.o`;
  return Array.from({ length: last - first + 1 }, (_, index) => line(first + index));
}

/** How Ninja ends when a file does not compile. The message is on the third line. */
export function failure(message = CAUSE, command = COMMAND) {
  return [
    "FAILED: CMakeFiles/demo.dir/src/codec.c.o",
    command,
    message,
    "   12 | #include <zlib.h>",
    "      |          ^~~~~~~~",
    "compilation terminated.",
    "ninja: build stopped: subcommand failed.",
  ];
}

/** The cause is on line 203. */
export const failed = text(progress(1, 200), failure());

/** Writes a running build of `lines` steps without holding it in memory. */
export function writeLong(file, lines) {
  fs.writeFileSync(file, "");
  for (let first = 1; first <= lines; first += 10_000) {
    fs.appendFileSync(file, text(progress(first, Math.min(lines, first + 9_999), lines + 1)));
  }
  return file;
}
