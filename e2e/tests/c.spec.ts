// C: errors as one types, proofs beside their lines, and failing runs to step through.

import { expect, test } from "../support/fixtures.ts";
import { example } from "../support/inputs.ts";
import { alterRuns, stored } from "../support/runs.ts";

const FAILING = `int main(void) {
  int x = __VERIFIER_nondet_int();
  int y = 1;
  if (x == 41) {
    y = x + 1;
  }
  assert(y > 0);
  assert(y != 42);
}`;

test("the text suggests the language, and errors show as one types", async ({ bench, page }) => {
  await bench.open("Verify");
  await bench.paste("Program", "int main(void) {\n  return z;\n}");
  await expect(page.getByLabel("Language")).toHaveValue("C");
  await expect(page.locator(".token-keyword").first()).toHaveText("return");
  await expect(bench.group("Program")).toContainText("Line 2, column 10");

  await page.getByLabel("Language").selectOption("Lustre");
  await expect(bench.group("Program")).toContainText("Line 1, column 1");
  await bench.paste("Program", "(set-logic HORN)");
  await expect(page.getByLabel("Language")).toHaveValue("Horn clauses");
});

test("a failing run is stepped through, and its path opens elsewhere", async ({ bench, page }) => {
  await bench.open("Verify");
  await bench.paste("Program", FAILING);
  await bench.run("Unsafe");
  await expect(page.locator(".sign-safe")).toHaveText(["5", "7"]);
  await expect(page.locator(".sign-unsafe")).toHaveText("8");
  await expect(page.locator(".inputs code")).toHaveText(["x = 41"]);
  expect(await bench.download(bench.button("Download harness"))).toContain("gcc");

  const [lit, variables] = [page.locator(".cm-line.lit"), bench.group("Variables")];
  await expect(lit).toContainText("assert(y != 42)");
  await expect(variables.getByRole("definition")).toHaveText(["41", "42"]);
  await bench.button("First").click();
  await expect(bench.group("Trace")).toContainText("Step 1 of");
  await bench.group("Trace").getByText("int x =").click();
  await expect(lit).toContainText("int x =");
  await page.keyboard.press("ArrowRight");
  await expect(lit).toContainText("int y = 1");
  await expect(variables.locator(".changed")).toHaveText("y1");

  await bench.group("Open this path's formula in").getByText("Solve").click();
  await bench.run("Satisfiable");
});

test("a link to a step opens the failure that it belongs to", async ({ bench, page }) => {
  await bench.open("Verify");
  await bench.paste("Program", FAILING.replace("y > 0", "x != 7"));
  await bench.run("Unsafe");
  const second = page.getByRole("button", { name: /line 8/ });
  await second.click();
  await bench.button("First").click();
  await bench.group("Trace").getByText("y = x + 1").click();
  await expect(page.locator(".narration")).toHaveText("At line 5, in main, y is now 42.");
  await expect(page).toHaveURL(/\?trace2=\d+$/);

  await bench.button("Copy link to this step").click();
  await page.goto(await bench.clipboard());
  await expect(second).toHaveAttribute("aria-expanded", "true");
  await expect(page.locator(".cm-line.lit")).toContainText("y = x + 1");
  await second.click();
  await expect(page).toHaveURL(/\/r\/[^?]+$/);
});

test("an invariant stands beside its loop, and the clauses are safe too", async ({
  bench,
  page,
}) => {
  await bench.open("Verify");
  await bench.paste("Program", example("verify/counting-loop.c"));
  await bench.run("Safe");
  await expect(page.locator(".cm-line:has(.note)")).toContainText(/while.*invariant: .*done/);
  expect(await bench.download(bench.button("Download proof"))).toContain("(check-sat)");

  await page.getByText("Control flow", { exact: true }).click();
  await expect(bench.group("Control-flow graph")).toContainText("left = n");
  await bench.group("Horn clauses").getByText("Horn clauses").click();
  await bench.group("Open them in").getByText("Verify").click();
  await expect(page.getByLabel("Language")).toHaveValue("Horn clauses");
  await bench.run("Safe");
});

test("checks are on until turned off, under the chosen data model", async ({ bench, page }) => {
  await bench.open("Verify");
  await bench.paste("Program", "long x = 2147483647;\nx++;\nif (x == 0)\n  x = 5;\nassert(x);\n");
  await bench.button("Dead code").click();
  await bench.run("Safe");
  await expect(page.locator(".remark-unreachable")).toContainText("x = 5");
  await page.getByLabel("Data model").selectOption("ILP32");
  await bench.run("Unsafe");
  await expect(bench.sentence).toHaveText("Line 2 can overflow.");
  await bench.button("Overflow").click();
  await bench.run("Safe");
  await expect(bench.sentence).toContainText("Not checked: overflow.");
  await page.getByRole("combobox", { name: "Property" }).selectOption("SV-COMP: no-overflow");
  await bench.run("Unsafe");
});

test("nesting that the browser's stack cannot hold is left to the server", async ({ bench }) => {
  await bench.open("Verify");
  const nested = (depth: number, name: string) =>
    `int x = 0;\n${"if (x) ".repeat(depth)}\nx = ${name}${" - x".repeat(190)};`;
  await bench.paste("Program", nested(3_000, "x"));
  await bench.run("Safe");
  await bench.paste("Program", nested(480, "z"));
  await expect(bench.group("Program")).toContainText("Line 3, column 5");
});

