// Each lesson, page by page: every run gives what its file says.

import { expectAccessible } from "../support/access.ts";
import { expect, test } from "../support/fixtures.ts";
import { type Expected, lessons } from "../support/lessons.ts";
import type { Workbench } from "../support/workbench.ts";

/** Presses the button, and checks the run that it starts. */
async function run(
  bench: Workbench,
  press: () => Promise<void>,
  expected: Expected,
): Promise<void> {
  const earlier = await bench.page.$(".verdict");
  await press();
  await earlier?.waitForElementState("hidden");
  await expect(bench.verdict).toHaveText(expected.verdict);
  for (const text of expected.shows ?? []) {
    await expect(bench.page.locator(".run")).toContainText(text);
  }
  const stepper = bench.page.locator(".stepper");
  for (const text of expected.narrates ?? []) {
    await expect(async () => {
      await stepper.press("ArrowRight");
      expect(await stepper.locator(".narration").textContent()).toContain(text);
    }).toPass({ intervals: [0], timeout: 20_000 });
  }
}

for (const { title, pages } of lessons) {
  test(`lesson: ${title}`, async ({ bench, page }) => {
    await page.goto("/lessons");
    await page.getByRole("link", { name: title, exact: true }).click();
    for (const [index, written] of pages.entries()) {
      if (index > 0) await page.getByRole("link", { name: "Next page" }).click();
      await expect(page.getByRole("heading", { level: 1 })).toHaveText(written.title);
      if (written.job === "exercise") {
        expect(written.attempts?.at(-1)?.verdict).toBe("Correct");
      } else {
        await run(bench, () => page.locator(".actions .primary").click(), written);
      }
      for (const variation of written.tries ?? []) {
        await run(bench, () => bench.button(variation.label).click(), variation);
        await expect(page.locator(".tries .remark")).toHaveCount(1);
      }
      for (const attempt of written.attempts ?? []) {
        await page.locator("form").getByLabel("Your answer").fill(attempt.answer);
        await run(bench, () => bench.button("Check answer").click(), attempt);
      }
    }
    await expect(page.getByRole("img", { name: "Done" })).toHaveCount(pages.length);
    await expectAccessible(page);
  });
}

test("a lesson's input can be edited, and leaves address and drafts alone", async ({
  bench,
  page,
}) => {
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  await bench.open("Implies");
  await bench.paste("Formula A", "my_draft");
  expect(fetched.join()).not.toContain("lessons.json");
  await page.getByRole("link", { name: "Lessons", exact: true }).click();
  await page.getByRole("link", { name: "The sort matters" }).click();
  await bench.paste("Formula B", "x >= 2");
  await page.keyboard.press("Control+Enter");
  await expect(bench.verdict).toHaveText("Fails");
  await expect(page).toHaveURL("/lessons/implication/3");
  await bench.button("Restore the first input").click();
  await expect(bench.text("Formula B")).toHaveText("x >= 1");

  await page.reload();
  await expect(page).toHaveTitle(/^The sort matters/);
  await expect(page.getByRole("link", { name: "Done: The sort matters" })).toBeVisible();
  await bench.switchTo("Implies");
  await expect(bench.text("Formula A")).toHaveText("my_draft");
});

test("leaving a lesson while its run starts breaks nothing", async ({ bench, page }) => {
  await page.goto("/lessons/implication");
  const held = page.waitForRequest("**/api/v1/runs");
  await page.route("**/api/v1/runs", async (route) => {
    await page.getByRole("link", { name: "Next page" }).click();
    await route.continue();
  });
  await bench.button("Check implication").click();
  await (await (await held).response())?.finished();
  await page.unrouteAll();
  await bench.button("Check implication").click();
  await expect(bench.verdict).toHaveText("Fails");
});

test("a page that no lesson has is not found, and leads to the list", async ({ page }) => {
  for (const place of ["nothing", "smt/0", "smt/99"]) {
    expect((await page.goto(`/lessons/${place}`))?.status()).toBe(404);
    await expect(page.getByRole("alert")).toHaveText("No lesson has a page at this address.");
  }
  expect(await (await page.request.get("/lessons/smt/2")).text()).toContain("How SMT solving");
});
