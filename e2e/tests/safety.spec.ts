// What another site can make a browser do, and what a user's text can do to the page.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { APIRequestContext } from "@playwright/test";
import { test as base, expect } from "../support/fixtures.ts";

const REQUEST = { job: "implies", input: "x > 0", other: "x > 5" };
const MARKUP = "=<img class=injected src=x></text><b class=injected>";

const test = base.extend<{ otherSite: string }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it
  otherSite: async ({}, use) => {
    const site = createServer((_, response) => {
      response.setHeader("content-type", "text/html").end("<!doctype html><body>");
    }).listen(0, "127.0.0.1");
    await once(site, "listening");
    await use(`http://127.0.0.1:${(site.address() as AddressInfo).port}/`);
    site.close().closeAllConnections();
  },
});

async function stored(api: APIRequestContext, data: object): Promise<string> {
  const run: { id: string; status: string } = await (
    await api.post("/api/v1/runs?wait=true", { data })
  ).json();
  expect(run.status).toBe("done");
  return run.id;
}

/** In each way that a page has. Gives the status of each answer that the page may read. */
async function post([address, body]: string[]): Promise<number[]> {
  const headers = { "content-type": "application/json" };
  const ways: RequestInit[] = [{ headers }, { headers, mode: "no-cors" }];
  const frame = Object.assign(document.createElement("iframe"), { name: "answer" });
  const form = document.createElement("form");
  Object.assign(form, { action: address, method: "post", enctype: "text/plain", target: "answer" });
  form.append(Object.assign(document.createElement("input"), { name: body }));
  document.body.append(frame, form);
  form.submit();
  const sent = ways.map((way) => fetch(`${address}`, { method: "POST", body: `${body}`, ...way }));
  const answers = await Promise.allSettled(sent);
  return answers.map((answer) => (answer.status === "fulfilled" ? answer.value.status : 0));
}

test("another site can start no run", async ({ page, request, server, otherSite }) => {
  const sent = [`${server.url}/api/v1/runs`, JSON.stringify(REQUEST)];
  const refused = async (status: number): Promise<number> => {
    const metrics = await (await request.get("/metrics")).text();
    return Number(new RegExp(`code="${status}"} (\\d+)`).exec(metrics)?.[1] ?? 0);
  };
  const [forbidden, unasked] = [await refused(403), await refused(405)];
  await page.goto(otherSite);
  expect(await page.evaluate(post, sent)).toEqual([0, 0]);
  // The form and the blind request arrive. For JSON, the browser asks first, and gives up.
  await expect.poll(() => refused(403)).toBe(forbidden + 2);
  expect(await refused(405)).toBe(unasked + 1);

  await page.goto("/lessons");
  expect((await page.evaluate(post, sent))[0]).toBe(202);
});

test("another site can frame only an embed", async ({ page, request, server, otherSite }) => {
  const id = await stored(request, REQUEST);
  const paths = ["/", `/r/${id}`, `/x/${id}`, "/lessons", "/assets/index.html", `/embed/${id}`];
  await page.goto(otherSite);
  await page.setContent(paths.map((path) => `<iframe src="${server.url}${path}"></iframe>`).join());
  await expect(page.frameLocator("iframe >> nth=-1").locator(".verdict .badge")).toBeVisible();
  const shown = page.frames().filter((frame) => frame.url().startsWith(server.url));
  expect(shown.map((frame) => frame.url())).toEqual([`${server.url}/embed/${id}`]);
});

test("no address starts a run", async ({ page, request }) => {
  const id = await stored(request, REQUEST);
  const changes: string[] = [];
  page.on("request", (sent) => sent.method() !== "GET" && changes.push(sent.url()));
  for (const path of [
    `/r/${id}?present`,
    `/x/${id}`,
    `/embed/${id}`,
    `/compare?runs=${id},${id}`,
  ]) {
    await page.goto(path);
    await expect(page.locator(".badge").or(page.getByRole("alert")).first()).toBeVisible();
  }
  for (const path of ["/?job=implies&input=p&run", "/lessons/invariants"]) {
    await page.goto(path, { waitUntil: "networkidle" });
    await expect(page.getByRole("textbox").first()).toBeVisible();
  }
  expect(changes).toEqual([]);
});

test("the page runs no script that is put into it", async ({ page }) => {
  await page.goto("/lessons");
  const refused = await page.evaluate(() => {
    document.body.insertAdjacentHTML("beforeend", `<img src="data:," onerror="window.ran = 1">`);
    return new Promise((resolve) => {
      addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
    });
  });
  expect(refused).toBe("script-src-attr");
});

const name = `|${MARKUP}|`;
const declared = `; ${MARKUP}\n(declare-const ${name} Int)`;
const bounded = `${declared} (assert (< 0 ${name} 5))`;
const HOSTILE = {
  solve: { job: "solve", input: `${bounded} (check-sat) (get-model)` },
  simplify: { job: "simplify", input: `${bounded} (assert (< ${name} 9))` },
  mpa: { job: "mpa", input: bounded, predicates: `(> ${name} 2)` },
  abstract: { job: "abstract", input: bounded },
  explain: { job: "explain", input: `${bounded} (assert (> ${name} 7))` },
  sequences: { job: "sequences", input: `${bounded} (check-sat)` },
  "Horn clauses": {
    job: "verify",
    input: `(declare-fun ${name} (Int) Bool) (assert (${name} 0))
      (assert (forall ((x Int)) (=> (${name} x) (> x 0))))`,
  },
  Lustre: { job: "verify", input: `node n(x: int) returns (); let check "${MARKUP}" x > 0; tel` },
  C: { job: "verify", input: `int main() { assert(sizeof("${MARKUP}") == /* ${MARKUP} */ 1); }` },
};

for (const [job, data] of Object.entries(HOSTILE)) {
  test(`markup and formulas stay text: ${job}`, async ({ bench, page, request }) => {
    await page.goto(`/r/${await stored(request, data)}`);
    await expect(bench.verdict).toBeVisible();
    await bench.result.locator("details").evaluateAll((folds: HTMLDetailsElement[]) => {
      for (const fold of folds) fold.open = true;
    });
    await expect(bench.result).toContainText("<img class=injected");
    await expect(page.locator(".injected")).toHaveCount(0);
    for (const button of await bench.result.getByRole("button", { name: "CSV" }).all()) {
      expect(await bench.download(button)).not.toMatch(/(^|,)"?[=+@]/m);
    }
  });
}
