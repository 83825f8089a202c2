// Recorded steps of simplification, predicates, k-induction and PDR, each in the stepper.

import type { Locator } from "@playwright/test";
import { expectAccessible } from "../support/access.ts";
import { expect, test } from "../support/fixtures.ts";
import { example } from "../support/inputs.ts";
import type { Workbench } from "../support/workbench.ts";

async function verify(bench: Workbench, program: string, verdict: string): Promise<void> {
  await bench.open("Verify");
  await bench.paste("Program", program);
  await bench.run(verdict);
}

/** Goes through all steps by keyboard, and gives their sentences. */
async function walk(stepper: Locator): Promise<string> {
  const count = Number(await stepper.getByRole("slider").getAttribute("max")) + 1;
  const sentences: string[] = [];
  for (let step = 1; step <= count; step++) {
    await expect(stepper).toContainText(`Step ${step} of ${count}`);
    sentences.push(await stepper.locator(".narration").innerText());
    await stepper.press("ArrowRight");
  }
  return sentences.join("\n");
}

async function expectAccessibleEverywhere({ page }: Workbench): Promise<void> {
  await expectAccessible(page);
  await page.emulateMedia({ colorScheme: "dark", reducedMotion: "reduce" });
  await page.setViewportSize({ width: 375, height: 800 });
  await expectAccessible(page);
}

test("each pass of a simplification shows what it changed", async ({ bench }) => {
  await bench.open("Simplify");
  await bench.paste("Formula", "(x >= 3 || x >= 5) && p && (!p || y > 0)");
  await bench.run("Equivalent");
  await bench.button("Show the steps").click();
  const stepper = bench.group("Passes");
  await expect(bench.text("Before this step")).toContainText("x >= 5");
  await expect(stepper.getByRole("list", { name: "What changed" })).toContainText("x >= 5 goes");
  expect(await walk(stepper)).toMatch(/Local rules.*Known facts/s);
  await expect(bench.text("After this step")).toHaveText("x >= 3 && p && y > 0");
  await expectAccessibleEverywhere(bench);
});

test("each solver call shows its model or core", async ({ bench, page }) => {
  await bench.open("Predicates");
  await page.getByLabel("Strategy").selectOption("ua");
  await bench.run("4 of 5 satisfiable");
  const sentences = await walk(bench.group("Solver calls"));
  expect(sentences).toContain("its model settles");
  expect(sentences).toContain("The solver says no");
  await expectAccessibleEverywhere(bench);
});

test("induction fails on a path, and then an invariant helps", async ({ bench, page }) => {
  await verify(bench, example("verify/naturals.lus"), "Safe");
  await bench.button("Watch k-induction").click();
  const stepper = bench.group("Induction");
  await stepper.getByRole("slider").fill("2");
  await expect(stepper).toContainText("so it refutes nothing");
  const path = page.getByRole("table", { name: "Counterexample to induction" });
  await expect(path.getByRole("row", { name: ".N" }).getByRole("cell")).toHaveText(["-2", "-1"]);
  await expect(stepper.locator(".badge")).toHaveCount(0);
  await expectAccessibleEverywhere(bench);
  await stepper.press("End");
  await expect(stepper).toContainText("Invariants that the proof needs");
});

test("PDR reaches its fixpoint, and a step has a link and an embed", async ({ bench, page }) => {
  await verify(bench, example("verify/count-to-ten.smt2"), "Safe");
  await bench.button("Watch PDR").click();
  const stepper = bench.group("PDR");
  expect(await walk(stepper)).toMatch(/Round 1.*new obligation.*is blocked.*rule out a failure/s);
  await expect(bench.region("Frames")).toContainText(/all.*x (<= 10|< 11) at loop/);

  await stepper.getByRole("slider").fill("5");
  await expect(page).toHaveURL(/\?pdr=6$/);
  const sentence = await stepper.locator(".narration").innerText();
  await expectAccessibleEverywhere(bench);
  await page.goto(page.url().replace("/r/", "/embed/"));
  await expect(stepper.locator(".narration")).toHaveText(sentence);
});

test("a long recording says that it was cut, and can be scrubbed", async ({ bench, page }) => {
  await bench.open("Verify");
  await bench.paste(
    "Program",
    "node m() returns (n: int); let n = 0 -> pre n + 1; check n <> 40; tel",
  );
  await page.getByLabel("Engine").selectOption("pdr");
  await page.getByLabel("Record the steps").check();
  await page.getByLabel("Time limit").fill("60");
  await bench.run("Unsafe");
  const stepper = bench.group("PDR");
  await expect(stepper).toContainText("The recording was cut. These are the first 2,000 of");
  await stepper.press("End");
  await expect(stepper).toContainText("Step 2,000 of 2,000");

  await page.getByLabel("Engine").selectOption("bmc");
  await expect(page.getByLabel("Record the steps")).toBeHidden();
  await bench.run("Unsafe");
});
