// A formula keeps its sorts when it is copied, carried to another job, or made an exercise.

import type { Locator } from "@playwright/test";
import { expect, test } from "../support/fixtures.ts";
import { stored } from "../support/runs.ts";
import type { Workbench } from "../support/workbench.ts";

async function copy(bench: Workbench, pane: Locator): Promise<string> {
  await expect(pane.getByRole("textbox")).not.toBeEmpty();
  await pane.getByRole("button", { name: "Copy" }).click();
  await expect(pane.getByRole("button", { name: "Copied" })).toBeVisible();
  return bench.clipboard();
}

const refuted: [string, string][] = [
  ["x: real\n-x < 0", "x >= 1"],
  ["x: bv8\nx > 0", "x + 1 > 0"],
  ["f: (int) -> real\n(f(n) > 0 || p) && !p", "f(n) >= 1"],
];

test("copies from a countermodel give the same verdict", async ({ bench }) => {
  await bench.open("Implies");
  for (const [a, b] of refuted) {
    await bench.paste("Formula A", a);
    await bench.paste("Formula B", b);
    await bench.run("Fails");
    const forward = bench.region("Does A imply B?");
    const pane = (name: string) => forward.getByRole("group", { name, exact: true });
    const copies = [await copy(bench, pane("A")), await copy(bench, pane("B"))] as const;
    await bench.paste("Formula A", copies[0]);
    await bench.paste("Formula B", copies[1]);
    await bench.run("Fails");
  }
});

test("sorts that a goal decides go with a copy and to another job", async ({ bench, page }) => {
  const request = { job: "simplify", input: "x > 0 && x < 1", other: "x < 1.5" };
  await page.goto(`/r/${await stored(page, request)}`);
  expect(await copy(bench, bench.group("Before"))).toContain("x: real\n");
  await bench.switchTo("Bounds");
  await expect(bench.text("Formula")).toContainText("x: real");
});

const questions = [
  { job: "implies", input: "x > 0 || x > 7", other: "x > 0.25" },
  { job: "mpa", input: "x > 0 || x > 7", predicates: "x > 0.25" },
];

for (const request of questions) {
  test(`an exercise from ${request.job} shows and keeps its sorts`, async ({ bench, page }) => {
    await page.goto(`/r/${await stored(page, request)}`);
    for (const name of ["Share", "Make exercise"]) await bench.button(name).click();
    await page.getByLabel("Shorter than").fill("7");
    await bench.button("Make the exercise").click();
    await expect(page.locator(".question-sorts")).toHaveText("Sorts: x: real");
    const sent = await page.request.get(page.url().replace("/x/", "/api/v1/runs/"));
    expect(await sent.text()).not.toMatch(/> 0\.25|1 \/ 4/);

    await bench.text("Your formula").fill("x >= 1");
    await bench.button("Check answer").click();
    await expect(bench.verdict).toHaveText("Not equivalent");
  });
}

test("an answer does not change the sorts in its countermodel", async ({ bench, page }) => {
  const exercise = { kind: "shorter", shorter_than: 7, answers: ["x > 1.5"] };
  const id = await stored(page, { job: "exercise", input: "x > 0 || x > 7", exercise });
  await page.goto(`/x/${id}`);
  const forward = bench.region("The formula implies your answer");
  await expect(forward.locator("td .token-sort")).toHaveText("int");
  await expect(forward.locator(".pane h2 + span")).toHaveText(["is true", "is false"]);
});
