// Shows a method's answer as the command line prints it, in a read-only editor. That keeps dump text as plain
// text, and gives search, the theme's colours and keyboard movement for free.
import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import type { Arguments, Page, Place } from "./protocol.ts";
import { complain, type Server } from "./server.ts";
import { characterAt } from "./text.ts";

export const PAGE_SCHEME = "irnav";

// The daemon's token kinds. Those that VS Code lacks are declared in package.json.
const LEGEND = new vscode.SemanticTokensLegend(
  `variable parameter function keyword type number string property namespace comment
   constant path error warning heading added removed changed`.split(/\s+/),
);

interface Question {
  method: string;
  arguments: Arguments;
  base: string;
}

export class Pages
  implements
    vscode.TextDocumentContentProvider,
    vscode.DocumentSemanticTokensProvider,
    vscode.DefinitionProvider
{
  private readonly pages = new Map<string, Page>();
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changes.event;

  constructor(private readonly server: Server) {}

  register(): vscode.Disposable {
    const selector = { scheme: PAGE_SCHEME };
    return vscode.Disposable.from(
      this.changes,
      vscode.workspace.registerTextDocumentContentProvider(PAGE_SCHEME, this),
      vscode.languages.registerDocumentSemanticTokensProvider(selector, this, LEGEND),
      vscode.languages.registerDefinitionProvider(selector, this),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.pages.delete(uri.toString())),
    );
  }

  /** Opens the answer beside the dump, with the cursor on the row that leads to `about` or nearest before it. */
  async open(method: string, args: Arguments, about: Place, token: vscode.CancellationToken): Promise<void> {
    const question: Question = { method, arguments: args, base: dirname(about.path) };
    // Source lines can take the reading of other stages, so the compact view comes first without them.
    const first = method === "show" ? { ...question, arguments: { ...args, quick: true } } : question;
    const page = await this.server.call<Page>("render", { ...first }, token);
    // The question is in the address, so that a page comes back when the window is reloaded.
    const title = `/${method} ${basename(about.path)}.irnav`;
    const uri = vscode.Uri.from({ scheme: PAGE_SCHEME, path: title, query: JSON.stringify(question) });
    this.pages.set(uri.toString(), page);
    this.changes.fire(uri);

    const row = method === "show" ? rowOf(page, about) : 0;
    const fromPage = vscode.window.activeTextEditor?.document.uri.scheme === PAGE_SCHEME;
    await vscode.window.showTextDocument(uri, {
      viewColumn: fromPage ? vscode.ViewColumn.Active : vscode.ViewColumn.Beside,
      selection: new vscode.Range(row, 0, row, 0),
    });
    if (first !== question) this.complete(uri, question).catch(complain);
  }

  private async complete(uri: vscode.Uri, question: Question): Promise<void> {
    const page = await this.server.call<Page>("render", { ...question });
    if (!this.pages.has(uri.toString())) return;
    this.pages.set(uri.toString(), page);
    this.changes.fire(uri);
  }

  placeAt(document: vscode.TextDocument, line: number): Place | undefined {
    const location = this.pages.get(document.uri.toString())?.lines[line]?.location;
    return location ? { path: location.path, line: location.line, column: location.column } : undefined;
  }

  async provideTextDocumentContent(uri: vscode.Uri, token: vscode.CancellationToken): Promise<string> {
    const page =
      this.pages.get(uri.toString()) ??
      (await this.server.call<Page>("render", JSON.parse(uri.query) as Arguments, token));
    this.pages.set(uri.toString(), page);
    const text = page.lines.map((line) => line.text).join("\n") || "Nothing found.";
    return [text, ...page.warnings].join("\n\n");
  }

  provideDocumentSemanticTokens(document: vscode.TextDocument): vscode.SemanticTokens {
    const tokens = new vscode.SemanticTokensBuilder(LEGEND);
    this.pages.get(document.uri.toString())?.lines.forEach(({ text, spans }, line) => {
      for (const [start, end, kind] of spans) {
        const type = LEGEND.tokenTypes.indexOf(kind);
        const character = characterAt(text, start + 1);
        if (type >= 0 && end > start)
          tokens.push(line, character, characterAt(text, end + 1) - character, type);
      }
    });
    return tokens.build();
  }

  provideDefinition(document: vscode.TextDocument, position: vscode.Position): vscode.Location | undefined {
    const place = this.placeAt(document, position.line);
    const start = new vscode.Position((place?.line ?? 1) - 1, 0);
    return place && new vscode.Location(vscode.Uri.file(place.path), start);
  }
}

function rowOf(page: Page, { path, line = 1 }: Place): number {
  const row = page.lines.findLastIndex(
    ({ location }) => location?.path === path && (location.line ?? 1) <= line,
  );
  return Math.max(row, 0);
}
