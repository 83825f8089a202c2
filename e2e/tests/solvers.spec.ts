// The two solvers: choosing one, comparing them, and who confirmed a proof.

import { expect, test } from "../support/fixtures.ts";

const SCRIPT = `(declare-const x Int)
(assert (= (* 2 x) 6))
(check-sat)
(assert (> x 3))
(check-sat)`;

test("a script runs on the chosen solver, and the other confirms it", async ({ bench, page }) => {
  await bench.open("Solve");
  await bench.paste("Script", `${SCRIPT} (get-info :name)`);
  for (const [solver, name, second] of [
    ["z3", "Z3", "Confirmed by cvc5."],
    ["cvc5", "cvc5", "Confirmed by a fresh Z3."],
  ] as const) {
    await page.getByLabel("Solver").selectOption(solver);
    await bench.run("2 checks");
    await expect(bench.text("Output")).toContainText(`(:name "${name}")`);
    await expect(bench.region("Evidence").getByRole("listitem").last()).toContainText(second);
  }
  await page.reload();
  await expect(page.getByLabel("Solver")).toHaveValue("cvc5");
  await bench.paste("Script", "(declare-const x Int) (maximize x)");
  await bench.run("Bad input");
  await expect(bench.sentence).toContainText("no command maximize");
});

test("Compare solvers sets their answers side by side", async ({ bench, page }) => {
  await bench.open("Solve");
  await bench.paste("Script", SCRIPT);
  await bench.button("Compare solvers").click();
  const answers = page.getByRole("table", { name: "Answers by solver" });
  await expect(answers.locator(".badge")).toHaveText(["sat", "sat", "unsat", "unsat"]);
  await expect(bench.sentence).toContainText("All verdicts agree");
  const runs = page.getByRole("table", { name: "Runs" });
  await expect(runs.getByRole("rowheader")).toHaveText(["1. z3", "2. cvc5"]);

  await bench.open("Solve");
  const endless = "(declare-fun f (Int) Int) (assert (forall ((i Int)) (>= (f i) i))) (check-sat)";
  await bench.paste("Script", endless);
  await bench.button("Compare solvers").click();
  await expect(bench.sentence).toHaveText("At line 1, Z3 answers sat and cvc5 unknown.");
});

test("a proof says who confirmed it, and a countermodel alone does not", async ({ bench }) => {
  await bench.open("Implies");
  await bench.paste("Formula A", "x > 3");
  await bench.paste("Formula B", "x > 1");
  await bench.run("Holds");
  await expect(bench.result).toContainText("Proof confirmed by cvc5 and Z3.");
  await bench.paste("Formula B", "x < 1");
  await bench.run("Fails");
  await expect(bench.result).not.toContainText("Proof confirmed");
});
