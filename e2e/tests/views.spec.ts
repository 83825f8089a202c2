// Every view meets the accessibility rules and fits its window, in both themes.

import { expectAccessible } from "../support/access.ts";
import { test } from "../support/fixtures.ts";
import { tours } from "../support/views.ts";

// Colours do not depend on the width, so two screens cover both themes and both layouts.
const SCREENS = [
  { colorScheme: "dark", width: 375, height: 700 },
  { colorScheme: "light", width: 1360, height: 850 },
] as const;

for (const [name, tour] of Object.entries(tours)) {
  test(`views: ${name}`, async ({ bench, page }) => {
    await bench.open();
    await tour(bench, async (view) => {
      for (const { colorScheme, width, height } of SCREENS) {
        await page.emulateMedia({ colorScheme });
        await page.setViewportSize({ width, height });
        await test.step(`${view}, ${colorScheme}`, () => expectAccessible(page));
      }
    });
  });
}
