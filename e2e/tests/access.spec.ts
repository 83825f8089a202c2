// Phones, keyboards, themes and slow lines.

import { expect, test } from "../support/fixtures.ts";
import { firstLoad, transferred } from "../support/transfer.ts";

const screens = {
  "a light desktop": { colorScheme: "light" },
  "a dark phone": { colorScheme: "dark", viewport: { width: 375, height: 700 }, hasTouch: true },
} as const;

for (const [name, screen] of Object.entries(screens)) {
  test.describe(`on ${name}`, () => {
    test.use(screen);

    test("the button and then the result are in sight", async ({ bench }) => {
      await bench.open();
      await expect(bench.page.locator(".actions .primary")).toBeInViewport({ ratio: 1 });
      await bench.run("Equivalent");
      await expect(bench.verdict).toBeInViewport();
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

test("the first load is under 1.2 MB with brotli, and 1.3 MB with gzip", async ({ bench }) => {
  const fetched = await firstLoad(bench);
  expect(fetched.filter((url) => url.endsWith(".wasm"))).toHaveLength(1);
  for (const [coding, most] of Object.entries({ br: 1_200_000, gzip: 1_300_000 })) {
    const bytes = await transferred(fetched, coding);
    expect(bytes, coding).toBeGreaterThan(100_000);
    expect(bytes, coding).toBeLessThan(most);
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

test("the header keeps each of its rows whole, at any width", async ({ bench, page }) => {
  await bench.open();
  for (let width = 320; width <= 1440; width += 20) {
    await page.setViewportSize({ width, height: 700 });
    const [tabs, others, overflow] = await page.evaluate(() => {
      const rows = (selector: string): number => {
        const boxes = [...document.querySelectorAll(selector)].map((e) =>
          e.getBoundingClientRect(),
        );
        return new Set(boxes.map(({ top, height }) => Math.round(top + height / 2))).size;
      };
      const overflow = document.documentElement.scrollWidth - innerWidth;
      return [rows(".jobs button"), rows(".brand, .tools > *"), overflow];
    });
    expect([tabs, others, overflow], `${width} px`).toEqual([width < 704 ? 2 : 1, 1, 0]);
  }
});
