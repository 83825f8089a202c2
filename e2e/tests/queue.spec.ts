// A busy server, as the page shows it.

import { expect, test } from "../support/fixtures.ts";
import { HARD_SCRIPT } from "../support/inputs.ts";

test.afterEach(async ({ server }) => {
  await server.remove();
  server.environment = {};
});

test("a waiting run shows its place, and a full queue explains itself", async ({
  bench,
  page,
  request,
  server,
}) => {
  await server.remove();
  server.environment = { ENTAIL_WORKERS: "1", ENTAIL_QUEUE_LIMIT: "6", ENTAIL_FIRST_TRY: "0" };
  await server.start();
  await bench.open("Solve");
  const first = page.waitForRequest("**/api/v1/runs");
  await bench.run("Satisfiable");
  const name = (await first).headers()["entail-client"] ?? "";
  expect(name).not.toBe("");

  const startHard = async (): Promise<() => Promise<unknown>> => {
    const data = { job: "solve", input: HARD_SCRIPT, options: { timeout: 60 } };
    const headers = { "entail-client": name };
    const run = await (await request.post("/api/v1/runs?fresh=true", { data, headers })).json();
    const authorization = `Bearer ${run.token}`;
    return () => request.post(`/api/v1/runs/${run.id}/cancel`, { headers: { authorization } });
  };
  const [cancelRunning, cancelWaiting] = [await startHard(), await startHard()];
  await page.reload();
  await bench.paste("Script", "(check-sat)");
  await bench.start();
  await expect(bench.result).toContainText(/free worker: number 2 in line, about \d+ (s|min)/);
  await expect(bench.result.locator(".badge")).toHaveText("Waiting");

  await bench.paste("Script", "(assert false) (check-sat)");
  await page.locator(".actions .primary").click();
  await expect(page.getByRole("alert")).toContainText(
    "Too many of your runs are waiting; try again in 5 s.",
  );
  await cancelWaiting();
  await expect(bench.result).toContainText("next in line");
  await cancelRunning();
  await expect(bench.verdict).toHaveText("Satisfiable");
});

test("a repeated run shares its result, but a comparison is timed anew", async ({
  bench,
  page,
  request,
}) => {
  await bench.open();
  await bench.paste("Formula", "x >= 3 || x >= 5");
  await bench.run("Equivalent");
  await bench.run("Equivalent");
  await bench.result.getByText("Statistics").click();
  await expect(bench.result).toContainText("for an identical run");

  const runs = async (): Promise<number[]> => {
    const metrics = await (await request.get("/metrics")).text();
    const names = ["runs_shared_total", "runs_waiting", "runs_running"];
    return names.map((name) =>
      Number(new RegExp(`^entail_${name} (\\d+)`, "m").exec(metrics)?.[1]),
    );
  };
  // Earlier tests on this server may have shared results too.
  const [shared] = await runs();
  expect(shared).toBeGreaterThan(0);
  await bench.button("Compare strategies").click();
  await page.waitForURL(/compare/);
  await expect.poll(runs).toEqual([shared, 0, 0]);
  await page.goBack();
  await bench.button("Compare strategies").click();
  await page.waitForURL(/compare/);
  await expect.poll(runs).toEqual([shared, 0, 0]);
});

test("a proxy's refusal is explained too", async ({ bench, page }) => {
  await bench.open();
  await page.route("**/api/v1/runs", (route) =>
    route.fulfill({ status: 503, headers: { "retry-after": "30" }, body: "<h1>Busy</h1>" }),
  );
  await page.locator(".actions .primary").click();
  await expect(page.getByRole("alert")).toContainText("The server is busy; try again in 30 s.");
});
