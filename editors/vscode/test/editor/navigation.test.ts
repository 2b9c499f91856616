import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { after, afterEach, test } from "node:test";
import { BUILD, IRNAV, openWorkbench } from "./workbench.ts";

const folder = mkdtempSync(join(tmpdir(), "irnav 网络 "));
cpSync(join(BUILD, "examples/lenet"), folder, { recursive: true });

// fc2's MatMul, and the ReLU that it reads.
const KERNEL = { name: "graph_build_0_0136.ir", matMul: 207, relu: 189 };
const OPTIMIZED = { name: "opt_pass_2_opt_a_0016.ir", matMul: 275 };
const dump = (name) => join(folder, "dump", name);

// Stands for LLVM's extension, which claims the same language and has a server of its own.
const OTHER_MLIR_EXTENSION = {
  "package.json": JSON.stringify({
    name: "mlir",
    publisher: "other",
    version: "1.0.0",
    engines: { vscode: "^1.91.0" },
    main: "main.js",
    activationEvents: ["onLanguage:mlir"],
    contributes: { languages: [{ id: "mlir", extensions: [".mlir"] }] },
  }),
  "main.js": `exports.activate = () => require("vscode").languages.registerHoverProvider("mlir", {
    provideHover: () => ({ contents: ["the other extension"] }) });`,
};

const code = await openWorkbench(folder, { "other.mlir-1.0.0": OTHER_MLIR_EXTENSION });
const { page, editor } = code;
const press = (key) => page.keyboard.press(key);
const lineWith = (text) => editor.locator(".view-line", { hasText: text }).first();
// Inlay hints come from the server, so they say that it is up.
const serverAnswers = () => editor.locator('.view-line [class*="dyn-rule"]').first().waitFor();

afterEach(async (context) => {
  if (!context.passed) await page.screenshot({ path: join(BUILD, "vscode-failure.png") });
  await press("Escape");
  await code.command("View: Close All Editor Groups");
});

after(async () => {
  await code.close();
  rmSync(folder, { recursive: true });
});

