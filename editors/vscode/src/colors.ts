/** Hides terminal escape codes and shows their colours. */
import * as vscode from "vscode";
import { describe } from "./messages";
import { type Colors, colorsRequest, type Style } from "./protocol";
import type { Server } from "./server";
import { clearWhenClosed, paintViewports } from "./viewport";

/** Lines painted beyond the screen, so that a short scroll shows no bare codes. */
const MARGIN = 60;
const HUES = ["Red", "Green", "Yellow", "Blue", "Magenta", "Cyan"];
// Black and white would vanish on one theme or the other.
const PALETTE = [
  "terminal.ansiBrightBlack",
  ...HUES.map((hue) => `terminal.ansi${hue}`),
  "editor.foreground",
  "terminal.ansiBrightBlack",
  ...HUES.map((hue) => `terminal.ansiBright${hue}`),
];

function styleType({ color, bold }: Style): vscode.TextEditorDecorationType {
  return vscode.window.createTextEditorDecorationType({
    color:
      typeof color === "number" ? new vscode.ThemeColor(PALETTE[color] ?? "editor.foreground") : (color ?? undefined),
    fontWeight: bold ? "bold" : undefined,
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
}

function rangesToPaint({ document, visibleRanges }: vscode.TextEditor): vscode.Range[] {
  if (!vscode.workspace.getConfiguration("buildlog", document).get("renderColors")) return [];
  return visibleRanges.map(({ start, end }, index) => {
    const first = Math.max(0, start.line - (index === 0 ? MARGIN : 0));
    const last = end.line + (index === visibleRanges.length - 1 ? MARGIN : 0);
    return document.validateRange(new vscode.Range(first, 0, last, Number.MAX_SAFE_INTEGER));
  });
}

export class ColorPainter {
  // The API has no way to hide text but to append CSS. `letterSpacing` makes VS Code measure the line
  // instead of counting characters, which keeps underlines and the cursor in place.
  private readonly hidden = vscode.window.createTextEditorDecorationType({
    textDecoration: "none; font-size: 0",
    letterSpacing: "0",
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
  private readonly styles = new Map<string, vscode.TextEditorDecorationType>();
  private round = 0;

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    context.subscriptions.push(
      this.hidden,
      clearWhenClosed(() => [this.hidden, ...this.styles.values()]),
    );
    paintViewports(context, server.onDidChangeSummary, (editors) => {
      this.paint(editors).catch((error: unknown) => server.client?.warn(describe(error), undefined, false));
    });
  }

  private async paint(editors: vscode.TextEditor[]): Promise<void> {
    const round = ++this.round;
    const answers = await Promise.all(editors.map(async (editor) => ({ editor, parts: await this.ask(editor) })));
    if (round !== this.round) return;
    const unused = new Set(this.styles.keys());
    for (const { editor, parts } of answers) {
      for (const key of this.decorate(editor, parts)) unused.delete(key);
    }
    // A log can hold millions of different colours.
    for (const key of unused) {
      this.styles.get(key)?.dispose();
      this.styles.delete(key);
    }
  }

  private async ask(editor: vscode.TextEditor): Promise<Colors[]> {
    const { client } = this.server;
    if (!client || !this.server.summary(editor.document.uri)) return [];
    const uri = editor.document.uri.toString();
    const ranges = rangesToPaint(editor).map((range) => client.code2ProtocolConverter.asRange(range));
    const parts = await Promise.all(ranges.map((range) => client.sendRequest(colorsRequest, { uri, range })));
    return parts.filter((part) => part !== null);
  }

  /** Returns the keys of the styles that it used. */
  private decorate(editor: vscode.TextEditor, parts: Colors[]): Iterable<string> {
    const asRange = ({ start, end }: Colors["hidden"][number]) =>
      new vscode.Range(start.line, start.character, end.line, end.character);
    const ranges = new Map<string, vscode.Range[]>();
    for (const span of parts.flatMap(({ colors }) => colors)) {
      const key = JSON.stringify([span.color, span.bold]);
      if (!this.styles.has(key)) this.styles.set(key, styleType(span));
      if (!ranges.has(key)) ranges.set(key, []);
      ranges.get(key)?.push(asRange(span.range));
    }
    editor.setDecorations(this.hidden, parts.flatMap(({ hidden }) => hidden).map(asRange));
    for (const [key, type] of this.styles) editor.setDecorations(type, ranges.get(key) ?? []);
    return ranges.keys();
  }
}
