// Stepping between stages, and picking one, with the cursor kept on the same node.
import { basename } from "node:path";
import * as vscode from "vscode";
import { reveal } from "./places.ts";
import type { Match, Place, Stage } from "./protocol.ts";
import { type Server, tell } from "./server.ts";
import { withoutIcons } from "./text.ts";

/** The stage that a place lies in. A log holds many. */
function stageAt(stages: Stage[], { path, line = 1 }: Place): Stage | undefined {
  const inFile = stages.filter((stage) => stage.path === path);
  return inFile.findLast((stage) => stage.line <= line) ?? inFile[0];
}

export function stageArgument({ path, line = 1 }: Place): string {
  return `${path}:${line}`;
}

function explanation(match: Match): string {
  const reason = match.details?.length ? match.details.join("; ") : match.evidence;
  return reason ? `${match.relation}: ${reason}` : match.relation;
}

/** Goes to the match, after asking which if there are several. */
export async function goToMatch(matches: Match[]): Promise<void> {
  const items = matches.map((match) => ({
    label: withoutIcons(match.text),
    description: withoutIcons(match.where ?? `${basename(match.path)}:${match.line}`),
    detail: withoutIcons(explanation(match)),
    match,
  }));
  const title = "This node has several counterparts";
  const chosen = items.length > 1 ? await vscode.window.showQuickPick(items, { title }) : items[0];
  if (!chosen) return;
  await reveal(chosen.match);
  // A jump that is not to the node itself must not pass for one.
  if (["gone", "candidate", "new"].includes(chosen.match.relation)) tell(explanation(chosen.match));
  else vscode.window.setStatusBarMessage(withoutIcons(explanation(chosen.match)), 8000);
}

interface StageItem extends vscode.QuickPickItem {
  stage?: Stage;
}

function stageItems(stages: Stage[], current: Stage | undefined): StageItem[] {
  const heading = (stage: Stage) => withoutIcons(`compilation ${stage.compilation}, ${stage.track}`);
  return stages.flatMap((stage, index) => {
    const item = {
      label: withoutIcons(stage.name),
      description: withoutIcons(basename(stage.path)) + (stage === current ? " (here)" : ""),
      stage,
    };
    const before = stages[index - 1];
    if (before && heading(before) === heading(stage)) return [item];
    return [{ label: heading(stage), kind: vscode.QuickPickItemKind.Separator }, item];
  });
}

/** Idle stages are hidden until something is typed. */
function chooseStage(stages: Stage[], current: Stage | undefined): Promise<Stage | undefined> {
  const all = stageItems(stages, current);
  const changed = stageItems(
    stages.filter((stage) => stage.changed || stage === current),
    current,
  );
  const picker = vscode.window.createQuickPick<StageItem>();
  picker.title = "Go to this node in a stage";
  picker.placeholder = `Stages that changed the graph. Type to search all ${stages.length}.`;
  picker.matchOnDescription = true;
  picker.items = changed;
  picker.activeItems = changed.filter((item) => item.stage && item.stage === current);
  let searching = false;
  picker.onDidChangeValue((value) => {
    if (searching === (value !== "")) return;
    searching = !searching;
    picker.items = searching ? all : changed;
  });
  picker.show();
  return new Promise<Stage | undefined>((resolve) => {
    picker.onDidAccept(() => resolve(picker.selectedItems[0]?.stage));
    picker.onDidHide(() => resolve(undefined));
  }).finally(() => void picker.dispose());
}

export async function pickStage(
  server: Server,
  place: Place,
  token: vscode.CancellationToken,
): Promise<void> {
  const stages = await server.call<Stage[]>("stages", { path: place.path }, token);
  const current = stageAt(stages, place);
  const stage = await chooseStage(stages, current);
  if (!stage) return;
  const canFollow = place.line !== undefined && (!current || current.compilation === stage.compilation);
  const matches = canFollow
    ? await server.call<Match[]>("follow", { ...place, to: stageArgument(stage) }, token)
    : [];
  await (matches.length > 0 ? goToMatch(matches) : reveal(stage));
}
