// Between the editor's cursor and the daemon's places.
import * as vscode from "vscode";
import type { Place } from "./protocol.ts";
import { byteColumn, characterAt } from "./text.ts";

export function cursorPlace(editor: vscode.TextEditor): Place {
  const { document, selection } = editor;
  if (document.uri.scheme !== "file") throw new Error("open a dump file first");
  if (document.isDirty) throw new Error("save this file first: answers come from the file on disk");
  const { line, character } = selection.active;
  return {
    path: document.uri.fsPath,
    line: line + 1,
    column: byteColumn(document.lineAt(line).text, character),
  };
}

/** Extensions see no editor for a file above 50 MiB, but they do see its tab. */
export function activeTabPlace(): Place {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  if (input instanceof vscode.TabInputText && input.uri.scheme === "file") return { path: input.uri.fsPath };
  throw new Error("open a dump file first");
}

export async function reveal(place: Place, viewColumn?: vscode.ViewColumn): Promise<void> {
  const uri = vscode.Uri.file(place.path);
  const line = (place.line ?? 1) - 1;
  const column = place.column ?? 1;
  const character = await vscode.workspace.openTextDocument(uri).then(
    (document) => characterAt(document.lineAt(Math.min(line, document.lineCount - 1)).text, column),
    () => column - 1, // too large for extensions to read, though not to open
  );
  const selection = new vscode.Range(line, character, line, character);
  await vscode.commands.executeCommand("vscode.open", uri, { selection, viewColumn, preview: true });
}
