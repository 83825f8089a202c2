// Lustre: errors as one types, proofs marked in the editor, and traces to play with.

import { expect, test } from "../support/fixtures.ts";
import { stored } from "../support/runs.ts";

const PROGRAM = `node total(x: int) returns (sum: int);
var before: int;
let
  before = 0 -> pre sum;
  sum = before + x;
tel
node main(tick: bool) returns (n, twice: int);
let
  n = total(if tick then 1 else 0);
  twice = 2 * n;
  check "small" n < 3;
  check "grows" n >= 0;
tel`;

test("a trace unfolds, and is computed again with no server", async ({ bench, server }) => {
  await bench.open("Verify");
  await bench.paste("Program", PROGRAM);
  await bench.run("Unsafe");
  await server.kill();

  const trace = bench.group("Trace");
  const row = (name: string) =>
    trace.getByRole("row").filter({ has: bench.page.getByTitle(name, { exact: true }) });
  const values = (name: string) => row(name).getByRole("cell");
  await expect(values("n")).toHaveText(["1", "2", "3"]);
  await expect(trace).toContainText("small is false at step 2.");

  await bench.button("total_1").click();
  await trace.getByLabel("tick at step 1").click();
  await expect(values("before")).toHaveText(["0", "1", "1"]);
  await expect(trace).toContainText("No property fails");
  await bench.button("Add step").click();
  expect((await bench.download(bench.button("Download CSV"))).split("\n")).toMatchObject({
    0: "step,tick,n,twice,total_1.x,total_1.sum,total_1.before,property small,property grows",
    4: "3,true,3,6,1,3,2,false,true",
  });

  await bench.button("Diagram").click();
  await expect(values("twice")).toHaveText(["2", "4", "6"]);
  await bench.button("Reset").click();
  await expect(values("tick")).toHaveText(["true"]);
});

test("an edited trace says whether it still breaks its property", async ({ bench, page }) => {
  const input = `node main(r: real) returns (s: real);
let s = r + 1.0; assert r < 100.0; check "small" s < 10.0; check "large" s > -10.0; tel`;
  await page.goto(`/r/${await stored(page, { job: "verify", input })}`);
  const [evidence, r] = [bench.region("small"), page.getByLabel("r at step 0")];
  await expect(evidence).toContainText("This run breaks it.");
  const standings: [string, string][] = [
    ["50.0", "breaks it too, at step 0"],
    ["-50.0", "does not break it"],
    ["1/0", "make no run"],
    ["500.0", "does not break it"],
    ["5o", "make no run"],
  ];
  for (const [value, standing] of standings) {
    await r.fill(value);
    await expect(evidence, value).toContainText(standing);
  }
  await expect(bench.button("Download CSV")).toBeDisabled();
  await bench.button("Reset").click();
  await expect(evidence).toContainText("This run breaks it.");
  await expect(bench.button("Download CSV")).toBeEnabled();
});

test("the editor marks verdicts, and what the open proof needs", async ({ bench, page }) => {
  await bench.open("Verify");
  await bench.paste("Program", PROGRAM);
  await page.getByLabel("Time limit").fill("60");
  await bench.run("Unsafe");
  await expect(page.locator(".sign-unsafe")).toHaveText("11");
  await expect(page.locator(".sign-safe")).toHaveText("12");

  await page.getByRole("button", { name: "grows" }).click();
  await expect(page.locator(".sign-core")).toHaveText(["4", "5", "9"]);
  await bench.text("Program").press("Enter");
  await expect(page.locator(".sign-core")).toHaveCount(0);
});

test("errors show as one types, and a program is simulated without a run", async ({
  bench,
  page,
}) => {
  await bench.open("Verify");
  await bench.paste("Program", "node main(x: int) returns (y: int);\nlet y = z; tel");
  await expect(bench.group("Program")).toContainText("Line 2, column 9");
  await expect(page.locator(".token-keyword").first()).toHaveText("node");

  await bench.paste("Program", "node main(x: int) returns (y: int);\nlet y = x -> pre y + x; tel");
  await bench.button("Simulate").click();
  const simulation = bench.group("Simulation");
  const y = simulation.locator(".track-output td");
  await simulation.getByLabel("x at step 1").pressSequentially("a");
  await expect(simulation.getByLabel("x at step 1")).toHaveAttribute("aria-invalid", "true");
  await simulation.getByLabel("x at step 1").fill("-7");
  await expect(y).toHaveText(["0", "-7", "-7", "-7", "-7", "-7"]);
});

test("engines are compared, and plain induction shows where it fails", async ({ bench, page }) => {
  await bench.open();
  await bench.chooseExample("Where induction fails");
  await bench.run("Unknown");
  const chain = bench.group("Counterexample to induction");
  await expect(chain.getByRole("cell", { name: "-2", exact: true })).toBeVisible();

  await bench.button("Compare engines").click();
  const verdicts = page.getByRole("table", { name: "Runs" }).locator(".badge");
  // Whether an engine for another kind of program proves this one is of no concern.
  const others = Array.from({ length: 6 }, () => /Safe|Unknown/);
  const first = ["Safe", "Unknown", "Unknown", "Safe", "Safe", "Safe"];
  await expect(verdicts).toHaveText([...first, ...others], { timeout: 30_000 });
});

test("the browser's stack holds the deepest nesting that is allowed", async ({ bench }) => {
  await bench.open("Verify");
  const nested = (depth: number) =>
    `node main(x: int) returns (y: int); let y = ${"(".repeat(depth)}x${")".repeat(depth)}; tel`;
  await bench.paste("Program", nested(5000));
  await expect(bench.group("Program")).toContainText("more than 400 levels");

  const caller = (level: number) =>
    `node f${level}(x: int) returns (y: int); let y = ${"- ".repeat(390)}f${level + 1}(x); tel`;
  const callers = Array.from({ length: 98 }, (_, level) => caller(level));
  await bench.paste("Program", `${nested(395).replace("main", "f98")}\n${callers.join("\n")}`);
  await expect(bench.page.locator(".problem")).toHaveCount(0);
  await bench.button("Simulate").click();
  await bench.group("Simulation").getByLabel("x at step 0").fill("7");
  await expect(bench.group("Simulation").locator(".track-output td").first()).toHaveText("7");
});

test("an abridged trace is shown with all its streams", async ({ bench, page }) => {
  const unused = Array.from({ length: 12 }, (_, n) => `u${n}`).join(", ");
  const input = `node main(k, ${unused}: int) returns (n: int);
let n = 0 -> pre n + 1; assert k = 7; check n < 320; tel`;
  const id = await stored(page, { job: "verify", input, options: { engine: "bmc" } });
  const { result } = await (await page.request.get(`/api/v1/runs/${id}`)).json();
  expect(result.trace[320].values).toEqual({ n: "320" });
  await page.goto(`/r/${id}`);
  await expect(bench.result).toContainText("This run breaks it.");
  await expect(bench.group("Trace").getByLabel("k at step 320")).toHaveValue("7");
  await expect(bench.group("Trace").getByLabel("u3 at step 320")).toHaveValue("0");
});
