// The lazy SMT loop: stepping through it, its switches, and a long recording.

import { expectAccessible } from "../support/access.ts";
import { expect, test } from "../support/fixtures.ts";

const LOOP = "The lazy SMT loop";

/** Five pigeons, and four numbers for them. */
function pigeons(): string {
  const all = [0, 1, 2, 3, 4];
  const bounds = all.map((i) => `x${i} >= 1 && x${i} <= 4`);
  const pairs = all.flatMap((i) => all.slice(0, i).map((j) => `x${i} < x${j} || x${j} < x${i}`));
  return [...bounds, ...pairs].join("\n");
}

test("the counter goes from clauses to a learned clause", async ({ bench, page }) => {
  await bench.open();
  await bench.chooseExample("The counter, one step");
  await bench.run("Unsatisfiable");
  const [loop, clauses, theory] = [
    bench.group(LOOP),
    bench.region("Clauses"),
    bench.region("Theory"),
  ];
  const sentence = loop.locator(".narration");
  await expect(sentence).toContainText("Can OK be false at the first step?");
  await expect(clauses).toContainText("C = pC + 1");
  await loop.press("ArrowRight");
  await expect(clauses).not.toContainText("C = pC + 1");
  await loop.press("ArrowRight");
  await expect(clauses.locator(".clause:has(.true)")).toHaveCount(6);
  await bench.button("Check").click();
  await expect(sentence).toContainText("Substituting");
  await expect(theory.locator(".derived").last()).toContainText("pC <");
  await expectAccessible(page);

  await bench.button("Learn").click();
  await expect(theory.locator(".needed")).toHaveCount(3);
  await expect(clauses.locator(".new .false")).toHaveCount(3);
  const step = Number(await loop.getByRole("slider").inputValue()) + 1;
  await expect(page).toHaveURL(new RegExp(`\\?step=${step}$`));
  await page.reload();
  await expect(sentence).toContainText("minimal inconsistent subset");
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 375, height: 700 });
  await expectAccessible(page);
  await loop.press("End");
  await expect(sentence).toContainText("Round 3: the SAT solver finds no model");
  expect(await bench.download(bench.button("Download proof"))).toContain("(check-sat)");
});

test("switches, case and property change what is run", async ({ bench, page }) => {
  await bench.open("Explain");
  const program = "node N() returns (natural, low: bool); var n: int;";
  await bench.paste(
    "Formula or program",
    `${program}\nlet n = 0 -> pre n + 1; natural = n >= 0; low = n < 2; tel`,
  );
  await page.getByLabel("Guarded constraints").uncheck();
  await page.getByRole("combobox", { name: "Case" }).selectOption("induction step");
  await page.getByRole("combobox", { name: "Property" }).selectOption("low");
  await bench.run("Satisfiable");
  await expect(bench.sentence).toContainText("The induction step fails for low");
  await expect(page.getByRole("table", { name: "Model" })).toContainText("n@1");
  const settings = page.getByRole("table", { name: "Rounds by setting" });
  await expect(settings.getByRole("row")).toHaveCount(5);
  await expect(settings).toContainText("Elimination alone (this run)");

  await bench.paste("Formula or program", "x * y > 0");
  await bench.run("Bad input");
  await expect(bench.result).toContainText("nonlinear multiplication is not supported");
});

test("a long recording says that it was cut, and draws few rows", async ({ bench }) => {
  await bench.open("Explain");
  await bench.paste("Formula or program", pigeons());
  await bench.run("Unsatisfiable");
  const loop = bench.group(LOOP);
  await expect(loop).toContainText("The recording was cut.");
  await loop.press("End");
  await expect(loop).toContainText("Step 2,000 of 2,000");
  await expect(loop.getByRole("list", { name: "Learned clauses" }).locator("li")).toHaveCount(40);
  for (let step = 0; step < 30; step++) await loop.press("ArrowLeft");
  await bench.button("Learn").click();
  await expect(loop.locator(".clause.new")).toBeInViewport();
});
