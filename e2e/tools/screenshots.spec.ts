// Takes the README's screenshots, into docs/screenshots/.

import { mkdir, writeFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { expect, test } from "../support/fixtures.ts";

const FOLDER = new URL("../../docs/screenshots/", import.meta.url);

test.use({ viewport: { width: 1360, height: 850 } });

/** Playwright itself writes no WebP. */
async function save(page: Page, name: string): Promise<void> {
  await page.mouse.move(0, 0);
  await page.evaluate(() => scrollTo(0, 0));
  await page.waitForTimeout(800);
  const devtools = await page.context().newCDPSession(page);
  const { data } = await devtools.send("Page.captureScreenshot", { format: "webp", quality: 85 });
  await mkdir(FOLDER, { recursive: true });
  await writeFile(new URL(`${name}.webp`, FOLDER), data, "base64");
}

test("simplify", async ({ bench, page }) => {
  await bench.open();
  await bench.chooseExample("An access rule");
  await bench.run("Equivalent");
  await save(page, "simplify");
});

test("verify", async ({ bench, page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await bench.open();
  await bench.chooseExample("The largest element");
  await bench.run("Unsafe");
  await save(page, "verify");
});

test("lesson", async ({ bench, page }) => {
  await page.goto("/lessons/invariants");
  await page.getByRole("textbox", { name: "Your answer" }).fill("i <= 5");
  await bench.button("Check answer").click();
  await expect(bench.verdict).toHaveText("Consecution fails");
  await save(page, "lesson");
});
