import * as vscode from "vscode";
import { Annotations } from "./annotations.ts";
import { placeCommands } from "./commands.ts";
import { PAGE_SCHEME, Pages } from "./pages.ts";
import { activeTabPlace, cursorPlace, reveal } from "./places.ts";
import type { Place } from "./protocol.ts";
import { complain, Server } from "./server.ts";

let server: Server | undefined;

/** On a page, the cursor stands for the node that its line names. */
function currentPlace(pages: Pages): Place {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return activeTabPlace();
  if (editor.document.uri.scheme !== PAGE_SCHEME) return cursorPlace(editor);
  const place = pages.placeAt(editor.document, editor.selection.active.line);
  if (!place) throw new Error("this line leads nowhere");
  return place;
}

/** In a group other than the page's, so that the page stays in sight. */
async function openLine(pages: Pages): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const place = editor && pages.placeAt(editor.document, editor.selection.active.line);
  const other = vscode.window.tabGroups.all.find((group) => !group.isActive);
  if (place) await reveal(place, other?.viewColumn ?? vscode.ViewColumn.Beside);
}

/** Shows a spinner while `work` runs, and cancels whatever ran before: the last question is the one that counts. */
function makeRunner(): (work: (token: vscode.CancellationToken) => Promise<void>) => Promise<void> {
  let running: vscode.CancellationTokenSource | undefined;
  return async (work) => {
    running?.cancel();
    const { token } = (running = new vscode.CancellationTokenSource());
    try {
      await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: "irnav" }, () =>
        work(token),
      );
    } catch (error) {
      if (!token.isCancellationRequested) complain(error);
    }
  };
}

export function activate(context: vscode.ExtensionContext): void {
  const daemon = (server = new Server());
  const pages = new Pages(daemon);
  const annotations = new Annotations(daemon);
  const run = makeRunner();
  const restart = () =>
    daemon
      .stop()
      .then(() => daemon.start())
      .catch(complain);

  context.subscriptions.push(
    pages.register(),
    annotations.register(),
    vscode.commands.registerCommand("irnav.annotate", () =>
      run((token) => annotations.toggle(currentPlace(pages).path, token)),
    ),
    vscode.commands.registerCommand("irnav.restart", restart),
    vscode.commands.registerCommand("irnav.openLine", () => openLine(pages).catch(complain)),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("irnav") && restart()),
    ...Object.entries(placeCommands(daemon, pages)).map(([name, command]) =>
      vscode.commands.registerCommand(`irnav.${name}`, () =>
        run((token) => command(currentPlace(pages), token)),
      ),
    ),
  );
  daemon.start().catch(complain);
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
