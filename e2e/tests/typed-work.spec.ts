// What was typed outlasts the view that it was typed in.

import { expect, test } from "../support/fixtures.ts";
import { stored } from "../support/runs.ts";

const TWO_FAILURES = `node main(x: int) returns (y: int);
let
  y = x + 1;
  check "small" y < 10;
  check "large" y > -10;
tel`;

test("a goal outlasts Keep, another tab and a reload", async ({ bench, page }) => {
  await bench.open("Simplify");
  const keep = page.getByRole("combobox", { name: "Keep" });
  await keep.selectOption("what a goal needs");
  await bench.paste("Goal", "height > 41");
  await keep.selectOption("every symbol");
  await bench.switchTo("Solve");
  await bench.switchTo("Simplify");
  await keep.selectOption("what a goal needs");
  await expect(bench.text("Goal")).toHaveText("height > 41");

  await keep.selectOption("every symbol");
  await page.reload();
  await bench.button("History").click();
  await bench.button("Restore").click();
  await expect(bench.text("Goal")).toHaveText("height > 41");
});

test("edits to a trace and to the simulator outlast their views", async ({ bench, page }) => {
  await page.goto(`/r/${await stored(page, { job: "verify", input: TWO_FAILURES })}`);
  const x = bench.group("Trace").getByLabel("x at step 0");
  await x.fill("777");
  await page.getByRole("button", { name: "large" }).click();
  await expect(x).toHaveValue(/^-/);
  await page.getByRole("button", { name: "small" }).click();
  await expect(x).toHaveValue("777");
  await expect(bench.group("Trace").locator(".track-output td")).toHaveText("778");

  await bench.button("Simulate").click();
  await bench.group("Simulation").getByLabel("x at step 0").fill("5");
  await page.keyboard.press("Escape");
  await bench.paste("Program", TWO_FAILURES.replace("x + 1", "x + 2"));
  await bench.button("Simulate").click();
  await expect(bench.group("Simulation").locator(".track-output td").first()).toHaveText("7");
});

test("a dialog keeps its text until it is cancelled", async ({ bench, page }) => {
  await bench.open("Implies");
  await bench.paste("Formula A", "x > 3");
  await bench.paste("Formula B", "x > 5");
  await bench.run("Fails");
  const link = page.url();
  await page.getByLabel("Value of x").fill("99");
  await bench.button("Add a title").click();
  const notes = bench.text("Notes");
  await notes.fill("A long thought");
  await notes.hover();
  await page.mouse.down();
  await page.mouse.move(3, 3);
  await page.mouse.up();
  await notes.press("Control+Enter");
  await expect(notes).toHaveValue("A long thought");

  await page.mouse.click(3, 3);
  await expect(notes).toBeHidden();
  await bench.button("Add a title").click();
  await expect(notes).toHaveValue("A long thought");
  await bench.button("Cancel").click();
  await bench.button("Add a title").click();
  await expect(notes).toHaveValue("");
  await bench.text("Title").fill("Week 3");
  await bench.button("Save").click();
  await expect(page.getByRole("heading", { name: "Week 3" })).toBeVisible();
  await expect(page.getByLabel("Value of x")).toHaveValue("99");
  expect(page.url()).toBe(link);

  for (const name of ["Share", "Make exercise"]) await bench.button(name).click();
  await page.getByLabel("Prompt").fill("Think of 4.");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  for (const name of ["Share", "Make exercise"]) await bench.button(name).click();
  await expect(page.getByLabel("Prompt")).toHaveValue("Think of 4.");
});

test("a lesson keeps an answer and an edited input over its pages", async ({ bench, page }) => {
  await page.goto("/lessons/invariants");
  await bench.text("Your answer").fill("i <= 5");
  await page.getByRole("link", { name: "All lessons" }).first().click();
  await page.goBack();
  await expect(bench.text("Your answer")).toHaveValue("i <= 5");

  await page.goForward();
  await page.getByRole("link", { name: "One countermodel is enough" }).click();
  await bench.paste("Formula A", "snow -> cold");
  await page.goBack();
  await page.getByRole("link", { name: "One countermodel is enough" }).click();
  await expect(bench.text("Formula A")).toHaveText("snow -> cold");
});
