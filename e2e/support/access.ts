// What every view must meet: the accessibility rules, and the window's width.

import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

/** Text that is fading in has no settled contrast, and a fade may begin at any moment. */
async function withoutAnimations<T>(page: Page, measure: () => Promise<T>): Promise<T> {
  // The content security policy would refuse a style element.
  const still = await page.evaluateHandle(() => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("*, ::before, ::after { animation-name: none !important }");
    document.adoptedStyleSheets.push(sheet);
    return sheet;
  });
  const measured = await measure();
  await still.evaluate((sheet) => sheet.replaceSync(""));
  return measured;
}

export async function expectAccessible(page: Page): Promise<void> {
  const axe = new AxeBuilder({ page }).withTags(["wcag2a", "wcag2aa"]);
  const { violations } = await withoutAnimations(page, () => axe.analyze());
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual(
    [],
  );
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  expect(overflow, "pixels wider than the window").toBeLessThanOrEqual(0);
}
