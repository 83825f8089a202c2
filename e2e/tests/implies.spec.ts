// Countermodels to play with, and interpolants.

import { expect, test } from "../support/fixtures.ts";
import { stored } from "../support/runs.ts";

test("an implication is refuted, and edited values recolour it with no server", async ({
  bench,
  server,
}) => {
  await bench.open("Implies");
  await bench.paste("Formula A", "x == 2 && !p");
  await bench.paste("Formula B", "x > 5 || p");
  await bench.run("Fails");
  await server.kill();

  const forward = bench.region("Does A imply B?");
  const b = forward.getByRole("group", { name: "B", exact: true });
  const x = forward.getByLabel("Value of x");
  await expect(x).toHaveValue("2");
  await expect(b).toContainText("is false");
  await expect(b.locator(".mark-false")).toHaveText(["x > 5", "||", "p"]);

  await x.fill("6");
  await expect(b).toContainText("is true");
  await expect(b.locator(".mark-true")).toHaveText(["x > 5", "||"]);
  await expect(b.locator(".mark-false")).toHaveText(["p"]);

  await expect(forward).toContainText("These are your values");

  for (const undefinedValue of ["1/0", "1 div 0", "7 % 0"]) {
    await x.fill(undefinedValue);
    await expect(x).toHaveAttribute("aria-invalid", "true");
    await x.fill("12 div 2");
    await expect(x).toHaveAttribute("aria-invalid", "false");
  }
  await x.fill("six");
  await expect(forward).toContainText("This is not a value of sort int.");
  await expect(b).toContainText("cannot be decided");
  await forward.getByLabel("Value of p").check();
  await expect(b.locator(".mark-true")).toHaveText(["||", "p"]);

  await forward.getByRole("button", { name: "Reset values" }).click();
  await expect(x).toHaveValue("2");
  await expect(b).toContainText("is false");
});

test("a bit-vector with its top bit set shows its other reading", async ({ bench }) => {
  await bench.open("Implies");
  await bench.paste("Formula A", "x: bv8\nx == 200");
  await bench.paste("Formula B", "x > 0");
  await bench.run("Fails");
  const forward = bench.region("Does A imply B?");
  await expect(forward).toContainText("-56 if signed");
  await forward.getByLabel("Value of x").fill("-1");
  await expect(forward).toContainText("255 if unsigned");
});

const refutations: Record<string, [string, string]> = {
  "bit-vectors": ["x, y: bv8\nx > 0 && y > 0", "x + y > 0"],
  functions: ["f(a) == 1 && f(b) == 2", "g(f(a), b) == g(f(b), a)"],
  arrays: ["m[i] == 1 && m[j] == 2", "m[k] > 0"],
  "a division by zero": ["y == 0 && x div y == 7", "x div y == 0"],
  reals: ["3 * r == 1.0", "r > 0.5"],
  floats: ["u: float32\nfp.isNaN(u)", "fp.eq(u, u)"],
  "a declared sort": ["a, b: Node\nnext: (Node) -> Node\nnext(a) == b", "next(b) == a"],
};

test("the page evaluates countermodels as the server did", async ({ bench }) => {
  await bench.open("Implies");
  for (const [theory, [a, b]] of Object.entries(refutations)) {
    await bench.paste("Formula A", a);
    await bench.paste("Formula B", b);
    await bench.run("Fails");
    const captions = bench.region("Does A imply B?").locator(".pane h2 + span");
    await expect(captions, theory).toHaveText(["is true", "is false"]);
  }
});

test("a real takes a fraction, but not one over zero", async ({ bench, page }) => {
  await page.goto(`/r/${await stored(page, { job: "implies", input: "r > 0.5", other: "r > 1" })}`);
  const r = page.getByLabel("Value of r");
  await r.fill("1/0");
  await expect(bench.result).toContainText("This is not a value of sort real.");
  await r.fill("1/3");
  await expect(r).toHaveAttribute("aria-invalid", "false");
});

test("an interpolant comes with the conjuncts that were needed", async ({ bench, page }) => {
  await bench.open("Implies");
  await bench.paste("Formula A", "x < y && y < z && w > 0");
  await bench.paste("Formula B", "z < t -> x < t");
  await page.getByLabel("Find an interpolant").check();
  await bench.run("Holds");
  await expect(bench.text("Interpolant")).toHaveText(/^(?=.*x)(?=.*z)[^ywt]*$/);
  const needed = bench.region("Parts of the premise that were needed").getByRole("listitem");
  await expect(needed).toHaveText(["x < y", "y < z"]);
});
