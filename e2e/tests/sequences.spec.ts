// Viper's sequences: claims, counterexamples, the two encodings, and many checks.

import { expectAccessible } from "../support/access.ts";
import { expect, test } from "../support/fixtures.ts";

const CLAIMS = `method split(s: Seq[Int], n: Int)
  requires s == Seq(4, 7)
  ensures |s ++ s| == 4
  ensures s[0] == s[1]
`;

const LOOP = `(declare-fun f (Int) Int)
(declare-fun left (Int) Int)
(declare-fun right (Int) Int)
(assert (forall ((i Int))
  (! (= (f i) (f (left i)) (f (right i))) :pattern ((f i)) :qid doubling)))
(assert (> (f 0) 0))
(check-sat)`;

/** Each check is unsatisfiable, but for every fiftieth. */
function script(checks: number): string {
  const check = (_: unknown, index: number): string => {
    const length = `(Seq_length (Seq_append s (Seq_singleton ${index})))`;
    return `(push)(assert (= ${length} ${index % 50 === 49 ? 1 : -index}))(check-sat)(pop)\n`;
  };
  return `(declare-const s (Seq Int))\n${Array.from({ length: checks }, check).join("")}`;
}

test("a false claim has its sequences, and both scripts are saved", async ({ bench, page }) => {
  await bench.open("Sequences");
  await bench.paste("Claims", CLAIMS);
  await expect(bench.text("Claims").locator(".token-keyword").first()).toHaveText("method");
  await bench.run("Fails");
  const failed = bench.region("Check at line 4");
  await expect(failed.getByRole("table", { name: "Counterexample" })).toContainText("Seq(4, 7)");
  await expect(failed).toContainText("Entail evaluated");
  await expect(failed.getByRole("row", { name: "native fails" })).toContainText("MB");
  await expect(page.locator(".sign-safe")).toHaveText("3");
  await expect(page.locator(".sign-unsafe")).toHaveText("4");
  expect(await bench.download(bench.button("Download axioms.smt2"))).toContain(":pattern");
  expect(await bench.download(bench.button("Download native.smt2"))).toContain("seq.len");
  await expectAccessible(page);

  await bench.button("History").click();
  await expect(page.getByRole("dialog")).toContainText("method split");
});

test("a wrong sort or arity is reported as it is typed", async ({ bench }) => {
  await bench.open("Sequences");
  await bench.paste("Claims", "method m(n: Int)\n  ensures |n| == 0");
  await expect(bench.group("Claims").locator(".problem")).toContainText("Line 2");
  await bench.paste("Claims", "(declare-const s (Seq Int))\n\n(assert (= s (Seq_take s)))");
  await expect(bench.group("Claims").locator(".problem")).toContainText("Line 3");
  await bench.paste("Claims", script(1));
  await expect(bench.group("Claims").locator(".problem")).toBeHidden();
});

test("encodings are compared by the checks that they decide", async ({ bench, page }) => {
  await bench.open("Sequences");
  await bench.paste("Claims", CLAIMS);
  await bench.button("Compare encodings").click();
  const rows = page.getByRole("table", { name: "Differences" }).locator("tbody tr");
  await expect(rows).toHaveText([/s\[0\] == s\[1\]failsaxioms$/]);
});

test("hundreds of checks are paged and filtered", async ({ bench, page }) => {
  await bench.open("Sequences");
  await bench.paste("Claims", script(200));
  await page.getByLabel("Time limit").fill("60");
  await bench.run("Decided");
  const rows = page.getByRole("list", { name: "Checks" }).locator("> li");
  await expect(rows).toHaveCount(100);
  await page.getByLabel("Show").selectOption("refuted");
  await expect(rows).toHaveCount(4);
  const csv = await bench.download(bench.button("Download CSV"));
  expect(csv.trim().split("\n")).toHaveLength(1 + 2 * 200);
});

test("many files give classes and curves, and a bad one its line", async ({ bench, page }) => {
  await bench.open("Sequences");
  const files = { "a.smt2": script(1), "b.smt2": script(2), "c.vpr": CLAIMS, "d.smt2": "\n(oops" };
  await bench.drop(bench.group("Claims"), files);
  await expect(bench.result).toContainText("Both encodings ran on 3 of 4 files.");
  await expect(page.getByRole("row", { name: "d.smt2" })).toContainText("Line 2");
  await expect(page.getByRole("img", { name: "Sorted ratios" })).toHaveCount(2);
});

test("a matching loop is named", async ({ bench, page }) => {
  await bench.open("Sequences");
  await bench.paste("Claims", LOOP);
  await page.getByLabel("Encoding").selectOption("axioms");
  await page.getByLabel("Time limit").fill("3");
  await bench.run("Unknown");
  const busiest = bench.group("Most instantiated under axioms").getByRole("listitem").first();
  await expect(busiest).toContainText("doubling");
});

test("an answer that a repeat changes is marked", async ({ bench, page, request }) => {
  // No input is unstable on every machine, so a real run is altered on its way to the page.
  const data = { job: "sequences", input: script(2), options: { repeats: 1, measure: true } };
  const run = await (await request.post("/api/v1/runs?wait=true", { data })).json();
  Object.assign(run.result.checks[1].trials[0].repeats[0], {
    answer: "unknown",
    ending: "gave_up",
  });
  await page.route(`**/api/v1/runs/${run.id}`, (route) => route.fulfill({ json: run }));
  await page.goto(`/r/${run.id}`);
  await expect(bench.region("Checks")).toContainText("changed an answer to 1 check.");
  await expect(page.getByRole("button", { name: "unstable" })).toContainText("line 3");
  await expect(bench.group("Repeats under axioms")).toContainText("The answer changes");
  await expect(bench.group("Repeats under native")).toContainText("The answer stays");
});

test.describe("on a dark phone", () => {
  test.use({ colorScheme: "dark", viewport: { width: 375, height: 700 } });

  test("measured and repeated checks fit, as do the tabs", async ({ bench, page }) => {
    await bench.open("Sequences");
    for (const tab of await page.getByRole("navigation").getByRole("button").all()) {
      await expect(tab).toBeInViewport({ ratio: 1 });
    }
    await bench.paste("Claims", script(3));
    await page.getByLabel("Measure").check();
    await page.getByLabel("Repeat").fill("2");
    await bench.run("Decided");
    await expect(bench.group("Repeats under native").getByRole("listitem")).toHaveCount(3);
    await expect(bench.region("Checks")).toContainText("No answer changed");
    const experiment = bench.region("Native against axioms");
    await expect(experiment).toContainText("3 (100%)");
    await expect(experiment.locator(".mark")).toHaveCount(6);
    await expectAccessible(page);
  });
});
