// How long the page takes from a key press to the paint, and to open a stored run.

import type { APIRequestContext, Locator, Page } from "@playwright/test";
import { expect, test } from "../support/fixtures.ts";
import { firstLoad, transferred } from "../support/transfer.ts";

const PRESSES = 15;
const LOADS = 5;
/** Longer than the pause after which the page reads the text. */
const PAUSE_MS = 450;

function lines(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => line(index)).join("\n");
}

const FORMULA = lines(1400, (i) => `(x${i} > ${i} || x${i + 1} + y < ${2 * i}) && y > -${i + 1}`);
const PREDICATES = lines(5000, (i) => `x + ${i % 7} * y == ${i}`);
const LATE_FAILURE = `node Count() returns (ok: bool);
var n: int;
let n = 0 -> pre n + 1; ok = n < 45; tel`;
/** Five meetings of an hour in four hours, which takes the SMT loop many rounds. */
const CROWDED = lines(5, (i) => {
  const apart = lines(i, (j) => `m${i} + 1 <= m${j} || m${j} + 1 <= m${i}`);
  return `m${i} >= 0 && m${i} <= 3\n${apart}`;
});

function report(what: string, samples: number[]): void {
  samples.sort((first, second) => first - second);
  const [median, worst] = [samples[samples.length >> 1], samples.at(-1)];
  console.log(`| ${what} | ${median?.toFixed(0)} ms | ${worst?.toFixed(0)} ms |`);
}

/** The address of the run, once it has ended. */
async function store(api: APIRequestContext, data: object): Promise<string> {
  const { id } = await (await api.post("/api/v1/runs", { data })).json();
  const status = async (): Promise<string> =>
    (await (await api.get(`/api/v1/runs/${id}`)).json()).status;
  await expect.poll(status, { timeout: 60_000 }).toBe("done");
  return `/r/${id}`;
}

/** From each key's time stamp to the first task after the next frame. */
async function presses(target: Locator, key: string): Promise<number[]> {
  const page = target.page();
  await target.focus();
  const samples: number[] = [];
  for (let press = 0; press < PRESSES; press++) {
    const before = await target.textContent();
    const timer = await page.evaluateHandle(() => ({
      painted: new Promise<number>((resolve) => {
        const time = ({ timeStamp }: Event): void => {
          requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
        };
        addEventListener("keydown", time, { once: true, capture: true });
      }),
    }));
    await page.keyboard.press(key);
    samples.push(await timer.evaluate(({ painted }) => painted));
    expect(await target.textContent()).not.toBe(before);
  }
  return samples;
}

/** The longest that a key would have had to wait in each pause, while the text is read. */
async function pauses(editor: Locator): Promise<number[]> {
  const samples: number[] = [];
  for (let pause = 0; pause < LOADS; pause++) {
    await editor.press("Space");
    const longest = await editor.page().evaluate(async (length) => {
      let [last, longest] = [performance.now(), 0];
      for (const end = last + length; last < end; last = performance.now()) {
        await new Promise((resolve) => setTimeout(resolve));
        longest = Math.max(longest, performance.now() - last);
      }
      return longest;
    }, PAUSE_MS);
    samples.push(longest);
  }
  return samples;
}

/** From the start of navigation to the paint of the verdict, with an empty cache. */
async function loads(page: Page, address: string): Promise<number[]> {
  const devtools = await page.context().newCDPSession(page);
  const samples: number[] = [];
  for (let load = 0; load < LOADS; load++) {
    await devtools.send("Network.clearBrowserCache");
    await page.goto(address, { waitUntil: "commit" });
    const painted = await page.evaluate(async () => {
      while (!document.querySelector(".verdict")) await new Promise(requestAnimationFrame);
      await new Promise((resolve) => setTimeout(resolve));
      return performance.now();
    });
    samples.push(painted);
  }
  return samples;
}

test("the first load, and a small run", async ({ bench, page }) => {
  const fetched = await firstLoad(bench);
  for (const coding of ["br", "gzip"]) {
    const kilobytes = Math.round((await transferred(fetched, coding)) / 1000);
    console.log(`first load with ${coding}: ${kilobytes} KB`);
  }
  console.log("| what | median | worst |\n| --- | --- | --- |");
  await bench.run("Equivalent");
  report("opening the run of the first example", await loads(page, page.url()));
});

test("a long formula", async ({ bench, page, request }) => {
  expect(FORMULA.length).toBeGreaterThanOrEqual(50_000);
  const data = { job: "simplify", input: FORMULA, options: { strategy: "rewrite" } };
  report("opening the run of a 50,000-character formula", await loads(page, await store(request, data)));
  report("a key in that formula", await presses(bench.text("Formula"), "Space"));
  report("reading it, at a pause in typing", await pauses(bench.text("Formula")));
});

for (const [stepper, data] of Object.entries({
  PDR: { job: "verify", input: LATE_FAILURE, options: { engine: "pdr", record: true } },
  "The lazy SMT loop": { job: "explain", input: CROWDED },
})) {
  test(`a long trace: ${stepper}`, async ({ bench, page, request }) => {
    const opening = await loads(page, await store(request, data));
    report(`opening a run of over 1,000 steps (${stepper})`, opening);
    await bench.group(stepper).press("End");
    await expect(bench.group(stepper)).toContainText(/Step \d,\d{3} of/);
    report("a step near its end", await presses(bench.group(stepper), "ArrowLeft"));
  });
}

test("many predicates", async ({ bench, page, request }) => {
  const input = "x >= 0 && x <= 2000 && y >= 0 && y <= 100";
  const options = { strategy: "ls-inc", timeout: 30 };
  const data = { job: "mpa", input, predicates: PREDICATES, options };
  report("opening the run of 5,000 predicates", await loads(page, await store(request, data)));
  report("a step in its 1,000 calls", await presses(bench.group("Solver calls"), "ArrowRight"));
  report("a key in those predicates", await presses(bench.text("Predicates"), "Space"));
  report("reading them, at a pause in typing", await pauses(bench.text("Predicates")));
});
