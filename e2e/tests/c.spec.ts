// C: errors as one types, proofs beside their lines, and failing runs to step through.

import { expect, test } from "../support/fixtures.ts";
import { example } from "../support/inputs.ts";

const FAILING = `int main(void) {
  int x = __VERIFIER_nondet_int();
  int y = 1;
  if (x == 41) {
    y = x + 1;
  }
  assert(y > 0);
  assert(y != 42);
}`;

test("the text suggests the language, and errors show as one types", async ({ bench, page }) => {
  await bench.open("Verify");
  await bench.paste("Program", "int main(void) {\n  return z;\n}");
  await expect(page.getByLabel("Language")).toHaveValue("C");
  await expect(page.locator(".token-keyword").first()).toHaveText("return");
  await expect(bench.group("Program")).toContainText("Line 2, column 10");

  await page.getByLabel("Language").selectOption("Lustre");
  await expect(bench.group("Program")).toContainText("Line 1, column 1");
  await bench.paste("Program", "(set-logic HORN)");
  await expect(page.getByLabel("Language")).toHaveValue("Horn clauses");
});

test("a failing run is stepped through, and its path opens elsewhere", async ({ bench, page }) => {
  await bench.open("Verify");
  await bench.paste("Program", FAILING);
  await bench.run("Unsafe");
  await expect(page.locator(".sign-safe")).toHaveText(["5", "7"]);
  await expect(page.locator(".sign-unsafe")).toHaveText("8");
  await expect(page.locator(".inputs code")).toHaveText(["41"]);
  expect(await bench.download(bench.button("Download harness"))).toContain("gcc");

  const [lit, variables] = [page.locator(".cm-line.lit"), bench.group("Variables")];
  await expect(lit).toContainText("assert(y != 42)");
  await expect(variables.getByRole("definition")).toHaveText(["41", "42"]);
  await bench.button("First").click();
  await expect(bench.group("Trace")).toContainText("Step 1 of");
  await bench.group("Trace").getByText("int x =").click();
  await expect(lit).toContainText("int x =");
  await page.keyboard.press("ArrowRight");
  await expect(lit).toContainText("int y = 1");
  await expect(variables.locator(".changed")).toHaveText("y1");

  await bench.group("Open this path's formula in").getByText("Solve").click();
  await bench.run("Satisfiable");
});

test("a link to a step opens the failure that it belongs to", async ({ bench, page }) => {
  await bench.open("Verify");
  await bench.paste("Program", FAILING.replace("y > 0", "x != 7"));
  await bench.run("Unsafe");
  const second = page.getByRole("button", { name: /line 8/ });
  await second.click();
  await bench.button("First").click();
  await bench.group("Trace").getByText("y = x + 1").click();
  await expect(page.locator(".narration")).toHaveText("At line 5, in main, y is now 42.");
  await expect(page).toHaveURL(/\?trace2=\d+$/);

  await bench.button("Copy link to this step").click();
  await page.goto(await bench.clipboard());
  await expect(second).toHaveAttribute("aria-expanded", "true");
  await expect(page.locator(".cm-line.lit")).toContainText("y = x + 1");
  await second.click();
  await expect(page).toHaveURL(/\/r\/[^?]+$/);
});

test("an invariant stands beside its loop, and the clauses are safe too", async ({
  bench,
  page,
}) => {
  await bench.open("Verify");
  await bench.paste("Program", example("verify/counting-loop.c"));
  await bench.run("Safe");
  await expect(page.locator(".cm-line:has(.note)")).toContainText(/while.*invariant: .*done/);
  expect(await bench.download(bench.button("Download proof"))).toContain("(check-sat)");

  await page.getByText("Control flow", { exact: true }).click();
  await expect(bench.group("Control-flow graph")).toContainText("left = n");
  await bench.group("Horn clauses").getByText("Horn clauses").click();
  await bench.group("Open them in").getByText("Verify").click();
  await expect(page.getByLabel("Language")).toHaveValue("Horn clauses");
  await bench.run("Safe");
});

test("checks are on until turned off, under the chosen data model", async ({ bench, page }) => {
  await bench.open("Verify");
  await bench.paste("Program", "long x = 2147483647;\nx++;\nif (x == 0)\n  x = 5;\nassert(x);\n");
  await bench.button("Dead code").click();
  await bench.run("Safe");
  await expect(page.locator(".remark-unreachable")).toContainText("x = 5");
  await page.getByLabel("Data model").selectOption("ILP32");
  await bench.run("Unsafe");
  await expect(bench.sentence).toHaveText("Line 2 can overflow.");
  await bench.button("Overflow").click();
  await bench.run("Safe");
  await expect(bench.sentence).toContainText("Not checked: overflow.");
  await page.getByRole("combobox", { name: "Property" }).selectOption("SV-COMP: no-overflow");
  await bench.run("Unsafe");
});

test("the browser's stack holds the deepest nesting that is allowed", async ({ bench }) => {
  await bench.open("Verify");
  const nested = (depth: number, name: string) =>
    `int x;\n${"if (x) ".repeat(depth)}\nx = ${name}${" - x".repeat(190)};`;
  await bench.paste("Program", nested(50_000, "x"));
  await expect(bench.group("Program")).toContainText("the limit is");
  await bench.paste("Program", nested(480, "z"));
  await expect(bench.group("Program")).toContainText("Line 3, column 5");
});
