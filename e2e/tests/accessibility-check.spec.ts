// The check that the other tests apply to each view, on views whose answer is known.

import { expectAccessible } from "../support/access.ts";
import { expect, test } from "../support/fixtures.ts";

test("text that is fading in counts with its final colour", async ({ bench, page }) => {
  await bench.open();
  await page.locator(".brand").evaluate(({ style }) => {
    // A tenth of the way through a fade that outlasts the test.
    style.animation = "appear 1000s -100s linear";
  });
  await expect(page.locator(".brand")).not.toHaveCSS("opacity", "1");
  await expectAccessible(page);
});

test("text that stays faint is found", async ({ bench, page }) => {
  await bench.open();
  await page.locator(".brand").evaluate(({ style }) => {
    style.opacity = "0.1";
  });
  await expect(expectAccessible(page)).rejects.toThrow("color-contrast");
});

test("a page that is wider than its window is found", async ({ bench, page }) => {
  await bench.open();
  await page.locator("body").evaluate(({ style }) => {
    style.minWidth = "110vw";
  });
  await expect(expectAccessible(page)).rejects.toThrow("wider than the window");
});
