// Bounds: the ranges, the region, and the choice of variables.

import { expect, test } from "../support/fixtures.ts";

test("bounds are drawn, with the region of two chosen variables", async ({ bench, page }) => {
  await bench.open();
  await bench.chooseExample("Two clocks");
  await bench.run("Tight");
  const rows = page.getByRole("table", { name: "Bounds" });
  await expect(rows.getByRole("row", { name: "acked - sent" })).toContainText(
    /1\/2.*3\s*not attained/,
  );
  await expect(rows.getByRole("row", { name: "now - sent" })).toContainText("unbounded");

  await page.getByLabel("Up").selectOption("sent");
  const region = bench.region("Region").getByRole("img");
  await expect(region).toHaveAccessibleName(
    "The region where 3/2 <= acked < 7, 1 <= sent <= 4, 1/2 <= acked - sent < 3",
  );
  // A parallelogram: its corners are (3/2, 1), (4, 1), (7, 4) and (9/2, 4).
  const outline = String(await region.locator(".area").getAttribute("d"));
  expect(new Set(outline.slice(1).split("L")).size).toBe(4);
  expect(await bench.download(bench.button("Download CSV"))).toContain(
    "sent,1 <= sent <= 4,1,attained,4,attained",
  );
});

test("only numeric variables are on offer, and only those picked are bounded", async ({
  bench,
  page,
}) => {
  await bench.open("Bounds");
  await bench.paste("Formula", "p && 0 <= x && x < y && y <= 9");
  await page.getByRole("combobox", { name: "Variables" }).selectOption("those I pick");
  const offered = bench.group("Variables to bound").getByRole("button");
  await expect(offered).toHaveText(["x", "y"]);
  await offered.last().click();
  await bench.run("Tight");
  await expect(page.getByRole("table", { name: "Bounds" }).getByRole("img")).toHaveAccessibleName(
    "1 <= y <= 9",
  );
});
