/** Starts and restarts the server, and keeps its latest summary of each open log. */
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { findServer, SERVER_SETTING } from "./binary";
import { isLog, LOG_SELECTOR, logDocument } from "./logs";
import { complain, describe, inform, warn, withoutLinks } from "./messages";
import * as protocol from "./protocol";

export class Server {
  /** Features add their hooks here before the first start. */
  readonly middleware: lsp.Middleware = {};
  private readonly output = vscode.window.createOutputChannel("Build Log", { log: true });
  private readonly summaries = new Map<string, protocol.Summary>();
  private readonly files = new Set<string>();
  private readonly summaryChanged = new vscode.EventEmitter<vscode.Uri>();
  private readonly documentsChanged = new vscode.EventEmitter<void>();
  /** Undefined until the first log needs a server. */
  private starting: Promise<void> | undefined;
  private current: lsp.LanguageClient | undefined;

  /** A log was analysed, or its analysis is gone. */
  readonly onDidChangeSummary = this.summaryChanged.event;
  /** The server lost a document, or all of them by starting anew. */
  readonly onDidLoseDocuments = this.documentsChanged.event;

  constructor(private readonly context: vscode.ExtensionContext) {
    this.middleware.didOpen = (document, next) => {
      this.closeFile(document.uri);
      return next(document);
    };
    this.middleware.didClose = async (document, next) => {
      this.forget(document.uri);
      await next(document);
      this.documentsChanged.fire();
    };
    context.subscriptions.push(
      this.output,
      vscode.workspace.onDidOpenTextDocument((document) => {
        if (isLog(document)) void this.wake();
      }),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (this.starting && event.affectsConfiguration(SERVER_SETTING)) void this.restart();
      }),
    );
  }

  /** The client, while the server runs. */
  get client(): lsp.LanguageClient | undefined {
    return this.current?.isRunning() ? this.current : undefined;
  }

  async ready(): Promise<lsp.LanguageClient> {
    await this.wake();
    if (this.client) return this.client;
    throw new Error('buildlog-lsp is not running. Try "Build Log: Restart Server".');
  }

  /** Starts the server, unless that was done or tried before. */
  wake(): Promise<void> {
    return this.starting ?? this.restart();
  }

  restart(): Promise<void> {
    this.starting = Promise.resolve(this.starting)
      .then(() => this.stop())
      .then(() => this.start())
      .catch((error: unknown) => void this.explainFailure(error));
    return this.starting;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.current = undefined;
    await client?.dispose().catch((error: unknown) => {
      this.output.warn(describe(error));
    });
  }

  summary(log: vscode.Uri): protocol.Summary | undefined {
    return this.summaries.get(log.toString());
  }

  isOpen(log: vscode.Uri): boolean {
    return this.files.has(log.toString()) || logDocument(log) !== undefined;
  }

  /** The logs that the server reads from disk. */
  openFiles(): vscode.Uri[] {
    return [...this.files].map((uri) => vscode.Uri.parse(uri));
  }

  /** Has the server read a log from disk, unless it has it already. */
  openFile(log: vscode.Uri): void {
    if (!this.client || log.scheme !== "file" || this.isOpen(log)) return;
    this.files.add(log.toString());
    this.notify(protocol.openFileNotification, log);
  }

  closeFile(log: vscode.Uri): void {
    if (!this.files.delete(log.toString())) return;
    this.notify(protocol.closeFileNotification, log);
    this.forget(log);
  }

  closeDigest(digest: vscode.Uri): void {
    this.notify(protocol.closeFileNotification, digest);
  }

  /** Diagnostics that arrive ahead of their text are drawn on the wrong lines, until they are set again. */
  redrawUnderlines(uri: vscode.Uri): void {
    const diagnostics = this.client?.diagnostics;
    diagnostics?.set(uri, diagnostics.get(uri));
  }

  async execute<Name extends keyof protocol.CommandResults>(
    command: Name,
    log: vscode.Uri,
    argument: string | number | null,
  ): Promise<protocol.CommandResults[Name] | null> {
    const client = await this.ready();
    const params = { command, arguments: [log.toString(), argument] };
    return client.sendRequest<protocol.CommandResults[Name] | null>(lsp.ExecuteCommandRequest.method, params);
  }

  private notify(type: lsp.NotificationType<{ uri: string }>, uri: vscode.Uri): void {
    this.client?.sendNotification(type, { uri: uri.toString() }).catch(complain);
  }

  private forget(log: vscode.Uri): void {
    if (this.summaries.delete(log.toString())) this.summaryChanged.fire(log);
  }

  private async start(): Promise<void> {
    const { extensionPath } = this.context;
    const program = { command: findServer(extensionPath), args: ["--stdio"], options: { cwd: extensionPath } };
    const client = new lsp.LanguageClient("buildlog", "Build Log", program, {
      documentSelector: LOG_SELECTOR,
      initializationOptions: protocol.initializationOptions,
      markdown: { isTrusted: false, supportHtml: false },
      middleware: this.middleware,
      outputChannel: this.output,
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
    });
    client.onNotification(protocol.summaryNotification, (summary) => {
      const log = vscode.Uri.parse(summary.uri);
      if (!this.isOpen(log)) return;
      this.summaries.set(log.toString(), summary);
      this.summaryChanged.fire(log);
    });
    client.onNotification(lsp.ShowMessageNotification.type, ({ type, message }) => {
      (type === lsp.MessageType.Error ? complain : type === lsp.MessageType.Warning ? warn : inform)(message);
    });
    client.onNotification(protocol.copyNotification, ({ text }) => void vscode.env.clipboard.writeText(text));
    client.onDidChangeState(({ newState }) => {
      if (newState === lsp.State.Running) {
        // The state changes before the server has been told `initialized`; `start` waits for that.
        client.start().then(() => {
          this.documentsChanged.fire();
        }, complain);
        return;
      }
      this.files.clear();
      for (const uri of [...this.summaries.keys()]) this.forget(vscode.Uri.parse(uri));
    });
    this.current = client;
    await client.start();
  }

  private async explainFailure(error: unknown): Promise<void> {
    const message = withoutLinks(`Build Log cannot start its server. ${describe(error)}`);
    const choice = await vscode.window.showErrorMessage(message, "Open Settings", "Try Again");
    if (choice === "Open Settings")
      await vscode.commands.executeCommand("workbench.action.openSettings", SERVER_SETTING);
    if (choice === "Try Again") await this.restart();
  }
}
