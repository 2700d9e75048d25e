// Starts JupyterLab on loopback, under a base URL as Binder does, and a headless Chromium to visit it.
const { execFileSync, spawn } = require("node:child_process");
const { randomUUID } = require("node:crypto");
const { once } = require("node:events");
const fs = require("node:fs");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const { chromium } = require("playwright-core");

const SETTINGS = {
  "notebook-extension/tracker": { windowingMode: "none" }, // draw the cells that are out of view too
  "apputils-extension/notification": { fetchNews: "false", checkForUpdates: false },
};

/** Polls until check gives something truthy, and returns that. */
async function until(what, check, seconds = 60) {
  for (const end = Date.now() + 1000 * seconds; Date.now() < end; await sleep(50)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`waited ${seconds} s for ${what}`);
}

/** Serves an emptied folder, with settings of its own and no notebook trusted. */
async function startLab(folder) {
  fs.rmSync(folder, { recursive: true, force: true });
  for (const [file, settings] of Object.entries(SETTINGS)) {
    const target = path.join(folder, "settings", "@jupyterlab", `${file}.jupyterlab-settings`);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.writeFileSync(target, JSON.stringify(settings));
  }

  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium || command -v chromium-browser"]).toString().trim(),
    args: ["--disable-gpu", "--disable-quic", "--disable-sync"],
  });
  const token = randomUUID();
  const log = fs.openSync(path.join(folder, "jupyter.log"), "w");
  const server = spawn("jupyter-lab", [
    "--no-browser", "--ip=127.0.0.1", "--port=0", "--ServerApp.base_url=/user/reader/",
    "--NotebookNotary.db_file=:memory:", "--LabApp.expose_app_in_browser=True",
    "--LabApp.extension_manager=readonly",
    ...(process.getuid() === 0 ? ["--allow-root"] : []),
  ], {
    cwd: folder,
    stdio: ["ignore", log, log],
    env: {
      ...process.env,
      JUPYTER_TOKEN: token,
      JUPYTER_RUNTIME_DIR: path.join(folder, "runtime"),
      JUPYTERLAB_SETTINGS_DIR: path.join(folder, "settings"),
      JUPYTERLAB_WORKSPACES_DIR: path.join(folder, "workspaces"),
    },
  });
  const exited = once(server, "exit");
  const info = path.join(folder, "runtime", `jpserver-${server.pid}.json`);

  return {
    /** Saves a notebook in the folder and opens it in a page that closes with the test. */
    async open(t, name, notebook) {
      fs.writeFileSync(path.join(folder, name), JSON.stringify(notebook));
      const { url } = JSON.parse(await until("JupyterLab to start", () => fs.existsSync(info) && fs.readFileSync(info, "utf8")));
      const page = await browser.newPage({ viewport: { width: 1280, height: 1400 } });
      t.after(async () => {
        await page.screenshot({ path: path.join(folder, `${name}.png`) });
        await page.close();
      });
      page.setDefaultTimeout(60_000);
      await page.route((to) => to.hostname !== "127.0.0.1", (route) => route.abort());
      await page.goto(`${url}lab/workspaces/${randomUUID()}/tree/${encodeURIComponent(name)}?token=${token}`);
      await until("the cells", async () => (await page.locator(".jp-Cell").count()) >= notebook.cells.length);
      await page.locator("#jupyterlab-splash").waitFor({ state: "detached" });
      return page;
    },
    async stop() {
      await browser.close();
      server.kill();
      await exited;
    },
  };
}

module.exports = { startLab, until };
