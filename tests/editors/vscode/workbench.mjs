// What a user does in VS Code and sees there. Lines are 1-based.
import assert from "node:assert/strict";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";

const PATIENCE_MS = Number(process.env.BUILDLOG_TEST_PATIENCE_MS ?? 90_000);
const EDITOR = ".editor-group-container.active .editor-instance .monaco-editor";
const VERDICT = '.statusbar-item[id$=".verdict"]';
/** How long one try of a gesture may take. VS Code drops some when the screen changes under them. */
const TRY_MS = 5000;

/** Repeats `check` until it stops throwing, and returns its result. */
export async function until(check, patience = PATIENCE_MS) {
  const deadline = Date.now() + patience;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await pause(100);
    }
  }
}

/** Runs in the page. */
function readRows(selector) {
  const editor = document.querySelector(selector);
  const byTop = (rows) => new Map([...(editor?.querySelectorAll(rows) ?? [])].map((row) => [row.offsetTop, row]));
  const margins = byTop(".margin-view-overlays > div");
  const overlays = byTop(".view-overlays > div");
  const plain = (text) => text.replaceAll("\u00a0", " ");
  const rows = [...byTop(".view-lines > .view-line")].sort(([a], [b]) => a - b);
  return rows.map(([top, row]) => {
    const spans = [...row.querySelectorAll(":scope > span > span")].filter((span) => span.offsetWidth > 0);
    const added = spans.flatMap((span) => ["::before", "::after"].map((part) => getComputedStyle(span, part).content));
    const underline = overlays.get(top)?.querySelector(".squiggly-error")?.getBoundingClientRect();
    const { y, height } = row.getBoundingClientRect();
    return {
      line: Number(margins.get(top)?.querySelector(".line-numbers")?.textContent),
      text: plain(spans.map((span) => span.textContent).join("")),
      spans: spans.map((span) => {
        const { x, width } = span.getBoundingClientRect();
        return { text: plain(span.textContent), color: getComputedStyle(span).color, x, width };
      }),
      label: plain(added.find((content) => /^"\u00a0/.test(content))?.slice(2, -2) ?? ""),
      folded: Boolean(margins.get(top)?.querySelector("[class*=folding][class*=collapsed]")),
      underline: underline && { x: underline.x, width: underline.width },
      cursor: editor.querySelector(".cursors-layer .cursor")?.offsetTop === top,
      y: y + height / 2,
    };
  });
}

export class Workbench {
  constructor(page, folder) {
    this.page = page;
    this.folder = folder;
    this.editor = page.locator(EDITOR).first();
    this.verdictItem = page.locator(VERDICT);
    page.setDefaultTimeout(PATIENCE_MS);
  }

  /** The rows of the active editor that are on screen. */
  rows() {
    return this.page.evaluate(readRows, EDITOR);
  }

  /** Waits for a row on screen that passes `test`. */
  row(test, patience) {
    return until(async () => {
      const rows = await this.rows();
      const screen = rows.map(({ line, text, label }) => `${line} ${text.slice(0, 120)} ${label}`).join("\n");
      return rows.find(test) ?? assert.fail(`no row with ${test} in\n${screen}`);
    }, patience);
  }

  /** Waits until the elements that `selector` finds hold text that matches, and returns it. */
  sees(selector, pattern, patience) {
    return until(async () => {
      const text = (await this.page.locator(selector).filter({ visible: true }).allInnerTexts()).join("\n");
      assert.match(text.replaceAll("\u00a0", " "), pattern);
      return text;
    }, patience);
  }

  /** Clicks open the first closed fold, which is on `number`. A click is lost while VS Code renews its folds. */
  unfold(number) {
    const isOpen = ({ line, folded, label }) => line === number && !folded && !label;
    return until(async () => {
      const isClosed = (await this.rows()).some(({ line, folded }) => line === number && folded);
      if (isClosed) await this.editor.locator(".codicon-folding-collapsed").first().click({ timeout: TRY_MS });
      await this.row(isOpen, TRY_MS);
      await pause(1000);
      await this.row(isOpen, 0);
    });
  }

  verdict(pattern) {
    return this.sees(VERDICT, pattern);
  }

  /** Rests the mouse on the verdict, until its tooltip matches. */
  tooltip(pattern) {
    return until(async () => {
      await this.page.mouse.move(0, 0);
      await this.verdictItem.hover();
      await this.sees(".workbench-hover", pattern, TRY_MS);
      return this.page.locator(".workbench-hover");
    });
  }

  problems(errors, warnings) {
    return this.sees('[id="status.problems"]', new RegExp(`^\\s*${errors}\\s+${warnings}\\b`));
  }

  notification(pattern) {
    return this.sees(".notification-list-item-message", pattern);
  }

  activeTab(pattern, patience) {
    return this.sees(".editor-group-container.active .tab.active .label-name", pattern, patience);
  }

  cursorAt(line) {
    return this.sees('[id="status.editor.selection"]', new RegExp(`Ln ${line},`));
  }

  clipboard(pattern) {
    return until(async () => {
      const text = await this.page.evaluate(() => navigator.clipboard.readText());
      assert.match(text, pattern);
      return text;
    });
  }

  /** Presses a key once the editor has the focus. */
  async press(key) {
    await this.page.locator(`${EDITOR}.focused`).waitFor();
    await this.page.keyboard.press(key);
  }

  /** Chooses from the list that is open. */
  async pick(label) {
    const entries = this.page.locator(".quick-input-list .monaco-list-row:visible");
    await entries
      .filter({ has: this.page.getByText(label, { exact: true }) })
      .first()
      .click({ timeout: TRY_MS });
  }

  /** A list does not refresh as commands and files arrive, so this asks again until the entry is there. */
  async #search(query, label) {
    await until(async () => {
      await this.page.keyboard.press("F1");
      const input = this.page.locator(".quick-input-box input");
      await input.fill(query, { timeout: TRY_MS });
      await this.page
        .locator(".quick-input-list")
        .getByText(label, { exact: true })
        .first()
        .waitFor({ timeout: TRY_MS });
      await this.pick(label);
    });
  }

  command(title) {
    return this.#search(`>${title}`, title);
  }

  async open(name) {
    await this.#search(path.resolve(this.folder, name), path.basename(name));
    await this.activeTab(new RegExp(path.basename(name).replace(/[^\w ]/g, "\\$&")));
  }

  async goToLine(line) {
    await this.press("Control+g");
    await this.page.locator(".quick-input-box input").fill(`:${line}`);
    await this.sees(".quick-input-list", new RegExp(`line ${line}`));
    await this.page.keyboard.press("Enter");
    await this.cursorAt(line);
  }

  /** The middle of `word`, in the first row that has it. */
  async #find(word) {
    const { spans, text, y } = await this.row((row) => row.text.includes(word));
    let column = text.indexOf(word) + word.length / 2;
    const span = spans.find(({ text }) => (column -= text.length) < 0);
    return { x: span.x + span.width * (1 + column / span.text.length), y };
  }

  /** Rests the mouse on `word`, until the hover matches. */
  hover(word, pattern) {
    return until(async () => {
      const { x, y } = await this.#find(word);
      await this.page.mouse.move(0, 0);
      await this.page.keyboard.press("Escape");
      await this.page.mouse.move(x, y);
      await this.page.mouse.move(x + 2, y);
      await this.sees(`${EDITOR} .monaco-hover`, pattern, TRY_MS);
      return this.editor.locator(".monaco-hover").filter({ visible: true });
    });
  }

  clickInHover(word, link) {
    return until(async () => {
      const hover = await this.hover(word, new RegExp(link));
      await hover.getByRole("link", { name: link }).click({ timeout: TRY_MS });
    });
  }

  /** Ctrl+clicks `word`, until its link has arrived and leads to the tab. */
  async followLink(word, tab) {
    const { x, y } = await this.#find(word);
    await this.page.keyboard.press("Escape");
    await until(async () => {
      await this.page.keyboard.down("Control");
      await this.page.mouse.click(x, y);
      await this.page.keyboard.up("Control");
      await this.activeTab(tab, TRY_MS);
    });
  }

  async closeAll() {
    await this.page.keyboard.press("Escape");
    await this.page.mouse.move(0, 0);
    const tabs = this.page.locator(".tabs-container .tab");
    for (let count = await tabs.count(); count > 0; count--) {
      await this.command("View: Revert and Close Editor");
      await until(async () => assert.ok((await tabs.count()) < count));
    }
    if ((await this.page.locator(".notification-toast").count()) > 0) {
      await this.command("Notifications: Clear All Notifications");
    }
    // Or the next test could take this verdict for its own.
    await this.verdictItem.waitFor({ state: "hidden" });
  }
}
