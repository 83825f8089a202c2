// The links of every release's database still show what they did.

import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "../support/fixtures.ts";

type Link = { page: string; verdict?: string; title?: string; deleted?: boolean };

const FOLDER = new URL("../../server/tests/databases/", import.meta.url);

for (const name of readdirSync(FOLDER).filter((file) => file.endsWith(".sqlite"))) {
  test(`the links of ${name} open`, async ({ bench, page, server }) => {
    test.slow(true, "It loads the page anew for each of dozens of links.");
    await server.restore(new URL(name, FOLDER));
    const list = readFileSync(new URL(name.replace(/sqlite$/, "json"), FOLDER), "utf8");
    for (const link of JSON.parse(list) as Link[]) {
      await page.goto(link.page);
      const main = page.getByRole("main");
      if (link.verdict === "Exercise") await expect(bench.button("Check answer")).toBeVisible();
      else if (link.verdict) await expect(bench.verdict.first()).toHaveText(link.verdict);
      if (link.title) await expect(main).toContainText(link.title);
      if (link.deleted) await expect(main).toContainText("has been deleted");
    }
  });
}