test("colours", async () => {
  await code.open(dump(KERNEL.name), KERNEL.matMul, "%13");
  await serverAnswers();
  const colours = [];
  for (const text of [/^%14/, /^PrimFunc_MatMul/, /^Tensor/, /#\sFullname/]) {
    const span = editor.locator('.view-line span[class^="mtk"]:not(.mtk1)', { hasText: text }).first();
    const colourOf = (element) => element.ownerDocument.defaultView.getComputedStyle(element).color;
    // A span has no colour if its line was drawn again after it was found.
    let colour = "";
    for (let tries = 0; colour === "" && tries < 20; ++tries) colour = await span.evaluate(colourOf);
    assert.notEqual(colour, "", `${text} has no colour`);
    colours.push(colour);
  }
  assert.equal(new Set(colours).size, colours.length, colours.join(" "));
});

test("definition and references", async () => {
  await code.open(dump(KERNEL.name), KERNEL.matMul, "%13");
  await serverAnswers();
  await press("F12");
  await code.isAt(KERNEL.name, KERNEL.relu);
  await press("Shift+F12");
  await page.locator(".peekview-widget .referenceMatch", { hasText: "MatMul(%13" }).first().waitFor();
});

test("next stage, and back", async () => {
  const answer = execFileSync(IRNAV, ["next-stage", `${dump(OPTIMIZED.name)}:${OPTIMIZED.matMul}`, "--json"]);
  const [match] = JSON.parse(answer);
  assert.equal(match.op, "MatMul");
  await code.open(dump(OPTIMIZED.name), OPTIMIZED.matMul, "%15");
  await press("Alt+]");
  await code.isAt(basename(match.path), match.line);
  await press("Alt+[");
  await code.isAt(OPTIMIZED.name, OPTIMIZED.matMul);
});

test("the next stage that changes the node", async () => {
  await code.open(dump(OPTIMIZED.name), OPTIMIZED.matMul, "%15");
  await press("Shift+Alt+]");
  await code.isAt("opt_pass_19_add_recomputation_0033.ir", OPTIMIZED.matMul);
});

test("the node in the run beside this one", async () => {
  cpSync(join(folder, "dump"), join(folder, "second"), { recursive: true });
  await code.open(dump(KERNEL.name), KERNEL.relu, "%13");
  await code.command("irnav: This Node on Other Ranks and in Other Runs");
  await editor.locator(".breadcrumbs-control", { hasText: "second" }).waitFor();
  await code.isAt(KERNEL.name, KERNEL.relu);
  rmSync(join(folder, "second"), { recursive: true });
});

test("a method without a command of its own", async () => {
  await code.open(dump(KERNEL.name), KERNEL.matMul, "%13");
  await code.command("irnav: Ask Another Question");
  await page.locator(".quick-input-title", { hasText: "Ask irnav" }).waitFor();
  await code.pick("check", "check");
  await lineWith("unparsed").waitFor();
});

test("picking a stage keeps the cursor on the node", async () => {
  await code.open(dump(OPTIMIZED.name), OPTIMIZED.matMul, "%15");
  await press("Alt+\\");
  await page.getByPlaceholder("Stages that changed the graph").waitFor();
  await code.pick("graph_build", "graph_build");
  await code.isAt(KERNEL.name, KERNEL.matMul);
});

test("a line of the compact view leads to its node", async () => {
  await code.open(dump(KERNEL.name), KERNEL.matMul, "%13");
  await code.command("irnav: Compact View");
  await editor.locator(".tab.active", { hasText: "show" }).waitFor();
  await lineWith("MatMul").locator("span[class^=mtk]:not(.mtk1)").first().waitFor();
  await lineWith("train.py:26").waitFor();
  await press("ArrowUp");
  await press("ArrowUp");
  await press("Enter");
  await code.isAt(KERNEL.name, KERNEL.relu);
});

test("history, as a code action", async () => {
  await code.open(dump(KERNEL.name), KERNEL.matMul, "%13");
  await serverAnswers();
  await press("Control+.");
  await page.locator(".action-widget .focused", { hasText: "History" }).waitFor();
  await press("Enter");
  await lineWith("type_inference").waitFor();
});

test("a profile is a list to jump from, and annotates the Python file", async () => {
  cpSync(join(BUILD, "examples/attention"), join(folder, "attention"), { recursive: true });
  const script = join(folder, "attention", "train.py");
  await code.open(script, 21, "ops.softmax");
  await code.command("irnav: Toggle Annotations in This Python File");
  await lineWith("ops.softmax").filter({ hasText: "116.0" }).waitFor();
  await code.command("irnav: Toggle Annotations in This Python File");
  await lineWith("ops.softmax").filter({ hasNotText: "116.0" }).waitFor();
  await code.command("irnav: Where the Time Goes");
  await lineWith(/train\.py:23.*ops\.tanh/).click({ position: { x: 5, y: 5 } });
  await press("Enter");
  await code.isAt("train.py", 23);
});

test("MLIR, beside another extension", async () => {
  const path = join(folder, "a.mlir");
  writeFileSync(path, "func.func @f(%a: i32) -> i32 {\n  %0 = mine.neg %a : i32\n  return %0 : i32\n}\n");
  await code.open(dump(KERNEL.name), KERNEL.matMul, "%13");
  await serverAnswers();
  await code.open(path, 3, "%0");
  await press("F12");
  await code.isAt("a.mlir", 2);
  await code.command("Show or Focus Hover");
  await page
    .locator(".monaco-hover", { hasText: "the other extension" })
    .filter({ hasText: "mine.neg" })
    .waitFor();
});

// More often than the client library restarts a server by itself.
test("the server comes back after every kill", async () => {
  for (let round = 0; round < 6; round++) {
    await code.open(dump(OPTIMIZED.name), OPTIMIZED.matMul, "%15");
    const servers = code.processes().filter(({ name }) => name === "irnav");
    assert.equal(servers.length, 1);
    process.kill(servers[0].pid, "SIGKILL");
    await press("Alt+]");
    await editor.locator(".tab.active", { hasNotText: OPTIMIZED.name }).waitFor();
  }
  await code.open(dump(KERNEL.name), KERNEL.matMul, "%13");
  await serverAnswers();
  await press("F12");
  await code.isAt(KERNEL.name, KERNEL.relu);
});
