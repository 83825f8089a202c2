// Conditions in C and Python: the suggested language, an answer to copy, and values that tell two apart.

import { expect, test } from "../support/fixtures.ts";

test("a pasted C condition is offered as C, and its answer can be copied", async ({
  bench,
  page,
}) => {
  await bench.open();
  await bench.paste("Formula", "if (p != NULL && p->len > 0 && p->len > 5) {");
  await expect(page.locator(".suggestion")).toContainText("This looks like a condition in C.");
  const language = page.getByRole("combobox", { name: "Language" });
  await expect(language).toHaveValue("infix or SMT-LIB");
  await bench.button("Read it as C").click();
  await expect(language).toHaveValue("C condition");
  await expect(page.locator(".suggestion")).toBeHidden();

  await bench.run("Equivalent");
  await bench.group("After").getByRole("button", { name: "Copy" }).click();
  expect(await bench.clipboard()).toBe("p != NULL && p->len > 5");

  await page.reload();
  await expect(language).toHaveValue("C condition");
  await expect(bench.group("After")).toContainText("p != NULL && p->len > 5");
});

test("a lost guard in Python is shown with its values and a warning", async ({ bench, page }) => {
  await bench.open("Implies");
  await page.getByRole("combobox", { name: "Language" }).selectOption("Python condition");
  await bench.paste("Formula A", "x > 0");
  await bench.paste("Formula B", "x is not None and x > 0");
  await bench.run("Fails");
  await expect(bench.region("Does A imply B?").getByRole("row").last()).toHaveText(/x\s*None/);
  await expect(bench.group("Warnings")).toContainText("raises an error on None");
});
