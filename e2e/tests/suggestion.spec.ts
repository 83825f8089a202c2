// A text in the wrong job is offered to the right one.

import { expect, test } from "../support/fixtures.ts";
import { example } from "../support/inputs.ts";

test("one click takes a text to its job, where it runs", async ({ bench, page }) => {
  await bench.open();
  for (const [text, kind, job, verdict] of [
    [example("verify/counting-loop.c"), "a C program", "Verify", "Safe"],
    [example("solve/coins.smt2"), "a script with check-sat", "Solve", "Satisfiable"],
    ["x > 1 && x > 2", "a formula", "Simplify", "Equivalent"],
  ] as const) {
    const editor = await page.getByRole("textbox").first().getAttribute("aria-label");
    await bench.paste(editor ?? "", text);
    await expect(page.locator(".suggestion")).toContainText(`This looks like ${kind}.`);
    await bench.button(`Open it in ${job}`).click();
    await expect(bench.button(job).first()).toHaveAttribute("aria-current", "true");
    await bench.run(verdict);
    await expect(page.locator(".suggestion")).toBeHidden();
  }
});

test("a suggestion can be dismissed, and the text stays", async ({ bench, page }) => {
  await bench.open();
  await bench.paste("Formula", "(declare-const p Bool) (assert (or p p)) (check-sat)");
  await bench.button("Dismiss the suggestion").click();
  await expect(page.locator(".suggestion")).toBeHidden();
  await bench.run("Equivalent");
});
