// Shows beside each line of a Python file what it became and cost. They are inlay hints, so they wrap with the line.
import { dirname } from "node:path";
import * as vscode from "vscode";
import type { Annotation } from "./protocol.ts";
import type { Server } from "./server.ts";

interface Annotated {
  run: string;
  lines: Annotation[];
}

export class Annotations implements vscode.InlayHintsProvider {
  private readonly files = new Map<string, Annotated>();
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeInlayHints = this.changes.event;
  private lastDump: string | undefined;

  constructor(private readonly server: Server) {}

  register(): vscode.Disposable {
    const noteDump = (editor?: vscode.TextEditor) => {
      if (editor?.document.languageId === "mindir") this.lastDump = editor.document.uri.fsPath;
    };
    noteDump(vscode.window.activeTextEditor);
    return vscode.Disposable.from(
      this.changes,
      vscode.languages.registerInlayHintsProvider({ scheme: "file", language: "python" }, this),
      vscode.window.onDidChangeActiveTextEditor(noteDump),
      vscode.workspace.onDidSaveTextDocument(({ uri }) => this.refresh(uri.fsPath)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.files.delete(uri.fsPath)),
    );
  }

  /** It looks in the dump that was seen last, below the file's folder, and in the workspace. */
  async toggle(path: string, token: vscode.CancellationToken): Promise<void> {
    if (this.files.delete(path)) return this.changes.fire();
    const workspace = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(path))?.uri.fsPath;
    const problems: unknown[] = [];
    for (const run of new Set(
      [this.lastDump, dirname(path), workspace].filter((each) => each !== undefined),
    )) {
      try {
        const lines = await this.server.call<Annotation[]>("annotations", { path, run }, token);
        if (lines.length === 0) throw new Error(`no kernel of ${run} comes from this file`);
        this.files.set(path, { run, lines });
        return this.changes.fire();
      } catch (error) {
        problems.push(error);
      }
    }
    throw problems[0];
  }

  private async refresh(path: string): Promise<void> {
    const file = this.files.get(path);
    if (!file) return;
    file.lines = await this.server.call<Annotation[]>("annotations", { path, run: file.run }).catch(() => []);
    this.changes.fire();
  }

  /** A line that has been edited or moved has no hint until the file is saved. */
  provideInlayHints(document: vscode.TextDocument): vscode.InlayHint[] {
    return (this.files.get(document.uri.fsPath)?.lines ?? []).flatMap(({ line, text, hint }) => {
      const here = document.lineAt(Math.min(line, document.lineCount) - 1);
      if (document.isDirty && here.text.trim() !== text) return [];
      // VS Code cuts a long label short, but shows all of a tooltip.
      const inlay = new vscode.InlayHint(here.range.end, hint);
      inlay.paddingLeft = true;
      inlay.tooltip = hint;
      return [inlay];
    });
  }
}
