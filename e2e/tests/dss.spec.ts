// Summary synthesis: the block graph, and the stepper that plays the messages along it.

import { expectAccessible } from "../support/access.ts";
import { expect, test } from "../support/fixtures.ts";
import type { Workbench } from "../support/workbench.ts";

const program = (claim: string): string => `int main(void) {
  int x = 0;
  int y = 0;
  while (x < 3) {
    x = x + 1;
    y = y + 2;
  }
  assert(${claim});
}`;
const [SAFE, UNSAFE] = [program("y == 2 * x"), program("y != 6")];

async function choose(bench: Workbench, text: string): Promise<void> {
  await bench.open("Verify");
  await bench.paste("Program", text);
  await bench.page.getByLabel("Engine").selectOption("dss");
}

test("the engine and its option are offered for C alone", async ({ bench, page }) => {
  const [engine, trim] = [page.getByLabel("Engine"), page.getByRole("combobox", { name: /^Trim/ })];
  await choose(bench, SAFE);
  await trim.selectOption("off");
  await engine.selectOption("pdr");
  await expect(trim).toBeHidden();
  await bench.run("Safe");

  await engine.selectOption("dss");
  await trim.selectOption("off");
  await bench.paste("Program", "node main(x: int) returns (y: bool); let y = x = x; check y; tel");
  await expect(engine).toHaveValue("auto");
  await expect(engine).not.toContainText("dss");
  await bench.run("Safe");
});

test("messages go both ways, and light the lines of their block", async ({ bench, page }) => {
  await choose(bench, UNSAFE);
  await bench.run("Unsafe");
  const [stepper, graph] = [bench.group("Messages"), bench.group("Block graph")];
  await expect(graph.locator(".node", { hasText: /B\d loop/ })).toContainText("lines 4–6");

  const exported = await bench.download(bench.button("Download messages"));
  const count = exported.trim().split("\n").length;
  const seen = new Set<string>();
  for (let step = 1; step <= count; step++) {
    await expect(stepper).toContainText(`Step ${step} of ${count}`);
    const sentence = await stepper.locator(".narration").innerText();
    const isBackward = sentence.includes("violation condition");
    await expect(graph.locator(".transit.backward")).toHaveCount(isBackward ? 1 : 0);
    seen.add(isBackward ? "backward" : "forward");
    if (sentence.includes("(loop at line 4)")) {
      await expect(page.locator(".in-block")).toContainText(["while", "x + 1", "y + 2"]);
      seen.add("loop");
    }
    await stepper.press("ArrowRight");
  }
  expect([...seen].sort()).toEqual(["backward", "forward", "loop"]);
  await expect(bench.text("Sent")).not.toContainText("assert");
  await stepper.getByRole("button", { name: "SMT-LIB" }).click();
  await expect(bench.text("Sent")).toContainText(/\((declare-|assert)/);
});

test("the stepper plays, pauses, scrubs and links to a step", async ({ bench, page }) => {
  await page.clock.install();
  await choose(bench, UNSAFE);
  await bench.run("Unsafe");
  const stepper = bench.group("Messages");
  const scrubber = stepper.getByRole("slider");
  await page.clock.pauseAt(Date.now() + 60_000);
  await stepper.press("Space");
  await expect(scrubber).toHaveValue("1");
  await page.clock.runFor(1300);
  await expect(scrubber).toHaveValue("2");
  await stepper.getByRole("button", { name: "Pause" }).click();
  await page.clock.runFor(5000);
  await expect(scrubber).toHaveValue("2");
  await page.clock.resume();
  await stepper.press("End");
  await expect(stepper.getByRole("button", { name: "Next" })).toBeDisabled();
  await stepper.press("Home");
  await expect(stepper.getByRole("button", { name: "Back" })).toBeDisabled();

  await scrubber.fill("1");
  await bench.group("Trace").press("Home");
  await expect(page).toHaveURL(/\?message=2&trace1=1$/);
  await page.reload();
  await expect(stepper).toContainText("Step 2 of");
  await expect(bench.group("Trace")).toContainText("Step 1 of");

  await stepper.getByRole("button", { name: "Copy link to this step" }).click();
  const link = await bench.clipboard();
  await page.goto(link);
  await expect(scrubber).toBeInViewport();
  await expect(scrubber).toHaveValue("1");
  await page.goto(link.replace("/r/", "/embed/").replace("=2", "=999999"));
  await expect(stepper.getByRole("button", { name: "Last" })).toBeDisabled();
});

test("a message shows what trimming saved, and opens in Simplify", async ({ bench, page }) => {
  await choose(bench, SAFE);
  await bench.run("Safe");
  const length = async (pane: string): Promise<number> =>
    Number(/([\d,]+) characters/.exec(await bench.group(pane).innerText())?.[1]?.replace(",", ""));
  expect(await length("Sent")).toBeLessThan(await length("Untrimmed"));
  await bench.button("Open in Simplify").click();
  await expect(page.getByLabel("Keep").first()).toHaveValue("the symbols I pick");
  await bench.start();
  await expect(bench.text("After")).toBeVisible();
});

test("one click compares trimmed with untrimmed", async ({ bench, page }) => {
  await choose(bench, SAFE);
  await bench.button("Compare trimming").click();
  await expect(bench.sentence).toContainText("All verdicts agree: safe.");
  await expect(page.locator('td[data-label="Trim"]')).toHaveText(["exact", "off"]);
  await expect(page.getByText(/With trimming, the blocks sent \d+% of the bytes/)).toBeVisible();
  await page.getByRole("link", { name: "2. dss" }).click();
  await expect(bench.group("Messages")).toContainText("Trimming is off.");
  await expect(bench.group("Untrimmed")).toBeHidden();
});

test("a recording that was cut says so", async ({ bench, page }) => {
  await choose(bench, SAFE);
  await bench.run("Safe");
  await expect(bench.group("Messages")).not.toContainText("was cut");
  // Reaching the cap takes the engine too long for a test, so the stored run is cut on its way.
  await page.route("**/api/**/runs/*", async (route) => {
    const json = await (await route.fetch()).json();
    json.result.c.dss.messages.length = 1;
    json.result.c.dss.is_cut = true;
    await route.fulfill({ json });
  });
  await page.reload();
  await expect(bench.group("Messages")).toContainText(/was cut\. .*first 1 of \d+ messages/);
});

const screens = {
  "a light desktop": { colorScheme: "light", reducedMotion: "no-preference" },
  "a dark, still phone": { colorScheme: "dark", reducedMotion: "reduce" },
} as const;

for (const [name, media] of Object.entries(screens)) {
  test(`on ${name}, the view fits and passes the accessibility rules`, async ({ bench, page }) => {
    const isStill = media.reducedMotion === "reduce";
    await page.emulateMedia(media);
    if (isStill) await page.setViewportSize({ width: 375, height: 700 });
    await choose(bench, UNSAFE);
    await bench.run("Unsafe");
    const token = page.locator(".token").first();
    await expect(token).toHaveCSS("animation-name", isStill ? "none" : "travel");
    await expectAccessible(page);
  });
}
