// Many files simplified in one go.

import { expect, test } from "../support/fixtures.ts";
import { example, HARD_SCRIPT } from "../support/inputs.ts";

test("files get a table, a box plot and a CSV, and a bad one spoils nothing", async ({
  bench,
  page,
}) => {
  const files = {
    "=bounds.txt": "x >= 3 || x >= 5",
    "broken.smt2": "(declare-const x Int)\n(assert (> x y))",
    "short, already.txt": "p",
    "summary.smt2": example("simplify/block-summary.smt2"),
  };
  await bench.open();
  const chooser = page.waitForEvent("filechooser");
  await bench.button("Many files").click();
  await (await chooser).setFiles(
    Object.entries(files).map(([name, text]) => ({
      name,
      mimeType: "text/plain",
      buffer: Buffer.from(text),
    })),
  );
  await expect(bench.result).toContainText("Simplified 3 of 4 files");
  await expect(page.getByRole("rowheader")).toHaveText(Object.keys(files));
  await expect(page.getByRole("row", { name: "broken" })).toContainText("Line 2, column 14");
  await expect(page.getByRole("img", { name: "Box plot" }).locator("circle")).toHaveCount(3);
  await expect(page.getByRole("figure")).toContainText("and 100%.");

  const cells = await page.getByRole("row", { name: "bounds" }).getByRole("cell").allInnerTexts();
  const csv = (await bench.download(bench.button("Download CSV"))).trimEnd().split(/\r?\n/);
  expect(csv).toHaveLength(5);
  expect(csv[1]).toMatch(new RegExp(`^'=bounds.txt,Equivalent,.*,${cells[1]},${cells[2]},$`));
  expect(csv[3]).toMatch(/^"short, already.txt",Equivalent,(\d+),\1,1/);

  const link = await page.getByRole("link", { name: "bounds" }).getAttribute("href");
  await bench.run("Equivalent");
  await bench.button("Back to the files").click();
  await expect(bench.result).toContainText("Simplified 3 of 4 files");
  await page.goto(String(link));
  await expect(bench.text("After")).toHaveText("x >= 3");
});

test("dropped files run under the chosen options, and can be cancelled", async ({
  bench,
  page,
}) => {
  await bench.open();
  await page.getByLabel("Keep").selectOption("the latest name@index");
  await bench.drop(bench.result, { a: "n@1 == 1 && n@2 == n@1", b: "m@1 > 0 && m@2 == m@1" });
  await expect(page.getByRole("table", { name: "Files" }).locator(".badge")).toHaveText([
    "Projection",
    "Projection",
  ]);

  await page.getByLabel("Keep").selectOption("every symbol");
  await page.getByLabel("Strategy").selectOption("z3-ctx-solver-simplify");
  await page.getByLabel("Time limit").fill("60");
  const hard = Array.from({ length: 8 }, (_, index) => [`${index}.smt2`, HARD_SCRIPT]);
  await bench.drop(bench.result, Object.fromEntries(hard));
  await bench.button("Cancel").click();
  await expect(bench.result).toContainText("8 of 8 files done");
  await expect(page.getByRole("row", { name: "7.smt2" })).toContainText("Cancelled");
});
