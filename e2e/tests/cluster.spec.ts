// A server whose workers are behind a broker, as the page shows it.

import { type ChildProcess, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expectAccessible } from "../support/access.ts";
import { expect, test } from "../support/fixtures.ts";
import { HARD_SCRIPT } from "../support/inputs.ts";

let folder: string;
let broker: ChildProcess;
let url: string;
let worker: ChildProcess | undefined;

function startWorker(slots: number): void {
  const flags = ["worker", "--nats", url, "--name", "lab-1", "--workers", String(slots)];
  worker = spawn(String(process.env.ENTAIL_BINARY), flags, { env: {}, stdio: "ignore" });
}

test.beforeEach(async ({ server }) => {
  folder = mkdtempSync(join(tmpdir(), "entail-nats-"));
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const started = spawn("nats-server", ["-js", "-sd", folder, "-a", "127.0.0.1", "-p=-1"], { env });
  broker = started;
  for await (const line of createInterface(started.stderr)) {
    url = `nats://${/client connections on (\S+)/.exec(line)?.[1] ?? ""}`;
    if (url !== "nats://") break;
  }
  await server.remove();
  server.environment = { ENTAIL_NATS: url };
  await server.start();
});

test.afterEach(async ({ server }) => {
  for (const process of [worker, broker]) process?.kill("SIGKILL");
  await server.remove();
  server.environment = {};
  rmSync(folder, { recursive: true, force: true });
});

test("a run says why it waits, and the status page shows the workers", async ({ bench, page }) => {
  await bench.open();
  await bench.start();
  await expect(bench.result).toContainText("Waiting for a free worker: none is connected");
  startWorker(2);
  await expect(bench.verdict).toHaveText("Equivalent");

  await page.setViewportSize({ width: 375, height: 700 });
  await page.goto("/status");
  await expect(page.getByRole("row", { name: "lab-1 ready 2" })).toBeVisible();
  await page.route("**/status", async (route) => {
    // The check takes longer than the page stays.
    const response = await route.fetch();
    await route.fulfill({ response, headers: { ...response.headers(), refresh: "" } });
  });
  await page.reload();
  await expectAccessible(page);

  broker.kill("SIGKILL");
  await bench.open();
  await bench.paste("Formula", "p && (p || q)");
  await bench.start();
  await expect(bench.result).toContainText("Waiting for a free worker: the broker is down");
});

test("many files take as many slots as there are", async ({ bench, page, request }) => {
  const status = async () => (await request.get("/api/v1/status")).json();
  startWorker(5);
  await expect.poll(status).toMatchObject({ slots: 5 });
  await bench.open();
  await page.getByLabel("Strategy").selectOption("z3-ctx-solver-simplify");
  await page.getByLabel("Time limit").fill("60");
  const files = [..."abcdef"].map((name) => [`${name}.smt2`, HARD_SCRIPT]);
  await bench.drop(bench.result, Object.fromEntries(files));
  await expect.poll(status).toMatchObject({ running: 5, waiting: 0 });
  await bench.button("Cancel").click();
  await expect(page.getByRole("rowheader")).toHaveCount(6);
});
