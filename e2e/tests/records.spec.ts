// Titles and notes, deletion, stored comparisons and imports.

import type { APIRequestContext } from "@playwright/test";
import { expectAccessible } from "../support/access.ts";
import { expect, test } from "../support/fixtures.ts";
import type { Workbench } from "../support/workbench.ts";

const MARKUP = "<b>Week 3</b> & <img src=x onerror=alert(1)>";

async function giveTitle(bench: Workbench, title: string, notes: string): Promise<void> {
  await bench.button("Add a title").click();
  await bench.text("Title").fill(title);
  await bench.text("Notes").fill(notes);
  await expectAccessible(bench.page);
  await bench.button("Save").click();
}

async function remove(bench: Workbench): Promise<void> {
  await bench.button("Delete").click();
  await bench.button("Delete for good").click();
}

async function implication(request: APIRequestContext): Promise<string> {
  const data = { job: "implies", input: "x > 3", other: "x > 5" };
  return (await (await request.post("/api/v1/runs?wait=true", { data })).json()).id;
}

test("a run is titled and deleted by its creator alone", async ({ bench, page, browser }) => {
  await bench.open();
  await bench.run("Equivalent");
  await giveTitle(bench, MARKUP, "First line\n<i>second</i>");
  await expect(page.getByRole("heading", { name: MARKUP })).toBeVisible();
  await expect(page).toHaveTitle(`${MARKUP} · Entail`);

  const visitor = await (await browser.newContext()).newPage();
  await visitor.goto(page.url());
  await expect(visitor.locator(".caption-notes")).toHaveText("First line <i>second</i>");
  await expect(visitor.locator(".caption button")).toHaveCount(0);

  await page.reload();
  await bench.button("History").click();
  await page.getByRole("searchbox").fill("week");
  await page.getByRole("dialog").getByRole("link", { name: MARKUP }).click();
  await remove(bench);
  await expect(page.getByRole("alert")).toHaveText("This run has been deleted.");
  expect((await visitor.reload())?.status()).toBe(410);
  await expect(visitor.getByRole("alert")).toHaveText("This run has been deleted.");
  await visitor.context().close();
});

test("a comparison with a title gets a lasting link", async ({ bench, page, request }) => {
  await page.goto(`/compare?runs=${await implication(request)},${await implication(request)}`);
  await giveTitle(bench, MARKUP, "Same twice");
  await page.waitForURL(/\/c\/\w+$/);
  const link = page.url();
  await bench.open();
  await bench.button("History").click();
  await page.getByRole("dialog").getByRole("link", { name: MARKUP }).click();
  await expect(page.getByRole("heading", { name: MARKUP })).toBeVisible();
  await expect(page).toHaveTitle(`${MARKUP} · Entail`);
  await expect(page.getByRole("table", { name: "Runs" }).getByRole("link")).toHaveCount(2);
  await remove(bench);
  await page.waitForURL(/\/compare/);
  await page.goto(link);
  await expect(page.getByText("This comparison has been deleted.")).toBeVisible();
});

test("an imported file is checked again", async ({ bench, page, request }) => {
  const file = await (await request.get(`/api/v1/runs/${await implication(request)}/file`)).json();
  file.title = "From a paper";
  await bench.open();
  await bench.drop(page.locator("body"), { "saved (1).json": JSON.stringify(file) });
  await expect(page.locator(".origin")).toContainText("The file's result was confirmed.");
  await expect(page.getByRole("heading", { name: "From a paper" })).toBeVisible();

  file.result.forward = file.result.backward;
  await bench.button("History").click();
  const chooser = page.waitForEvent("filechooser");
  await bench.button("Import a run").click();
  const buffer = Buffer.from(JSON.stringify(file));
  await (await chooser).setFiles({ name: "a.entail.json", mimeType: "application/json", buffer });
  await expect(page.locator(".origin")).toContainText("The file's result failed its check.");
  await expect(bench.verdict).toHaveText("Fails");
  await page.setViewportSize({ width: 375, height: 700 });
  await expectAccessible(page);
});
