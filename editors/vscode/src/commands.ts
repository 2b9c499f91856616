// The commands of package.json that ask about the place under the cursor.
import { dirname } from "node:path";
import * as vscode from "vscode";
import type { Pages } from "./pages.ts";
import { reveal } from "./places.ts";
import type { Arguments, Frame, Match, Method, Place } from "./protocol.ts";
import { type Server, sourceMap, tell } from "./server.ts";
import { goToMatch, pickStage, stageArgument } from "./stages.ts";

type Command = (place: Place, token: vscode.CancellationToken) => Promise<void>;

function position(place: Place): Arguments {
  if (place.line !== undefined) return { ...place };
  throw new Error(
    'no node is under the cursor. In a file above 50 MiB, use "irnav: Compact View" and ask there.',
  );
}

function file({ path }: Place): Arguments {
  return { path };
}

function stage({ path, line }: Place): Arguments {
  return { path, line };
}

/** A Python file stands for the run in its folder. */
function run({ path }: Place): Arguments {
  return { path: path.endsWith(".py") ? dirname(path) : path };
}

async function pickFolder(title: string, near: Place): Promise<vscode.Uri | undefined> {
  const defaultUri = vscode.Uri.file(dirname(near.path));
  return (await vscode.window.showOpenDialog({ title, canSelectFolders: true, defaultUri }))?.[0];
}

export function placeCommands(server: Server, pages: Pages): Record<string, Command> {
  const page =
    (method: string, makeArguments: (place: Place) => Arguments): Command =>
    (place, token) =>
      pages.open(method, makeArguments(place), place, token);

  const step =
    (method: string, whyNone: string): Command =>
    async (place, token) => {
      const matches = await server.call<Match[]>(method, position(place), token);
      if (matches.length === 0) tell(`No node is under the cursor, or ${whyNone}.`);
      await goToMatch(matches);
    };

  const source: Command = async (place, token) => {
    const mapped = { ...position(place), map: sourceMap() };
    const frames = await server.call<Frame[]>("source", mapped, token);
    const frame = frames.find(({ user }) => user) ?? frames[0];
    // Where the file is not on this machine, the dump still quotes its lines.
    if (frame?.found) await reveal({ path: frame.path, line: frame.line, column: frame.column });
    else await pages.open("source", mapped, place, token);
  };

  const diff: Command = async (place, token) => {
    const [before] = await server.call<Place[]>("stage_before", stage(place), token);
    if (!before) return tell("No earlier stage differs from this one.");
    await pages.open("diff", { from: stageArgument(before), to: stageArgument(place) }, place, token);
  };

  const find: Command = async (place, token) => {
    const op = await vscode.window.showInputBox({ prompt: "Operator to find", placeHolder: "MatMul" });
    if (op) await pages.open("find", { ...file(place), op }, place, token);
  };

  const inRun: Command = async (place, token) => {
    const folder = await pickFolder("The other run or rank", place);
    if (!folder) return;
    const matches = await server.call<Match[]>("elsewhere", { ...position(place), in: folder.fsPath }, token);
    if (matches.length === 0) tell("No node is under the cursor.");
    await goToMatch(matches);
  };

  const diverge: Command = async (place, token) => {
    const good = await pickFolder("The run that is right", place);
    if (good) await pages.open("diverge", { from: good.fsPath, to: run(place).path }, place, token);
  };

  // The daemon's own table, so a method that has no command here is within reach too.
  const ask: Command = async (place, token) => {
    const items = (await server.call<Method[]>("commands", {}, token)).flatMap((method) => {
      const [path, ...others] = method.arguments.filter(({ required }) => required);
      if (path?.name !== "path" || others.length > 0) return [];
      return [{ label: method.name, detail: method.summary, type: path.type }];
    });
    const chosen = await vscode.window.showQuickPick(items, { title: "Ask irnav", matchOnDetail: true });
    if (!chosen) return;
    await page(chosen.label, chosen.type === "position" ? position : file)(place, token);
  };

  return {
    nextStage: step("next_stage", "no later stage differs"),
    previousStage: step("previous_stage", "no earlier stage differs"),
    nextChange: step("next_change", "no later stage changes it"),
    previousChange: step("previous_change", "no earlier stage changes it"),
    elsewhere: step("elsewhere", 'no other rank or run is nearby: use "irnav: This Node in Another Run…"'),
    inRun,
    ask,
    shapes: page("shapes", stage),
    verify: page("verify", stage),
    pickStage: (place, token) => pickStage(server, place, token),
    source,
    diff,
    find,
    history: page("history", position),
    describe: page("describe", position),
    trace: page("trace", position),
    traceDown: page("trace", (place) => ({ ...position(place), down: true })),
    calls: page("calls", stage),
    show: page("show", stage),
    overview: page("overview", run),
    explain: page("explain", run),
    nonfinite: page("nonfinite", run),
    diverge,
    memory: page("memory", run),
    profile: page("profile", run),
    compilations: page("compilations", run),
    opsBySource: page("ops", (place) => ({ ...run(place), by: "source" })),
    stages: page("stages", file),
    ops: page("ops", file),
    scopes: page("scopes", file),
    comm: page("comm", file),
  };
}
