// The connection to `irnav lsp`. Definitions, references, hover and the like need nothing more than starting it.
import { homedir } from "node:os";
import * as vscode from "vscode";
import {
  ErrorCodes,
  type InitializeParams,
  LanguageClient,
  ResponseError,
  State,
} from "vscode-languageclient/node";
import type { Arguments } from "./protocol.ts";
import { withoutLinks } from "./text.ts";

const DUMPS = [
  { scheme: "file", language: "mindir" },
  { scheme: "file", language: "mlir" },
  { scheme: "file", pattern: "**/Pass_*/{Before,After}_*.json" },
];

export function sourceMap(): string[] {
  return vscode.workspace.getConfiguration("irnav").get<string[]>("sourceMap") ?? [];
}

/** The server answers a code action with a plain file. The command of the same name shows it in colour. */
function runActionAsOwnCommand(command: string): Thenable<unknown> {
  return vscode.commands.executeCommand(command.replace(".action.", "."));
}

class Client extends LanguageClient {
  // Once VS Code has asked for a whole file's colours, it stops asking for those of the visible lines. A large
  // dump has only the latter.
  protected override fillInitializeParams(parameters: InitializeParams): void {
    super.fillInitializeParams(parameters);
    const tokens = parameters.capabilities.textDocument?.semanticTokens;
    if (tokens) tokens.requests.full = false;
  }

  // A failure to start is told once, by Server, with what to do about it.
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Server {
  private readonly log = vscode.window.createOutputChannel("irnav", { log: true });
  private client: Client | undefined;
  private starting: Promise<Client> | undefined;

  /** The client restarts a killed server by itself, but gives up after a few times; this never does. */
  async start(): Promise<Client> {
    if (this.client && this.client.state !== State.Stopped) return this.client;
    this.starting ??= this.launch().finally(() => (this.starting = undefined));
    return this.starting;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch(() => undefined);
  }

  /** Calls a method of the daemon's table. */
  async call<Result>(method: string, args: Arguments, token?: vscode.CancellationToken): Promise<Result> {
    const send = async () =>
      (await this.start()).sendRequest<Result>("irnav/call", { method, arguments: args }, token);
    try {
      return await send();
    } catch (error) {
      // The server died under this request. Methods only read, so asking again is safe.
      if (error instanceof ResponseError && error.code === ErrorCodes.PendingResponseRejected) return send();
      throw error;
    }
  }

  private async launch(): Promise<Client> {
    await this.stop();
    const command = vscode.workspace.getConfiguration("irnav").get<string>("path") || "irnav";
    // `irnav setup vscode` leaves a link to the program in this folder, for when it is not on PATH.
    const linked = `${process.env.XDG_DATA_HOME || `${homedir()}/.local/share`}/irnav/vscode`;
    const env = { ...process.env, PATH: `${process.env.PATH ?? "/usr/bin"}:${linked}` };
    const client = new Client(
      "irnav",
      { command, args: ["lsp"], options: { env } },
      {
        documentSelector: DUMPS,
        outputChannel: this.log,
        initializationOptions: { sourceMap: sourceMap() },
        initializationFailedHandler: () => false,
        middleware: { executeCommand: runActionAsOwnCommand },
      },
    );
    try {
      await client.start();
    } catch (error) {
      this.log.error(String(error));
      throw new Error(`cannot start "${command} lsp". Put irnav on PATH, or set irnav.path.`, {
        cause: error,
      });
    }
    return (this.client = client);
  }
}

export function tell(message: string): void {
  void vscode.window.showInformationMessage(withoutLinks(message));
}

export function complain(error: unknown): void {
  const message = error instanceof Error ? error.message : String(error);
  void vscode.window.showErrorMessage(withoutLinks(`irnav: ${message}`));
}
