// Horn clauses: errors as one types, definitions, derivations, and the comparison of threads.

import { expect, test } from "../support/fixtures.ts";

const COUNTING = `(declare-rel at (Int))
(declare-var x Int)
(rule (at 0))
(rule (=> (at x) (at (+ x 1))))
(query (at 30))`;

test("a clause that is not Horn is named as one types", async ({ bench, page }) => {
  await bench.open("Verify");
  await bench.paste("Program", COUNTING.replace("(at 0)", "(or (at 0) (at 1))"));
  await expect(page.getByText("it has two heads").first()).toBeVisible();
});

test("safe clauses get definitions, a model and a graph", async ({ bench }) => {
  await bench.open("Verify");
  await bench.chooseExample("Counting to ten");
  await bench.run("Safe");
  await expect(bench.group("Definitions")).toContainText(/loop\(x\) := x (<= 10|< 11)/);
  await bench.button("SMT-LIB").click();
  await expect(bench.group("Definitions")).toContainText("(define-fun loop ((x Int)) Bool");
  const nodes = bench.group("Clause graph").locator(".node text");
  await expect(nodes).toHaveText(["true", "loop", "false"]);
});

test("a long derivation folds", async ({ bench }) => {
  await bench.open("Verify");
  await bench.paste("Program", COUNTING);
  await bench.run("Unsafe");
  const facts = bench.region("Derivation").locator(".fact");
  await expect(facts).toHaveCount(12);
  await bench.button("Show 20 more steps").click();
  const counted = Array.from({ length: 31 }, (_, index) => `at(${30 - index})`);
  await expect(facts).toHaveText(["false", ...counted]);
});

test("threads are compared", async ({ bench }) => {
  await bench.open("Verify");
  // So short that one thread ends in time on any machine.
  await bench.paste("Program", COUNTING.replace("(at 30)", "(at 5)"));
  await bench.button("Compare threads").click();
  await expect(bench.region("Speed-up").locator(".mark")).toHaveCount(3);
});
