// The history, and runs side by side.

import { expect, test } from "../support/fixtures.ts";
import { stored } from "../support/runs.ts";

test("two strategies are found in the history and compared", async ({ bench, page }) => {
  await bench.open("Solve");
  await bench.run("Satisfiable");
  await bench.switchTo("Simplify");
  await bench.paste("Formula", "height >= 3 || height >= 5");
  for (const strategy of ["auto", "z3-simplify"]) {
    await page.getByLabel("Strategy").selectOption(strategy);
    await bench.run("Equivalent");
  }
  await page.reload();
  await bench.button("History").click();
  const boxes = page.getByLabel("Compare this run");
  await expect(boxes).toHaveCount(3);
  await page.getByLabel("Search the history").fill("HEIGHT");
  await expect(boxes).toHaveCount(2);
  for (const box of await boxes.all()) await box.check();
  await bench.button("Compare 2 runs").click();

  await expect(bench.sentence).toContainText("Run 2 has the least length after");
  await expect(page.getByRole("rowheader")).toHaveText(["1. z3-simplify", "2. auto"]);
  await expect(page.locator('[data-label="Length after"] .bar')).toHaveCount(2);
  await expect(page.locator(".cm-deletedChunk")).toContainText("height >= 5");
});

test("Compare strategies runs them all, and the comparison has a link", async ({ bench, page }) => {
  await bench.open();
  const offered = await page.getByLabel("Strategy").getByRole("option").allTextContents();
  const strategies = offered.filter((name) => name !== "llm");
  await bench.button("Compare strategies").click();
  await expect(bench.sentence).toContainText("All verdicts agree: equivalent.");
  await page.reload();
  await expect(page.getByRole("rowheader")).toHaveText(
    strategies.map((name, index) => `${index + 1}. ${name}`),
  );
  await page.getByRole("link", { name: "2. rewrite" }).click();
  await expect(page.getByLabel("Strategy")).toHaveValue("rewrite");
  await expect(bench.verdict).toHaveText("Equivalent");
});

const differing: [string, (text: string) => object][] = [
  ["Formula B", (other) => ({ job: "implies", input: "x > 3", other })],
  ["Goal", (other) => ({ job: "simplify", input: "x > 3", other })],
  ["Predicates", (predicates) => ({ job: "mpa", input: "x > 3", predicates })],
  [
    "Answer",
    (answer) => ({
      job: "exercise",
      input: "x > 1 || x > 3",
      exercise: { kind: "shorter", shorter_than: 5, answers: [answer] },
    }),
  ],
];

test("a comparison shows each text of its runs", async ({ bench, page }) => {
  for (const [label, request] of differing) {
    const ids = [];
    for (const text of ["x > 1", "x > 2", "x > 1"]) ids.push(await stored(page, request(text)));
    await page.goto(`/compare?runs=${ids}`);
    await expect(bench.sentence).toHaveText("These runs have different inputs.");
    const cells = page.locator(`td.text[data-label="${label}"]`);
    await expect(cells).toHaveText(["x > 1", "x > 2", "As in run 1"]);
    await expect(bench.text(label)).toContainText("x > 2");

    await page.goto(`/compare?runs=${ids[0]},${ids[2]}`);
    await expect(page.locator(".asked dt").last()).toHaveText(label);
    await expect(page.locator(".asked dd").last()).toHaveText("x > 1");
  }
});