test("headers are edited, outlive a reload and travel with the run", async ({ bench, page }) => {
  await bench.open("Verify");
  await bench.paste("Program", '#include "lib/size.h"\nassert(SIZE == 3);');
  await bench.button("Headers").click();
  await bench.button("Add a header").click();
  await bench.button("Add a header").click();
  const name = (number: number) => bench.group(`Header ${number}`).getByLabel("Name");
  await expect(name(1)).toHaveValue("lib/size.h");
  await bench.paste("Header 2", "#define SIZE 3");
  await name(2).fill("lib/size.h");
  await expect(page.getByRole("dialog")).toContainText("Two headers are named lib/size.h.");
  await bench.group("Header 1").getByText("Remove").click();
  await expect(bench.text("Header 1")).toHaveText("#define SIZE 3");
  await bench.drop(bench.text("Header 1"), { "more.h": "int more;" });
  await expect(name(2)).toHaveValue("more.h");

  await page.reload();
  await bench.paste("Program", "in");
  await bench.paste("Program", "assert(1);");
  await bench.run("Safe");
  const link = page.url();
  await page.getByLabel("Language").selectOption("Lustre");
  await expect(page.getByRole("button", { name: "Headers" })).toHaveCount(0);
  await page.goto(link);
  await bench.button("Headers (2)").click();
  await expect(bench.text("Header 1")).toHaveText("#define SIZE 3");
});

test("a depth is offered with bmc, and goes with it", async ({ bench, page }) => {
  await bench.open("Verify");
  await bench.paste("Program", "char n = 0;\nwhile (__VERIFIER_nondet_int()) assert(++n < 30);");
  await expect(page.getByLabel("Depth")).toHaveCount(0);
  await page.getByLabel("Engine").selectOption("bmc");
  await page.getByLabel("Depth").fill("12");
  await bench.run("Unknown");
  await expect(bench.result).toContainText("No run fails within 12 rounds of each loop");
  await page.getByLabel("Engine").selectOption("auto");
  await expect(page.getByLabel("Depth")).toHaveCount(0);
  await bench.run("Unsafe");
});

test("named inputs, calls and long values fit a phone", async ({ bench, page }) => {
  const long = `{${Array.from({ length: 18 }, (_, n) => `.f${n} = ${n}`).join(", ")}}`;
  const place = { line: 2, column: 1, end_line: 2, end_column: 2 };
  const values = { a: "{3, 1, ?}", s: '"<b>hi"', p: "&a[1]", heap1: long };
  const trace = [
    { text: "int r = 0" },
    { text: "call f(3, 4)", kind: "call" },
    { text: "return x + y", depth: 1 },
    { text: "f returns 7", kind: "return" },
    { text: "assert(r != 7)" },
  ].map((at, number) => ({ values, at: { number, place, function: "largest", ...at } }));
  await alterRuns(page, (run) => {
    const result = run.result as { c: object; properties: { failure?: object }[] };
    Object.assign(result.c, { assumptions: ["In `largest`, `a` points to `n` elements."] });
    const given = Object.entries({ n: "0", a: long }).map(([name, value]) => ({ name, value }));
    for (const property of result.properties.filter((it) => it.failure)) {
      const failure = { ...property.failure, given, entry: "largest", stdin: '"5\\n"', steps: 5 };
      Object.assign(property, { failure, trace });
    }
  });
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto(`/r/${await stored(page, { job: "verify", input: FAILING })}`);
  await expect(page.locator(".sentence + p")).toHaveText("In largest, a points to n elements.");
  await expect(page.locator(".inputs")).toHaveText(
    `It fails on calling largest with n = 0 a = ${long} and the standard input "5\\n"`,
  );
  await expect(page.locator("[data-kind]")).toHaveText(["call f(3, 4)", "f returns 7"]);
  await expect(page.getByText("return x + y")).toHaveCSS("padding-left", "12px");
  await expect(bench.group("Variables").getByRole("definition")).toHaveText(Object.values(values));
  for (const box of [bench.group("Variables"), page.locator("html")]) {
    expect(await box.evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
  }
});

test("failures that share their parts are shown whole", async ({ bench, page }) => {
  const comment = "// A long story, with an é in it.\n".repeat(600);
  const input = `${comment}int main(void) {
  int seven = 7, x = __VERIFIER_nondet_int();
  x ^= 1;
  assert(x != 100);
  assert(x != 200);
}`;
  const id = await stored(page, { job: "verify", input });
  const { result } = await (await page.request.get(`/api/v1/runs/${id}`)).json();
  expect(result.properties[1].failure.harness).toBeUndefined();
  await page.goto(`/r/${id}`);
  await page.getByRole("button", { name: "x != 200" }).click();
  await expect(page.locator(".inputs code")).toHaveText(["x = 201"]);
  const harness = await bench.download(bench.button("Download harness"));
  expect(harness).toContain(input);
  expect(harness).toContain("201ULL");
  await bench.group("Trace").getByText("x ^= 1").click();
  await expect(bench.group("Variables").getByRole("definition")).toHaveText(["7", "200"]);
});
