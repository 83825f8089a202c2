// Exercises: a lecturer makes one from a run, and a student answers wrongly and then rightly.

import type { Page } from "@playwright/test";
import { expectAccessible } from "../support/access.ts";
import { expect, test } from "../support/fixtures.ts";
import { Workbench } from "../support/workbench.ts";

const DOUBLING = `int main(void) {
  int n = __VERIFIER_nondet_int();
  if (n < 0 || n > 1000) return 0;
  int left = n, done = 0;
  while (left > 0) { left--; done += 2; }
  assert(done == 2 * n);
}`;

async function make(bench: Workbench, fields: Record<string, string>): Promise<void> {
  await bench.button("Share").click();
  await bench.button("Make exercise").click();
  const dialog = bench.page.getByRole("dialog", { name: "Make an exercise" });
  for (const [label, text] of Object.entries(fields)) await dialog.getByLabel(label).fill(text);
  await bench.button("Make the exercise").click();
}

async function answer(bench: Workbench, label: string, text: string, grade: string): Promise<void> {
  await bench.text(label).fill(text);
  await bench.button("Check answer").click();
  await expect(bench.verdict).toHaveText(grade);
}

/** All that a page is sent, but for the assets, which are the same for everyone. */
async function overhear(page: Page): Promise<string[]> {
  const heard: string[] = [];
  await page.route(
    (url) => !url.pathname.startsWith("/assets/"),
    async (route) => {
      const response = await route.fetch();
      heard.push(JSON.stringify(response.headers()) + (await response.text()));
      await route.fulfill({ response });
    },
  );
  return heard;
}

test("a student finds a loop's invariant, and is never sent it", async ({ bench, browser }) => {
  await bench.open("Verify");
  await bench.paste("Program", DOUBLING);
  await bench.run("Safe");
  const source = new URL(bench.page.url()).pathname.slice("/r/".length);
  const { result } = await (await bench.page.request.get(`/api/v1/runs/${source}`)).json();
  await make(bench, { Title: "Twice <b>n</b>", Prompt: "Relate `done` to `left`." });
  await bench.page.waitForURL(/\/x\//);

  const context = await browser.newContext();
  const page = await context.newPage();
  const [student, heard] = [new Workbench(page), await overhear(page)];
  await page.goto(bench.page.url());
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Twice <b>n</b>");
  const field = "Invariant of the loop at line 5";
  await answer(student, field, "done == m", "Not understood");
  await answer(student, field, "left == 0", "Initiation fails");
  await answer(student, field, "left >= 0", "Safety fails");
  await answer(student, field, "left == n && done == 0", "Consecution fails");
  const done = student.region("Consecution").getByRole("row", { name: "done" });
  await expect(done.getByRole("cell")).toHaveText(["0", "2"]);
  await expectAccessible(page);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 375, height: 700 });
  await expectAccessible(page);

  expect(heard.join()).toContain('"grade":"posed"');
  for (const secret of [source, result.c.invariants[0].text, "check-sat"]) {
    expect(heard.join()).not.toContain(secret);
  }

  await answer(student, field, "left >= 0 && done + 2 * left == 2 * n", "Correct");
  expect(await student.download(student.button("Download proof"))).toContain("; Consecution");
  await student.button("Copy link to this attempt").click();
  await page.goto((await student.clipboard()).replace("/x/", "/r/"));
  await expect(student.verdict).toHaveText("Correct");
  await expect(student.text(field)).toHaveValue(/^left >= 0/);
  expect(heard.join()).not.toContain(source);
  await context.close();
});

test("a limit that cannot be met is refused, and a formula is graded", async ({ bench, page }) => {
  await bench.open("Simplify");
  await bench.paste("Formula", "x >= 3 || x >= 5 && y > 0");
  await bench.run("Equivalent");
  await make(bench, { "Shorter than": "2" });
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("shorter than 2");
  await expectAccessible(page);
  await page.getByLabel("Shorter than").fill("6");
  await bench.button("Make the exercise").click();

  await answer(bench, "Your formula", "x > 3", "Not equivalent");
  await expect(bench.region("The formula implies your answer").getByLabel("x")).toHaveValue("3");
  await expectAccessible(page);
  await answer(bench, "Your formula", "x >= 3 + 0", "Too long");
  await bench.text("Your formula").fill("x > 2");
  await expect(page.locator(".run")).toHaveClass(/stale/);
  await answer(bench, "Your formula", "x > 2", "Correct");
  await expect(page.locator(".run")).not.toHaveClass(/stale/);

  await bench.text("Your formula").fill("x > 9");
  await expect(bench.verdict).toHaveCount(0);
  await expect(bench.region("Your attempt")).toContainText("it is not checked yet");
});

test("a Lustre invariant may speak of a called node", async ({ bench }) => {
  await bench.open("Verify");
  await bench.paste(
    "Program",
    `node Natural() returns (N: int); let N = 0 -> pre N + 1; tel
node Top() returns (OK: bool); let OK = Natural() <> -1; tel`,
  );
  await bench.run("Safe");
  await make(bench, {});
  await answer(bench, "Invariant of Top", "OK", "Consecution fails");
  const counter = bench.region("Consecution").getByRole("row", { name: /^Natural_1\.N/ });
  await expect(counter.getByRole("cell")).toHaveText(["-2", "-1"]);
  await answer(bench, "Invariant of Top", "Natural_1.N >= 0", "Correct");
});
