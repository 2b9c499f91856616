// Text conversions that need no editor.

/** The daemon's column for an index into a line. */
export function byteColumn(line: string, character: number): number {
  return Buffer.byteLength(line.slice(0, character)) + 1;
}

/** The index into a line for the daemon's column. */
export function characterAt(line: string, column: number): number {
  return Buffer.from(line)
    .subarray(0, Math.max(column - 1, 0))
    .toString().length;
}

/** Notifications and progress titles turn `[text](command:name)` into a link that runs the command. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

/** Pickers and the status bar turn `$(name)` into an icon, and MindSpore writes captures that way. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "$\u200b(");
}
