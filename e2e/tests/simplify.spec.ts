// What a simplification tells its reader, and the ways to steer it.

import { readFile } from "node:fs/promises";
import { expect, test } from "../support/fixtures.ts";

test("infix gets its sorts, and the result says what went, why and on what proof", async ({
  bench,
  page,
}) => {
  await bench.open();
  await bench.paste("Formula", "x ≥ 3 ∧ x ≥ 1 ∧ ¬`𝑝` ∧ x ≥ 0");
  await expect(page.locator(".assumed")).toHaveText("Assumed sorts: x: int; 𝑝: bool");
  await bench.run("Equivalent");
  await expect(bench.sentence).toContainText("it is true exactly when the input is");
  const struck = bench.group("Before").locator(".mark-removed");
  await expect(struck).toHaveText(["x >= 1", "x >= 0"]);
  await expect(struck.first()).toHaveAttribute("title", "implied by x >= 3");
  await expect(page.getByRole("table", { name: "Removed parts" })).toContainText(
    "x >= 1implied by x >= 3",
  );

  const lengths = await page
    .getByRole("list", { name: "Passes" })
    .locator(".number")
    .allInnerTexts();
  await expect(bench.sentence).toContainText(/from \d+ to \d+ characters \(\d+% shorter\)/);
  const after = /to (\d+) characters/.exec(await bench.sentence.innerText())?.[1];
  await expect(bench.group("After")).toContainText(`${after} characters`);
  await page.getByRole("button", { name: "SMT-LIB", exact: true }).click();
  await expect(bench.group("After")).toContainText(`${lengths.at(-1)} characters`);

  const proof = await bench.download(bench.button("Download proof"));
  await bench.switchTo("Solve");
  await bench.paste("Script", proof);
  await bench.start();
  await expect(bench.text("Output")).toHaveText(/^(unsat)+$/);
});

test("a long formula is laid out over lines, and a copy keeps its sorts", async ({ bench }) => {
  await bench.open();
  await bench.run("Equivalent");
  await expect(bench.text("Before").locator(".cm-line").nth(5)).toBeVisible();
  await expect(bench.text("After")).toContainText("tank::flow@1");
  await bench.group("After").getByRole("button", { name: "Copy" }).click();
  // The editor shows only the lines in view.
  const input = await readFile("../examples/simplify/block-summary.smt2", "utf8");
  const copy = await bench.clipboard();
  expect(copy).toMatch(/^.*tank::flow@1.*: bv32$/m);
  await bench.switchTo("Implies");
  await bench.paste("Formula A", input);
  await bench.paste("Formula B", copy);
  await bench.run("Equivalent");
});

test("a normal form can be asked for, and is proved shortest", async ({ bench, page }) => {
  await bench.open();
  await bench.paste("Formula", "(a && b) || (!a && c) || (b && c)");
  await page.getByRole("combobox", { name: "Form" }).selectOption("CNF");
  await bench.run("Equivalent");
  await expect(bench.text("After")).toContainText("(!a || b) && (a || c)");
  await expect(page.getByText("Proved shortest: no CNF made of")).toBeVisible();
});

test("the symbols to keep are picked by clicking", async ({ bench, page }) => {
  await bench.open();
  await bench.paste("Formula", "a > 5 && b == a && c > b");
  await page.getByLabel("Keep").selectOption("the symbols I pick");
  await expect(bench.group("Symbols to keep").getByRole("button")).toHaveText(["a", "b", "c"]);
  for (const name of ["a", "b", "a"]) await bench.button(name).click();
  await bench.run("Projection");
  await expect(bench.text("After")).toHaveText(/^(b > 5|b >= 6|5 < b)$/);
  await page.reload();
  await expect(bench.group("Symbols to keep").getByRole("button", { pressed: true })).toHaveText(
    "b",
  );
});

test("only the latest indices are kept", async ({ bench, page }) => {
  await bench.open();
  await bench.paste("Formula", "n@1 == 4 && n@2 == n@1 + 1");
  await page.getByLabel("Keep").selectOption("the latest name@index");
  await bench.run("Projection");
  await expect(bench.text("After")).toHaveText(/^(n@2 == 5|5 == n@2)$/);
});

test("weakening reaches its length, and shows what it drops and admits", async ({
  bench,
  page,
}) => {
  await bench.open();
  await bench.paste("Formula", "x > 0 && 3 * first + 5 * second < 7 * third");
  await page.getByLabel("Weaken").check();
  await page.getByLabel("to at most").fill("60");
  await bench.run("Weaker");
  expect(Number(/to (\d+) characters/.exec(await bench.sentence.innerText())?.[1])).toBeLessThan(
    61,
  );
  await expect(bench.region("Given up or weakened")).toContainText("second");
  await expect(bench.group("The input")).toContainText("is false");
  await expect(bench.group("The result")).toContainText("is true");
});

test("a goal decides what is kept, and is not lost by looking away", async ({ bench, page }) => {
  await bench.open();
  await bench.paste("Formula", "a > b && b > 3 && noise == 1");
  await page.getByLabel("Strategy").selectOption("rewrite");
  await page.getByLabel("Keep").selectOption("what a goal needs");
  await bench.paste("Goal", "a > 0");
  await expect(bench.button("Compare strategies")).toHaveCount(0);
  await page.getByLabel("Keep").selectOption("every symbol");
  await expect(bench.text("Goal")).toHaveCount(0);
  await page.getByLabel("Keep").selectOption("what a goal needs");
  await bench.run("Weaker");
  await expect(
    bench.region("Parts of the input that were needed").getByRole("listitem"),
  ).toHaveText(["a > b", "b > 3"]);
  await expect(bench.text("After")).not.toContainText(/b|noise/);
});
