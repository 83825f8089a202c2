// Predicate abstraction in the stepper, and the timeline of the engines.

import { expectAccessible } from "../support/access.ts";
import { expect, test } from "../support/fixtures.ts";
import { example } from "../support/inputs.ts";

test("an abstract path is spurious, and gives a predicate", async ({ bench, page }) => {
  await bench.open();
  await bench.chooseExample("Predicates from spurious paths");
  await bench.run("Safe");
  const stepper = bench.group("CEGAR");
  const [narration, predicates] = [stepper.locator(".narration"), bench.region("Predicates")];
  await stepper.getByRole("slider").fill("2");
  await expect(narration).toContainText("Can real values take it?");
  await expect(bench.region("Abstract path")).toContainText(
    /1 true at the loop of main.*a failure/,
  );
  await expect(predicates).toContainText("None.");

  await stepper.press("ArrowRight");
  await expect(bench.region("Abstract path")).toContainText("spurious step from the start");
  await expect(page).toHaveURL(/\?cegar=4$/);
  await expectAccessible(page);

  await stepper.press("ArrowRight");
  await expect(narration).toContainText("Refinement adds");
  await expect(predicates.locator("[aria-current]").first()).toContainText(/locked|seen|version/);

  await stepper.press("End");
  await expect(narration).toContainText("the states go to the check as an invariant");
  await expect(bench.region("Abstract states")).toContainText("locked == 1");
  await page.emulateMedia({ colorScheme: "dark", reducedMotion: "reduce" });
  await page.setViewportSize({ width: 375, height: 800 });
  await expectAccessible(page);
});

test("a failure of Lustre is watched until its path is real", async ({ bench }) => {
  await bench.open("Verify");
  await bench.paste(
    "Program",
    "node m() returns (n: int); let n = 0 -> pre n + 1; check n <> 2; tel",
  );
  await bench.run("Unsafe");
  await bench.button("Watch CEGAR").click();
  await bench.group("CEGAR").press("End");
  await expect(bench.group("CEGAR")).toContainText("the solver has values for every step");
  await expect(bench.region("Predicates")).toContainText("pre n");
});

test("a result shows which engine won, and a race can be recorded", async ({ bench, page }) => {
  await bench.open("Verify");
  await bench.paste("Program", example("verify/counting-loop.c"));
  await bench.run("Safe");
  await page.getByText(/^\d+ engines ran, and .* won$/).click();
  const rows = page.getByRole("list", { name: "Turns" }).getByRole("listitem");
  const winners = rows.filter({ hasText: /won$/ });
  await expect(rows.first()).toContainText("runs");
  await expect(winners.first()).toContainText(/\d (ms|s)/);
  await expectAccessible(page);

  await page.getByLabel("Record the steps").check();
  await bench.run("Safe");
  const stepper = bench.group("Race");
  await expect(stepper.locator(".narration")).toContainText("runs starts");
  await expect(rows.last()).toContainText("not yet");
  await expect(winners).toHaveCount(0);
  await stepper.press("End");
  await expect(winners.first()).toBeVisible();
  await page.emulateMedia({ colorScheme: "dark", reducedMotion: "reduce" });
  await page.setViewportSize({ width: 375, height: 800 });
  await expectAccessible(page);
});
