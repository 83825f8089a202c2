// Lustre's contracts and goals: the call tree, a deadlock, and runs that reach something.

import { expect, test } from "../support/fixtures.ts";

test("the call tree says what each proof relied on", async ({ bench, page }) => {
  await bench.open("Verify");
  await bench.chooseExample("A valve, node by node");
  await expect(page.getByLabel("Compositional")).toBeChecked();
  await bench.run("Safe");
  const rows = page.getByRole("list", { name: "Call tree" }).getByRole("listitem");
  await expect(rows).toHaveCount(3);
  await expect(rows.first()).toContainText("relies on the contract of clamp");
  await expect(rows.first()).toContainText("refined to the body of ramp");
});

test("the trace of a called node opens in the simulator", async ({ bench, page }) => {
  await bench.open("Verify");
  await bench.paste(
    "Program",
    `node inner(x: int) returns (y: int); let y = x; check "natural" y >= 0; tel
node outer() returns (z: int); let z = inner(1); tel`,
  );
  await page.getByLabel("Modular").check();
  await bench.run("Unsafe");
  await expect(bench.group("Trace")).toContainText("natural is false at step 0.");
  await bench.button("Clear").click();
  await expect(bench.result).toContainText("Your edited run does not break it.");
});

test("an unrealizable contract shows its deadlock", async ({ bench, page }) => {
  await bench.open("Verify");
  await bench.chooseExample("An arbiter that cannot be built");
  await expect(page.getByLabel("Realizability")).toBeChecked();
  await bench.run("Unrealizable");
  await expect(bench.text("Guarantees in conflict")).toContainText("grant_a and grant_b");
  await expect(bench.text("Guarantees in conflict")).not.toContainText("starts idle");
  const csv = await bench.download(bench.button("Download CSV"));
  expect(csv).toMatch(/^step,ask_a,ask_b,grant_a,grant_b\n0,true,true,false,false\n1,\w+,\w+,,\n/);
  await page.getByLabel("Compositional").check();
  await expect(page.getByLabel("Realizability")).not.toBeChecked();
});

test("a run to a goal can be edited", async ({ bench }) => {
  await bench.open("Verify");
  await bench.chooseExample("A combination lock");
  await bench.run("Reachable");
  await expect(bench.result).toContainText("This run reaches it.");
  expect(await bench.download(bench.button("Download CSV"))).toMatch(/goal it opens.*,true\n$/s);
  await bench.button("Remove step").click();
  await expect(bench.result).toContainText("Your edited run does not reach it.");
});

test("an unreachable goal has a proof, and a run that is called an example", async ({ bench }) => {
  await bench.open("Verify");
  await bench.paste("Program", "node main(x: int) returns (); let check reachable x > x; tel");
  await bench.run("Unreachable");
  await expect(bench.result).toContainText("No run reaches this goal");
  await expect(bench.group("Example run")).toBeVisible();
});

test("the CSV has the rows and steps that the page does not show", async ({ bench }) => {
  const names = Array.from({ length: 150 }, (_, index) => `v${index}`);
  await bench.open("Verify");
  await bench.paste(
    "Program",
    `node main(x: int) returns (n: int); var ${names.join(", ")}: int;
let n = 0 -> pre n + 1; ${names.map((name) => `${name} = n;`).join(" ")} check "short" n < 39; tel`,
  );
  await bench.run("Unsafe");
  const lines = (await bench.download(bench.button("Download CSV"))).trimEnd().split("\n");
  expect(lines[0]).toBe(["step", "x", "n", ...names, "property short"].join(","));
  expect(lines).toHaveLength(41);
  expect(lines[40]).toMatch(/,39,false$/);
});
