// Trimming messages: the report, the table, the evidence and the trimmed file.

import { expect, test } from "../support/fixtures.ts";
import { example } from "../support/inputs.ts";

const FORMULA = "org.sosy_lab.cpachecker.cpa.predicate.PredicateCPA";

function withoutFormulas(text: string): unknown[] {
  const messages: { payload: string }[] = JSON.parse(text);
  return messages.map((it) => ({ ...it, payload: { ...JSON.parse(it.payload), [FORMULA]: null } }));
}

test("a dropped file is trimmed, reported and saved", async ({ bench, page }) => {
  const messages = example("trim/ticket-shop.json");
  await bench.open("Trim");
  await bench.paste("Messages", "");
  await bench.drop(bench.group("Messages"), { "messages.json": messages });
  await expect(bench.text("Messages")).toContainText("uniqueBlockId");
  await bench.run("Trimmed");
  await expect(bench.sentence).toContainText("Shortened 5 of 5 formulas in 6 messages");
  await expect(page.getByRole("list", { name: "Formulas by result" })).toContainText("Projection");
  await expect(page.getByRole("row", { name: "Found result" })).toContainText("No formula");

  const trimmed = await bench.download(bench.button("Download messages"));
  expect(trimmed.length).toBeLessThan(messages.length / 2);
  expect(withoutFormulas(trimmed)).toEqual(withoutFormulas(messages));
});

test("a formula shows its proof and opens in the simplifier", async ({ bench }) => {
  await bench.open();
  await bench.chooseExample("CPAchecker's messages");
  await bench.run("Trimmed");
  await bench.button("L1 (2 of 2)").click();
  await expect(bench.text("Before")).toContainText("floor@2");
  await expect(bench.text("After")).toContainText("floor@3");
  await expect(bench.text("After")).not.toContainText("floor@2");
  expect(await bench.download(bench.button("Download proof"))).toContain("(check-sat)");

  await bench.button("Open in Simplify").click();
  await bench.run("Projection");
  await expect(bench.text("After")).not.toContainText("floor@2");
});

test("violation conditions are weakened only on demand", async ({ bench, page }) => {
  await bench.open();
  await bench.chooseExample("CPAchecker's messages");
  const violation = page.getByRole("row", { name: "Violation condition" });
  await page.getByLabel("Weaken").selectOption("postconditions");
  await bench.run("Trimmed");
  await expect(page.getByRole("row", { name: "L0 Post condition" })).toContainText("Weaker");
  await expect(violation).toContainText("Projection");

  await page.getByLabel("Weaken").selectOption("violation conditions too");
  await expect(page.getByText("can cause a false alarm")).toBeVisible();
  await bench.run("Trimmed");
  await expect(violation).toContainText("Weaker");
});

test("a bad line has its place and stops nothing", async ({ bench, page }) => {
  await bench.open("Trim");
  await bench.paste("Messages", `{"payload" <b>}\n${example("trim/lift.jsonl")}`);
  await bench.run("Trimmed");
  await expect(bench.sentence).toContainText("1 message could not be read");
  await expect(page.getByRole("row", { name: "Line 1" })).toContainText("column 12");
  expect(await bench.download(bench.button("Download messages"))).toMatch(/^\{"payload" <b>\}\n/);
});
