// What a reader sees in JupyterLab. Screenshots and the server's log are left in .tools/browser.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { startLab, until } = require("./lab.js");

const root = path.resolve(__dirname, "..", "..");
const read = (file) => JSON.parse(fs.readFileSync(file, "utf8"));
const text = (lines) => [lines ?? []].flat().join("");

let lab;
// The folder is inside the module, where a notebook's first cell can find the library.
before(async () => (lab = await startLab(path.join(root, ".tools", "browser"))));
after(() => lab?.stop());

async function seeFigures(page, count) {
  const figures = page.locator(".jp-OutputArea img");
  await until(`${count} figures`, async () => (await figures.count()) === count);
  for (const figure of await figures.all()) {
    await figure.scrollIntoViewIfNeeded();
    await figure.evaluate((img) => img.decode());
    const { width, height } = await figure.boundingBox();
    assert.ok(width >= 100 && height >= 50, `a figure is drawn at ${width} by ${height}`);
    if ((await figure.getAttribute("src")).startsWith("data:image/gif")) {
      const frames = new Set();
      await until("the GIF to move", async () => frames.add((await figure.screenshot()).toString("base64")).size >= 3, 30);
    }
  }
}

async function seeFormulas(page, notebook) {
  const formula = /\$[^$]+\$/;
  for (const [i, cell] of notebook.cells.entries()) {
    if (cell.cell_type !== "markdown" || !formula.test(text(cell.source).replace(/`+[^`]*`+/g, ""))) continue;
    const shown = page.locator(".jp-Cell").nth(i);
    await shown.scrollIntoViewIfNeeded();
    await shown.locator("mjx-container").first().waitFor();
    assert.equal(await shown.locator("mjx-merror").count(), 0, `cell ${i + 1} has a broken formula`);
  }
}

async function seeSavedOutputs(page, notebook) {
  const outputs = notebook.cells.flatMap((cell) => cell.outputs ?? []).map((output) => output.data ?? {});
  const html = outputs.map((data) => text(data["text/html"])).join("");
  const tags = (tag) => html.split(`<${tag}`).length - 1;
  const figures = outputs.filter((data) => data["image/png"]).length + tags("img");
  assert.ok(figures > 0, "the notebook was saved without figures");
  await seeFigures(page, figures);
  await seeFormulas(page, notebook);
  for (const tag of ["table", "progress", "svg", "iframe"]) {
    assert.equal(await page.locator(`.jp-OutputArea-output ${tag}`).count(), tags(tag), `<${tag}> elements`);
  }
  const trusted = await page.evaluate(() =>
    [...window.jupyterapp.shell.currentWidget.model.cells].some((cell) => cell.outputs?.length && cell.trusted));
  assert.equal(trusted, false, "the notebook should have opened untrusted");
}

async function seeTextAsText(page) {
  const cells = await page.locator(".jp-OutputArea td").allInnerTexts();
  assert.deepEqual(cells, ["<b>bold</b>", "$5 to $10"]);
}

test("a notebook runs, and shows the same when reopened untrusted", async (t) => {
  const notebook = read(path.join(__dirname, "outputs.ipynb"));
  const page = await lab.open(t, "outputs.ipynb", notebook);
  await until("the kernel", () =>
    page.evaluate(() => window.jupyterapp.shell.currentWidget.sessionContext.session?.kernel?.connectionStatus === "connected"));
  await page.getByRole("menuitem", { name: "Run", exact: true }).click();
  await page.getByRole("menuitem", { name: "Run All Cells", exact: true }).click();

  // The cell holds its bar at each step until the test has seen it there.
  for (const percent of [25, 50, 75, 100]) {
    await page.locator(`progress[value="${percent}"]`).waitFor({ timeout: 600_000 });
    assert.equal(await page.locator(".jp-OutputArea progress").count(), 1, "the bar is redrawn in place");
    fs.writeFileSync(path.join(root, ".tools", "browser", `seen-${percent}`), "");
  }
  await seeFigures(page, 2);
  await seeFormulas(page, notebook);
  await seeTextAsText(page);
  assert.deepEqual(await page.locator('[data-mime-type="application/vnd.jupyter.stderr"]').allInnerTexts(), []);

  const saved = await page.evaluate(() => window.jupyterapp.shell.currentWidget.model.toJSON());
  for (const cell of saved.cells) delete cell.metadata.trusted;
  const reopened = await lab.open(t, "reopened.ipynb", saved);
  await seeSavedOutputs(reopened, saved);
  await seeTextAsText(reopened);
});

for (const name of fs.readdirSync(path.join(root, "notebooks")).filter((name) => name.endsWith(".ipynb"))) {
  test(`${name} shows its outputs while untrusted`, async (t) => {
    const notebook = read(path.join(root, "notebooks", name));
    await seeSavedOutputs(await lab.open(t, name, notebook), notebook);
  });
}
