// The whole page under `--base-path`. Nothing may be asked for, or linked to, outside it.

import { test as base, expect } from "@playwright/test";
import { Server } from "../support/server.ts";
import { Workbench } from "../support/workbench.ts";

const test = base.extend<{ site: string }>({
  site: async ({ context }, use) => {
    const server = new Server();
    server.environment = { ENTAIL_BASE_PATH: "/tools/entail" };
    await server.start();
    const site = `${server.url}/tools/entail`;
    const faults: string[] = [];
    context.on("weberror", (fault) => faults.push(fault.error().message));
    context.on("response", (response) => {
      if (!response.ok() && response.status() !== 304) faults.push(response.url());
    });
    await use(site);
    await server.remove();
    expect(faults).toEqual([]);
  },
});

test("runs, links, sharing and embeds keep the base path", async ({ page, site }) => {
  const bench = new Workbench(page);
  await page.goto(site);
  await bench.chooseExample("A pedestrian crossing");
  await page.locator(".actions .primary").click();
  await expect(bench.verdict).toHaveText("Unsafe");
  const link = page.url().replace(/\?.*/, "");
  expect(link).toMatch(new RegExp(`^${site}/r/\\w+$`));
  await page.reload();
  await bench.button("Add a title").click();
  await bench.text("Title").fill("Week 3");
  await bench.button("Save").click();
  await expect(page).toHaveTitle("Week 3 · Entail");

  const asked = page.waitForRequest(/qr\.svg/);
  await bench.button("Share").click();
  await expect(bench.text("Link")).toHaveValue(link);
  const code = new URL((await asked).url());
  expect(`${code.searchParams.get("origin")}${code.searchParams.get("page")}`).toBe(link);
  expect(await bench.download(page.getByRole("link", { name: "Markdown" }))).toContain(link);
  const file = await bench.download(page.getByRole("link", { name: "Run file" }));
  const embed = /src="([^"]+)"/.exec(await bench.text("Embed").inputValue())?.[1] ?? "";
  await page.keyboard.press("Escape");

  await bench.drop(page.getByRole("textbox").first(), { "run.entail.json": file });
  await page.waitForURL((url) => url.href.startsWith(`${site}/r/`) && !url.href.startsWith(link));
  await expect(bench.verdict).toHaveText("Unsafe");

  await page.goto(embed);
  await bench.button("Run").click();
  await page.waitForURL((url) => url.href.startsWith(`${site}/embed/`) && url.href !== embed);
  await expect(bench.verdict).toHaveText("Unsafe");
  const open = page.getByRole("link", { name: "Open in Entail" });
  await expect(open).toHaveAttribute("href", /^\/tools\/entail\/r\//);
});

test("lessons and comparisons keep the base path", async ({ page, site }) => {
  const bench = new Workbench(page);
  await page.goto(`${site}/`);
  await page.locator(".actions .primary").click();
  await bench.button("Compare strategies").click();
  await expect(bench.sentence).toContainText("All verdicts agree");
  expect(page.url()).toContain(`${site}/compare?runs=`);
  await bench.button("Add a title").click();
  await bench.text("Title").fill("Strategies");
  await bench.button("Save").click();
  await page.waitForURL(`${site}/c/*`);

  await page.getByRole("link", { name: "Lessons", exact: true }).click();
  await page.getByRole("link", { name: "One countermodel is enough" }).click();
  await page.reload();
  await page.locator(".actions .primary").click();
  await expect(bench.verdict).toBeVisible();
  expect(page.url()).toContain(`${site}/lessons/`);
});
