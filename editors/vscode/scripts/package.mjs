// Builds a .vsix with the server inside.
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";

const USAGE = "usage: npm run package -- [--binary PATH] [--target VSCE_TARGET] [--out FILE]";
const extension = path.resolve(import.meta.dirname, "..");
const project = path.resolve(extension, "../..");

/** npm changes directory before it runs a script, but the paths are the caller's. */
const fromCaller = (file) => path.resolve(process.env.INIT_CWD ?? ".", file);

function hostTarget() {
  const musl = process.platform === "linux" && !process.report.getReport().header.glibcVersionRuntime;
  return `${musl ? "alpine" : process.platform}-${process.arch === "arm" ? "armhf" : process.arch}`;
}

function buildServer() {
  const args = ["build", "--release", "--locked", "--bin", "buildlog-lsp", "--message-format=json-render-diagnostics"];
  try {
    const stdio = ["ignore", "pipe", "inherit"];
    const output = execFileSync("cargo", args, { cwd: project, stdio, encoding: "utf8", maxBuffer: Infinity });
    const messages = output
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    return messages.findLast((message) => message.executable).executable;
  } catch (error) {
    if (error.code !== "ENOENT") throw error;
    throw new Error("cargo is not on PATH: install Rust, or give a built server with --binary PATH", { cause: error });
  }
}

/** Bundles the client, and returns the folders of the packages that went into it. */
async function bundle(outfile) {
  const { metafile } = await build({
    absWorkingDir: extension,
    entryPoints: ["src/extension.ts"],
    outfile,
    bundle: true,
    minify: true,
    metafile: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
  });
  const folders = Object.keys(metafile.inputs).map((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0]);
  return [...new Set(folders.filter(Boolean))].sort();
}

function licences(folder) {
  const names = fs.readdirSync(folder).filter((name) => /^licen[cs]e/i.test(name));
  return names.map((name) => fs.readFileSync(path.join(folder, name), "utf8")).join("\n\n");
}

async function main(stage) {
  const text = { type: "string" };
  const { values } = parseArgs({ options: { binary: text, target: text, out: text } });
  const target = values.target ?? hostTarget();
  if (!values.binary && target !== hostTarget()) throw new Error(`--target ${target} needs --binary, built for it`);
  const binary = values.binary ? fromCaller(values.binary) : buildServer();

  const server = path.join(stage, "bin", target.startsWith("win32") ? "buildlog-lsp.exe" : "buildlog-lsp");
  fs.cpSync(binary, server, { dereference: true });
  fs.chmodSync(server, 0o755);
  for (const name of ["package.json", "README.md", "syntaxes"]) {
    fs.cpSync(path.join(extension, name), path.join(stage, name), { recursive: true });
  }
  const bundled = await bundle(path.join(stage, "dist/extension.js"));
  const notices = bundled.map((folder) => `${path.basename(folder)}\n\n${licences(path.join(extension, folder))}`);
  fs.writeFileSync(path.join(stage, "ThirdPartyNotices.txt"), notices.join("\n\n"));
  fs.writeFileSync(path.join(stage, "LICENSE.txt"), licences(project));
  fs.writeFileSync(path.join(stage, ".vscodeignore"), "");

  const packagePath = values.out ? fromCaller(values.out) : path.join(extension, `buildlog-${target}.vsix`);
  await createVSIX({ cwd: stage, packagePath, target, dependencies: false, allowMissingRepository: true });
}

const stage = fs.mkdtempSync(path.join(os.tmpdir(), "buildlog-vsix-"));
try {
  await main(stage);
} catch (error) {
  console.error(`error: ${error.message}\n${USAGE}`);
  process.exitCode = 2;
} finally {
  fs.rmSync(stage, { recursive: true });
}
