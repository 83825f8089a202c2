// A run from its start to its link.

import { expect, test } from "../support/fixtures.ts";
import { example, HARD_SCRIPT } from "../support/inputs.ts";
import { Workbench } from "../support/workbench.ts";

test("a first visit is one click from a result, before beside after", async ({ bench }) => {
  await bench.open();
  await bench.run("Equivalent");
  await expect(bench.sentence).toContainText(/Shortened from \d+ to \d+ characters/);
  const [before, after] = [bench.group("Before"), bench.group("After")];
  await expect(after).toContainText(/\d+ characters/);
  expect((await after.boundingBox())?.y).toBe((await before.boundingBox())?.y);
});

test("a link outlives a killed server, in a new browser", async ({ bench, browser, server }) => {
  await bench.open();
  await bench.paste("Formula", example("simplify/block-summary.smt2").replaceAll("tank", "pump"));
  await bench.page.getByLabel("Strategy").selectOption("contextual");
  await bench.page.getByLabel("Time limit").fill("17");
  await bench.run("Equivalent");
  const sentence = await bench.sentence.innerText();
  await bench.button("Copy link").click();
  const link = await bench.clipboard();

  await server.kill();
  await server.start();
  const context = await browser.newContext();
  const guest = new Workbench(await context.newPage());
  await guest.page.goto(link);
  await expect(guest.sentence).toHaveText(sentence);
  await expect(guest.text("Formula")).toContainText("|pump::level@1|");
  await expect(guest.text("After")).toContainText("pump::flow@1");
  await expect(guest.page.getByLabel("Strategy")).toHaveValue("contextual");
  await expect(guest.page.getByLabel("Time limit")).toHaveValue("17");
  expect(await (await fetch(`${server.url}/metrics`)).text()).toMatch(
    /^entail_run_seconds_count 0$/m,
  );
  await context.close();
});

test("editing a run forks it", async ({ bench, page }) => {
  await bench.open();
  await bench.paste("Formula", "x >= 3 || x >= 5");
  await bench.run("Equivalent");
  const first = page.url();
  await bench.paste("Formula", "y >= 4 && y >= 6");
  await expect(page).toHaveURL("/");
  await expect(bench.result).toContainText("You have changed the input");
  await bench.run("Equivalent");
  await expect(bench.text("After")).toHaveText("y >= 6");
  await page.goto(first);
  await expect(bench.text("Formula")).toHaveText("x >= 3 || x >= 5");
  await expect(bench.text("After")).toHaveText("x >= 3");
});

test("Back and Forward move between runs of different jobs", async ({ bench, page }) => {
  await bench.open("Implies");
  await bench.run("Fails");
  await bench.switchTo("Solve");
  await bench.run("Satisfiable");
  await page.evaluate(() => history.go(-2));
  await expect(bench.verdict).toHaveText("Fails");
  await expect(bench.text("Formula B")).toContainText("bvadd");
  await page.evaluate(() => history.go(2));
  await expect(bench.verdict).toHaveText("Satisfiable");
  await expect(bench.text("Script")).toContainText("quarters");
});

test("a formula nested 20,000 deep is run and shown", async ({ bench, page }) => {
  const depth = 20_000;
  const lets = Array.from({ length: depth }, (_, i) => `(let ((d${i + 1} (not d${i})))\n`);
  const deep = `(declare-const d0 Bool)(assert ${lets.join("")}d${depth}${")".repeat(depth + 1)}`;
  await bench.open();
  await bench.drop(bench.text("Formula"), { "deep.smt2": deep });
  await expect(bench.text("Formula")).toContainText("(not d1)");
  await page.getByLabel("Time limit").fill("60");
  await bench.run("Equivalent");
  await expect(bench.text("Before")).toContainText("let t1");
  await expect(bench.text("After")).toHaveText("d0");
});

test("a result is copied in either notation", async ({ bench }) => {
  await bench.open();
  await bench.paste("Formula", "x >= 3 || x >= 5");
  await bench.run("Equivalent");
  const copy = bench.group("After").getByRole("button", { name: /^Cop/ });
  await expect(bench.text("After")).toHaveText("x >= 3");
  await copy.click();
  expect(await bench.clipboard()).toBe("x: int\nx >= 3");
  await bench.button("SMT-LIB").click();
  await expect(bench.text("After")).toContainText("(assert");
  await copy.click();
  expect(await bench.clipboard()).toContain("(assert (>= x 3))");
});

test("a hard run is cancelled, after a reload too, and the next one works", async ({ bench }) => {
  await bench.open("Solve");
  await bench.paste("Script", HARD_SCRIPT);
  await bench.page.getByLabel("Time limit").fill("60");
  await bench.start();
  await expect(bench.page.getByRole("progressbar")).toBeVisible();
  await bench.page.reload();
  await bench.button("Cancel").click();
  await expect(bench.verdict).toHaveText("Cancelled");
  await bench.paste("Script", "(declare-const n Int)(assert (= (* 3 n) 21))(check-sat)");
  await bench.run("Satisfiable");
  await expect(bench.page.getByRole("table", { name: "Model" })).toContainText("n7");
});

test("a run is followed through a restart of the server", async ({ bench, server }) => {
  await bench.open("Solve");
  await bench.paste("Script", HARD_SCRIPT);
  await bench.page.getByLabel("Time limit").fill("60");
  await bench.start();
  await server.kill();
  await expect(bench.result).toContainText("The server cannot be reached");
  await server.start();
  await expect(bench.result).not.toContainText("The server cannot be reached");
  await bench.button("Cancel").click();
  await expect(bench.verdict).toHaveText("Cancelled");
});

test("an embed shows the run alone, and an unknown link says so", async ({ bench, page }) => {
  await bench.open("Implies");
  await bench.run("Fails");
  await page.goto(page.url().replace("/r/", "/embed/"));
  await expect(bench.verdict).toHaveText("Fails");
  await expect(bench.text("Formula A")).toContainText("bvsgt");
  await expect(page.getByRole("navigation")).toHaveCount(0);
  await page.goto("/r/unknown");
  await expect(page.getByRole("alert")).toContainText(/no .*run/i);
});
