// A run of 0.1.0 shows as it was, with an offer where today's verdict may differ.

import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expectAccessible } from "../support/access.ts";
import { expect, test } from "../support/fixtures.ts";
import { alterRuns, type Run, stored } from "../support/runs.ts";

/** As the release's server gave them, one to a line. Each has a name for its id. */
const RUNS = readFileSync(new URL("../support/runs-0.1.0.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

function byToday(run: Run): void {
  run.versions.entail = "0.2.0";
}

async function open(page: Page, name: string, place = "r"): Promise<void> {
  const id = await stored(page, { job: "simplify", input: "p" });
  const json = { ...RUNS.find((run) => run.id === name), id };
  await page.route(`**/api/v1/runs/${id}`, (route) => route.fulfill({ json }));
  await page.goto(`/${place}/${id}`);
}

const changes: Record<string, string> = {
  ampersand: "reads this input differently",
  "declared ampersand": "reads this input differently",
  min: "reads this input differently",
  pop: "reads this input differently",
  assuming: "reads this input differently",
  arrow: "refuses this input",
  slashes: "has a warning",
  "refused ampersand": "can read this input",
  apply: "checks whether apply",
  "default checks": "also checks bounds",
  "safe with checks": "warns where a proof is empty",
  misspelt: "has a warning",
  provided: "can never hold",
  array: "outside an array",
  division: "division by zero",
  requires: "requires that can never hold",
};

test("each kind of changed run has an offer that says why", async ({ page }) => {
  test.slow(true, "It loads the page anew for each run.");
  for (const [name, change] of Object.entries(changes)) {
    await open(page, name);
    await expect(page.locator(".outdated"), name).toContainText(change);
  }
});

test("no other run has one", async ({ bench, page }) => {
  test.slow(true, "It loads the page anew for each run.");
  const others = RUNS.map(({ id }) => id).filter((name) => !(name in changes));
  expect(others).toContain("plain");
  for (const name of others) {
    await open(page, name);
    await expect(bench.verdict).toBeVisible();
    await page.waitForLoadState("networkidle");
    await expect(page.locator(".outdated"), name).toHaveCount(0);
  }
  await alterRuns(page, byToday);
  await page.goto(`/r/${await stored(page, { job: "simplify", input: "y == x // 2" })}`);
  await expect(bench.verdict).toHaveClass("badge warned");
  await expect(page.locator(".outdated")).toHaveCount(0);
});

for (const place of ["r", "embed"]) {
  test(`an old run at /${place} stays as it was until it is run again`, async ({ bench, page }) => {
    await alterRuns(page, byToday);
    await open(page, "ampersand", place);
    await expect(bench.text("Before")).toHaveText("x > 0 & y > 0");
    await expect(bench.text("After")).toHaveText("false");
    await expectAccessible(page);
    const link = page.url();
    await bench.button("Run it again").click();
    await expect(bench.text("After")).toContainText("&&");
    await expect(page.locator(".outdated")).toHaveCount(0);
    expect(page.url()).not.toBe(link);
  });
}
