// A result shows the formula that it is about.

import { expect, test } from "../support/fixtures.ts";

test("what was read stands under the verdict, with its sorts", async ({ bench, page }) => {
  await bench.open();
  await bench.paste("Formula", "n: int; n > 0 & n > 1 | done");
  await bench.run("Equivalent");
  await expect(page.locator(".as-read dd")).toHaveText([
    "(n > 0 && n > 1) || done",
    "done: bool (guessed); n: int",
  ]);
});

test("the editor warns of a second meaning before any run", async ({ bench, page }) => {
  await bench.open();
  await bench.paste("Formula", "x == 010");
  await expect(page.getByLabel("Warnings")).toContainText("octal");
});
