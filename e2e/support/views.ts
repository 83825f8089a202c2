// Every view of the page, and how a user gets to it.

import { expect } from "@playwright/test";
import { HARD_SCRIPT } from "./inputs.ts";
import type { Workbench } from "./workbench.ts";

/** Calls `look` at each view on its way. */
export type Tour = (bench: Workbench, look: (view: string) => Promise<void>) => Promise<void>;

async function run(bench: Workbench, example: string): Promise<void> {
  await bench.chooseExample(example);
  await bench.start();
  await expect(bench.verdict).toBeVisible();
}

function results(...examples: string[]): Tour {
  return async (bench, look) => {
    for (const example of examples) {
      await run(bench, example);
      await look(example);
    }
  };
}

async function lookInto(
  bench: Workbench,
  dialog: string,
  look: Parameters<Tour>[1],
): Promise<void> {
  await bench.button(dialog).click();
  await expect(bench.page.getByRole("dialog")).toBeVisible();
  await look(dialog);
  await bench.page.keyboard.press("Escape");
}

async function rerun(bench: Workbench, button: string, stepper: string): Promise<void> {
  await bench.button(button).click();
  await bench.group(stepper).press("End");
}

export const tours: Record<string, Tour> = {
  "the start, dialogs and a comparison": async (bench, look) => {
    await look("start");
    await bench.paste("Formula", "int main(void) { return 0; }");
    await expect(bench.page.locator(".suggestion")).toBeVisible();
    await look("an error and a suggestion");
    await run(bench, "An access rule");
    await rerun(bench, "Show the steps", "Passes");
    await look("passes");
    for (const dialog of ["Examples", "History", "Share"]) await lookInto(bench, dialog, look);
    await bench.button("Compare strategies").click();
    await expect(bench.sentence).toContainText("All verdicts agree");
    await look("comparison");
  },
  formulas: results(
    "Shorter, at a price",
    "Overflow",
    "Coins",
    "After a loop",
    "An octagon around a disc",
    "Three meetings, one room",
  ),
  "sequences and messages": results("A rotation", "A ticket shop's summaries"),
  "C and Horn clauses": results(
    "The largest element",
    "A counting loop",
    "Summaries between blocks",
    "A tree of calls",
  ),
  "predicate abstraction and the engines' turns": async (bench, look) => {
    await run(bench, "Predicates from spurious paths");
    await bench.group("CEGAR").getByRole("slider").fill("3");
    await look("a spurious path");
    await run(bench, "A counting loop");
    await bench.page.getByText(/engines ran/).click();
    await look("the engines' turns");
  },
  Lustre: async (bench, look) => {
    await run(bench, "A pedestrian crossing");
    await look("a trace of Lustre");
    await lookInto(bench, "Simulate", look);
    await rerun(bench, "Watch k-induction", "Induction");
    await look("k-induction");
    await run(bench, "An invariant to the rescue");
    await rerun(bench, "Watch PDR", "PDR");
    await look("PDR");
  },
  "contracts and goals": results(
    "A valve, node by node",
    "An arbiter that cannot be built",
    "A combination lock",
  ),
  teaching: async (bench, look) => {
    const { page } = bench;
    await run(bench, "A loop invariant");
    const embed = page.url().replace("/r/", "/embed/");
    await bench.button("Present").click();
    await look("presentation");
    await page.keyboard.press("Escape");
    await page.getByRole("link", { name: "Lessons", exact: true }).click();
    await page.getByRole("link", { name: "One countermodel is enough" }).waitFor();
    await look("lessons");
    await page.getByRole("link", { name: "One countermodel is enough" }).click();
    await bench.button("Argue from a dry street").click();
    await expect(bench.verdict).toBeVisible();
    await look("a lesson");
    await page.goto("/lessons/invariants");
    await page.getByRole("textbox", { name: "Your answer" }).fill("i <= 5");
    await bench.button("Check answer").click();
    await expect(bench.verdict).toBeVisible();
    await look("an exercise in a lesson");
    await bench.button("Copy link to this attempt").click();
    await page.goto(await bench.clipboard());
    await expect(bench.verdict).toBeVisible();
    await look("an exercise");
    await page.goto(embed);
    await expect(bench.verdict).toBeVisible();
    await look("an embed");
  },
  "waiting and many files": async (bench, look) => {
    await bench.drop(bench.group("Formula"), { "a.txt": "p && p", "b.txt": "x > 1 && x > 2" });
    await expect(bench.result.getByRole("link", { name: "b.txt" })).toBeVisible();
    await look("many files");
    await bench.switchTo("Solve");
    await bench.paste("Script", HARD_SCRIPT);
    await bench.page.getByLabel("Time limit").fill("60");
    await bench.start();
    await expect(bench.result.locator(".badge")).toHaveText("Running");
    await look("running");
    await bench.button("Cancel").click();
    await expect(bench.verdict).toHaveText("Cancelled");
    await look("cancelled");
  },
};
