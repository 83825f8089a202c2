// Predicates: verdicts, the timeline, strategies side by side, and many queries.

import { expect, test } from "../support/fixtures.ts";
import { example, HARD_SCRIPT } from "../support/inputs.ts";

test("verdicts come with a timeline, a filter and a CSV", async ({ bench, page }) => {
  await bench.open("Predicates");
  await bench.run("4 of 5 satisfiable");
  const verdicts = page.getByRole("table", { name: "Predicates" }).locator(".badge");
  await expect(verdicts).toHaveText(["sat", "sat", "unsat", "sat", "sat"]);
  await expect(page.getByRole("row", { name: "x == 4" })).toContainText("x = 4");

  const calls = bench.group("Solver calls");
  await expect(calls).toContainText("Can any of p1, p2, p3, p4, p5 hold in the context?");
  await calls.press("End");
  await expect(calls).toContainText(/Can p3 hold.*says no.*Settles\s*p3/);

  const csv = await bench.download(bench.button("Download CSV"));
  expect(csv.split("\n")[3]).toBe("p3,3,x < 0,unsat,,");
  await page.getByLabel("Show").selectOption("unsat");
  await expect(verdicts).toHaveText(["unsat"]);

  await bench.paste("Predicates", "x == 2\nx + 1");
  await expect(bench.group("Predicates")).toContainText("Line 2, column 1");
});

test("verdicts fill the table while a hard predicate is still open", async ({ bench, page }) => {
  const [declarations, ...assertions] = HARD_SCRIPT.replace("(check-sat)", "").split("(assert ");
  const hard = assertions.map((text) => text.trim().slice(0, -1).replaceAll("\n", " ")).join(" ");
  await bench.open("Predicates");
  await bench.paste("Context", `${declarations}(assert (bvugt p q))`);
  await bench.paste("Predicates", `(= q (_ bv7 128))\n(and ${hard})`);
  await page.getByLabel("Strategy").selectOption("ls");
  await page.getByLabel("Time limit").fill("60");
  await bench.start();
  const verdicts = page.getByRole("table", { name: "Predicates" }).locator(".badge");
  await expect(verdicts).toHaveText(["sat", "open"]);
  await bench.button("Cancel").click();
});

test("5,000 predicates are shown a page at a time", async ({ bench, page }) => {
  await bench.open("Predicates");
  await bench.paste("Predicates", Array.from({ length: 5000 }, (_, n) => `x > ${n}`).join("\n"));
  await page.getByLabel("Time limit").fill("60");
  await bench.run("5 of 5000 satisfiable");
  await expect(page.getByRole("rowheader")).toHaveCount(100);
  await page.getByLabel("Show").selectOption("sat");
  await expect(page.getByRole("rowheader")).toHaveText(["p1", "p2", "p3", "p4", "p5"]);
});

test("strategies are compared with the linear scan, and a conflict is flagged", async ({
  bench,
  page,
}) => {
  await bench.open("Predicates");
  await bench.button("Compare strategies").click();
  await expect(bench.sentence).toContainText("All verdicts agree");
  const rows = page.getByRole("table", { name: "Strategies" }).locator("tbody tr");
  await expect(rows).toHaveCount(9);
  await expect(rows.nth(2).getByRole("cell").nth(2)).toHaveText("5");
  await expect(rows.nth(2).getByRole("cell").nth(3)).toHaveText("0%");

  // Two verdicts change places, so that the headlines still agree.
  await page.route("**/api/v1/runs/*", async (route) => {
    const run = await (await route.fetch()).json();
    if (run.options.strategy === "oa") {
      run.result.predicates[0].verdict = "unsat";
      run.result.predicates[2].verdict = "sat";
    }
    await route.fulfill({ json: run });
  });
  await page.reload();
  await expect(bench.sentence).toContainText("The strategies disagree on p1, p3");
});

test("many queries run under every strategy, and are plotted", async ({ bench, page }) => {
  await bench.open("Predicates");
  await bench.drop(bench.result, {
    "log.smt2": example("mpa/log.smt2"),
    "one.smt2": "(declare-const p Bool) (check-sat-assuming (p)) (check-sat-assuming ((not p)))",
    "broken.smt2": "(declare-const p Bool)\n(assert (> p 1))",
  });
  await expect(bench.result).toContainText("answered 2 of 3 files, and no verdicts conflict");
  await expect(
    page.getByRole("img", { name: "oa-inc, ms against oa," }).locator(".mark"),
  ).toHaveCount(2);
  await expect(page.getByRole("img", { name: "satisfiable ratio" }).locator(".mark")).toHaveCount(
    8,
  );
  await expect(page.getByRole("row", { name: "broken" })).toContainText("Line 2");
  const csv = await bench.download(bench.button("Download all runs"));
  expect(csv).toMatch(/^log.smt2,ls,4,2,0,[\d.]+,4,,$/m);
});
