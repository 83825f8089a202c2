// Phones, keyboards, themes and slow lines.

import { get } from "node:http";
import { buffer } from "node:stream/consumers";
import { expectAccessible } from "../support/access.ts";
import { expect, test } from "../support/fixtures.ts";

/** The bytes of the body as they are sent; `fetch` would decompress them. */
function transferred(url: string, coding: string): Promise<number> {
  return new Promise((resolve, reject) => {
    get(url, { headers: { "accept-encoding": coding } }, (response) => {
      buffer(response).then(({ length }) => resolve(length), reject);
    }).on("error", reject);
  });
}

const screens = {
  "a light desktop": { colorScheme: "light" },
  "a dark phone": { colorScheme: "dark", viewport: { width: 375, height: 700 }, hasTouch: true },
} as const;

for (const [name, screen] of Object.entries(screens)) {
  test.describe(`on ${name}`, () => {
    test.use(screen);

    test("results come into sight, fit and pass the accessibility rules", async ({ bench }) => {
      await bench.open();
      await expect(bench.page.locator(".actions .primary")).toBeInViewport({ ratio: 1 });
      await bench.run("Equivalent");
      await expect(bench.verdict).toBeInViewport();
      await expectAccessible(bench.page);
      await bench.button("Compare strategies").click();
      await expect(bench.sentence).toContainText("All verdicts agree");
      await expectAccessible(bench.page);
      await bench.switchTo("Implies");
      await bench.run("Fails");
      await expectAccessible(bench.page);
      await bench.switchTo("Predicates");
      await bench.run("4 of 5 satisfiable");
      await expectAccessible(bench.page);
      await bench.switchTo("Bounds");
      await bench.run("Tight");
      await expectAccessible(bench.page);
      await bench.chooseExample("The midpoint overflows");
      await bench.run("Unsafe");
      await expectAccessible(bench.page);
    });
  });
}

test("the keyboard alone reaches the editor, runs and leaves it", async ({ bench, page }) => {
  await bench.open();
  await expect(async () => {
    await page.keyboard.press("Tab");
    await expect(bench.text("Formula")).toBeFocused({ timeout: 50 });
  }).toPass({ intervals: [0] });
  await page.keyboard.press("Control+A");
  await page.keyboard.type("p && (p || q)");
  await page.keyboard.press("Control+Enter");
  await expect(bench.text("After")).toHaveText("p");
  await page.keyboard.press("Tab");
  await expect(bench.text("Formula")).not.toBeFocused();

  await bench.button("History").press("Enter");
  await expect(page.getByLabel("Search the history")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(bench.button("History")).toBeFocused();
});

test("the other theme can be chosen, and is remembered", async ({ bench, page }) => {
  await bench.open();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "light dark");
  await bench.button("Switch theme").click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});

test("the first load is under 1.2 MB, with brotli and with gzip", async ({ bench, page }) => {
  const fetched = new Set<string>();
  page.on("request", (request) => fetched.add(request.url()));
  await bench.open();
  await page.waitForLoadState("networkidle");
  expect([...fetched].filter((url) => url.endsWith(".wasm"))).toHaveLength(1);
  for (const coding of ["br", "gzip"]) {
    const sizes = await Promise.all([...fetched].map((url) => transferred(url, coding)));
    const bytes = sizes.reduce((sum, size) => sum + size);
    expect(bytes, coding).toBeGreaterThan(100_000);
    expect(bytes, coding).toBeLessThan(1_200_000);
  }
});

test("the readers of programs are fetched again after a failure", async ({ bench, page }) => {
  await page.route("**/languages_bg.wasm", (route) => route.abort());
  await bench.open("Verify");
  await bench.paste("Program", "node main(x: int) returns (y: int); let y = x; tel");
  await expect(page.getByLabel("Warnings")).toContainText("could not be fetched");
  await bench.button("Simulate").click();
  await expect(bench.button("Try again")).toBeVisible();
  await page.unrouteAll();
  await bench.button("Try again").click();
  await expect(bench.group("Simulation")).toBeVisible();
});
