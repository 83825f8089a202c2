// Bounds: the ranges, the region, and the choice of variables.

import { expect, test } from "../support/fixtures.ts";
import { stored } from "../support/runs.ts";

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

const withoutCorners = [
  ["x > 2.5 && y < x", "interval"],
  ["y < -300.5 && x < y + z", "interval"],
  ["x >= 40.0 && x < 90.5 && y < x + z", "interval"],
  ["x - y > 70.5", "zone"],
  ["x + y < -8.5 && x + y > -9.5", "octagon"],
];

test("a region without corners shows its area and each edge", async ({ bench, page }) => {
  for (const [input, domain] of withoutCorners) {
    const options = { domain, variables: ["x", "y"] };
    await page.goto(`/r/${await stored(page, { job: "abstract", input, options })}`);
    const region = bench.region("Region");
    await expect(region.locator(".area"), input).toHaveAttribute("d", /^M[^L]+(L[^L]+){2,}$/);
    const edges = await region.locator(".edge").all();
    expect(edges.length, input).toBeGreaterThan(0);
    for (const edge of edges) await expect(edge, input).toHaveAttribute("d", /L/);
  }
});
