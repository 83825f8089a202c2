// Warnings stand under the verdict, wherever that shows.

import type { Page } from "@playwright/test";
import { expectAccessible } from "../support/access.ts";
import { expect, test } from "../support/fixtures.ts";
import { alterRuns, stored } from "../support/runs.ts";

const TWO_CLAIMS = `node main(x: int) returns (y: int);
let
  y = x + 1;
  check "above" y > x;
  check "apart" y <> x;
tel`;

/** Gives each answer a warning at each of the lines, whatever its text. */
function warnAt(page: Page, source: string, lines: number[]): Promise<void> {
  const message = "`<b>` may mean something else";
  const warnings = lines.map((line) => ({ message, line, column: 3, length: 1, source }));
  return alterRuns(page, ({ result }) => Object.assign(result ?? {}, { warnings }));
}

test("a warning is announced, marked, and leads to its editor", async ({ bench, page }) => {
  await warnAt(page, "other", [2]);
  await bench.open("Implies");
  await bench.paste("Formula A", "x > 1");
  await bench.paste("Formula B", "x > 0\nx > -1");
  await bench.run("Holds");
  await expect(bench.verdict).toHaveClass("badge warned");
  await expect(bench.result.locator(".badge.holds")).toHaveCount(0);
  await expect(page.locator(".sentence + .caveats")).toContainText("<b> may mean something else.");
  await expect(bench.result.getByRole("status")).toContainText("1 warning at line 2 of the second");
  await expect(bench.group("Formula B").locator(".sign-warning")).toHaveText("2");
  await expect(bench.group("Formula A").locator(".sign-warning")).toHaveCount(0);
  await expectAccessible(page);

  await bench.button("Present").click();
  await bench.button("Hide input").click();
  await bench.button("Formula B, line 2").click();
  await expect(bench.text("Formula B")).toBeFocused();
  await page.keyboard.type("+ 1 ");
  await expect(bench.text("Formula B")).toContainText("x + 1 > -1");
  await expect(page.locator(".sign-warning")).toHaveCount(0);
  await expect(page.locator(".run")).toHaveClass(/stale/);

  await bench.button("Stop presenting").click();
  await bench.button("History").click();
  await page.getByRole("searchbox").fill("warning");
  await expect(page.getByRole("dialog").locator(".badge")).toHaveClass("badge warned");
});

test("a warning at a claim qualifies that one, and one elsewhere all", async ({ bench, page }) => {
  const id = await stored(page, { job: "verify", input: TWO_CLAIMS });
  const badges = page.locator(".properties .badge");
  await warnAt(page, "input", [5]);
  await page.goto(`/r/${id}`);
  await expect(badges).toHaveClass(["badge holds", "badge warned"]);
  await expect(page.locator(".sign-safe")).toHaveText("4");

  await warnAt(page, "input", [3]);
  await page.reload();
  await expect(badges).toHaveClass(["badge warned", "badge warned"]);
  await expect(page.locator(".sign-warned")).toHaveText(["4", "5"]);

  await page.goto(`/embed/${id}`);
  await expect(bench.verdict).toHaveClass("badge warned");
  await expect(page.locator(".sign-warning")).toHaveText("3");
  await bench.button("Line 3").click();
  await expect(bench.text("Program")).toBeFocused();
});

test("many warnings are folded", async ({ bench, page }) => {
  await warnAt(page, "input", [1, 2, 3, 4, 5, 6]);
  await page.goto(`/r/${await stored(page, { job: "verify", input: TWO_CLAIMS })}`);
  const items = bench.result.locator(".caveats li");
  await expect(items).toHaveCount(4);
  await page.getByText("2 more warnings").click();
  await expect(items).toHaveCount(6);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 375, height: 700 });
  await expectAccessible(page);
});

test("comparisons, many files, lessons and exercises show warnings", async ({ bench, page }) => {
  await warnAt(page, "input", [1]);
  await bench.open();
  await bench.paste("Formula", "x >= 3 || x >= 5");
  await bench.button("Compare strategies").click();
  await expect(bench.sentence).toContainText("Warnings qualify");
  await expect(bench.group("Warnings")).toContainText("x >= 3 || x >= 5");
  await expect(page.locator(".badge.holds")).toHaveCount(0);

  await bench.open();
  await bench.drop(bench.group("Formula"), { "a.txt": "p && p", "b.txt": "q || q" });
  await expect(bench.result).toContainText("Warnings in 2 files");
  await expect(bench.result.locator(".badge")).toHaveClass(["badge warned", "badge warned"]);

  await page.goto("/lessons");
  await page.getByRole("link", { name: "One countermodel is enough" }).click();
  await bench.button("Argue from a dry street").click();
  await bench.button("Formula A, line 1").click();
  await expect(bench.text("Formula A")).toBeFocused();

  const exercise = { kind: "shorter", shorter_than: 5, answers: ["x > 2"] };
  await page.goto(`/x/${await stored(page, { job: "exercise", input: "x >= 2 + 1", exercise })}`);
  await expect(bench.verdict).toHaveClass("badge warned");
  await expect(bench.group("Warnings")).toContainText("x >= 2 + 1");
});

test("the readers' and the searches' own warnings reach the page", async ({ bench, page }) => {
  await bench.open();
  await bench.paste("Formula", "x > 0\ny == x // 2");
  await bench.run("Equivalent");
  await expect(bench.verdict).toHaveClass("badge warned");
  await expect(page.locator(".remark-warning")).toContainText("//");

  await bench.switchTo("Verify");
  await bench.paste("Program", TWO_CLAIMS.replace("y <> x", "x > x => y < x"));
  await page.getByLabel("Time limit").fill("60");
  await bench.run("Safe");
  await expect(bench.group("Warnings")).toContainText("Line 5: this premise holds in no run");
  await expect(page.locator(".properties .badge")).toHaveClass(["badge holds", "badge warned"]);
});
