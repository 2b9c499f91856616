// Real VS Code: code-server with the packaged extension, in Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { chromium } from "playwright-core";

export const BUILD = resolve(import.meta.dirname, "../../../../build");
export const IRNAV = join(BUILD, "irnav");

const SETTINGS = {
  "irnav.path": IRNAV,
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "editor.minimap.enabled": false,
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  "files.autoSave": "off",
};

function descendants(pid) {
  const parents = execFileSync("ps", ["-eo", "pid=,ppid=,comm="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/));
  const under = (parent) =>
    parents.filter((row) => row[1] === parent).flatMap((row) => [row, ...under(row[0])]);
  return under(String(pid)).map(([id, , name]) => ({ pid: Number(id), name }));
}

async function startServer(home) {
  const options = ["--user-data-dir", home, "--extensions-dir", join(home, "extensions")];
  const env = { ...process.env, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home, EXTENSIONS_GALLERY: "{}" };
  execFileSync("code-server", [...options, "--install-extension", join(BUILD, "irnav.vsix")], { env });
  const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"];
  const server = spawn(
    "code-server",
    [...options, ...quiet, "--auth", "none", "--bind-addr", "127.0.0.1:0"],
    {
      env,
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  const url = await new Promise((found, failed) => {
    server.stdout.on(
      "data",
      (text) => /http:\/\/127\S+/.test(text) && found(/http:\/\/127\S+/.exec(text)[0]),
    );
    server.on("exit", () => failed(new Error("code-server did not start")));
  });
  return { server, url };
}

/** `extensions` maps a folder's name to the files of an unpacked extension to load beside ours. */
export async function openWorkbench(folder, extensions = {}) {
  const home = mkdtempSync(join(tmpdir(), "irnav-vscode-"));
  for (const [name, files] of Object.entries(extensions)) {
    mkdirSync(join(home, "extensions", name), { recursive: true });
    for (const [file, text] of Object.entries(files))
      writeFileSync(join(home, "extensions", name, file), text);
  }
  for (const scope of ["User", "Machine"]) {
    mkdirSync(join(home, scope));
    writeFileSync(join(home, scope, "settings.json"), JSON.stringify(SETTINGS));
  }
  const browser = await chromium.launch({
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  const { server, url } = await startServer(home);
  const page = await browser.newPage({ viewport: { width: 1500, height: 850 } });
  page.setDefaultTimeout(90_000); // ends a hang; no measure of speed
  await page.goto(`${url}?folder=${encodeURIComponent(folder)}`);

  const workbench = {
    page,
    editor: page.locator(".editor-group-container.active"),

    async pick(text, row) {
      await page.locator(".quick-input-box input").fill(text);
      await page.locator(".quick-input-list .monaco-list-row.focused", { hasText: row }).waitFor();
      await page.keyboard.press("Enter");
    },

    async command(title) {
      await page.keyboard.press("F1");
      await workbench.pick(`>${title}`, title);
    },

    /** With the cursor at `text` in that line. */
    async open(path, line, text) {
      const column = readFileSync(path, "utf8").split("\n")[line - 1].indexOf(text) + 1;
      const name = path.split("/").at(-1);
      await page.keyboard.press("F1");
      await workbench.pick(`${path}:${line}:${column}`, name);
      await workbench.isAt(name, line);
    },

    async isAt(name, line) {
      await workbench.editor.locator(".tab.active", { hasText: name }).waitFor();
      await page.locator("#status\\.editor\\.selection", { hasText: `Ln ${line},` }).waitFor();
    },

    processes: () => descendants(server.pid),

    async close() {
      await browser.close();
      const rest = workbench.processes();
      server.kill();
      await once(server, "exit");
      for (const { pid } of rest) {
        try {
          process.kill(pid, "SIGKILL");
        } catch {
          // It left with its parent.
        }
      }
      rmSync(home, { recursive: true, maxRetries: 5 });
    },
  };
  await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
  return workbench;
}
