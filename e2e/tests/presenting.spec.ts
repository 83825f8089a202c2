// In the room: large type and a remote, the QR code, exports, and an embed on another origin.

import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import type { APIRequestContext, Locator } from "@playwright/test";
import { expectAccessible } from "../support/access.ts";
import { expect, test } from "../support/fixtures.ts";

const decode: typeof import("jsqr").default = createRequire(import.meta.url)("jsqr");

const IMPLICATION = { job: "implies", input: "x > 0", other: "x > 5" };
const CONFLICT = { job: "explain", input: "(x > 1 || y > 1) && x < 0 && y < 0" };

async function stored(api: APIRequestContext, data: object): Promise<string> {
  const run: { id: string } = await (await api.post("/api/v1/runs?wait=true", { data })).json();
  return run.id;
}

function fontSize(text: Locator): Promise<number> {
  return text.evaluate((element) => Number.parseFloat(getComputedStyle(element).fontSize));
}

/** Reads the code from the pixels on the screen, as a camera would. */
async function scan(code: Locator): Promise<string | undefined> {
  await code.evaluate((image: HTMLImageElement) => image.decode());
  const shot = [...(await code.screenshot())];
  const { pixels, width, height } = await code.page().evaluate(async (bytes) => {
    const bitmap = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const { width, height } = bitmap;
    const canvas = new OffscreenCanvas(width, height).getContext("2d");
    canvas?.drawImage(bitmap, 0, 0);
    return { pixels: canvas?.getImageData(0, 0, width, height).data.join() ?? "", width, height };
  }, shot);
  return decode(Uint8ClampedArray.from(pixels.split(","), Number), width, height)?.data;
}

test("a link opens in large type, a remote steps, and Escape leaves", async ({ bench, page }) => {
  const id = await stored(page.request, CONFLICT);
  await page.goto(`/r/${id}?step=1&present`);
  const scrubber = bench.group("The lazy SMT loop").getByRole("slider");
  await expect(scrubber).toBeInViewport();
  const editor = bench.text("Formula or program");
  const large = await fontSize(editor);
  await expectAccessible(page);

  await editor.click();
  for (const key of ["PageDown", "PageDown", "PageUp"]) await page.keyboard.press(key);
  await expect(scrubber).toHaveValue("1");
  await expect(page).toHaveURL(/step=2&present/);
  await bench.button("Hide input").click();
  await expect(editor).toBeHidden();

  await bench.button("Share").click();
  await expect(bench.text("Link")).toHaveValue(new RegExp(`/r/${id}\\?step=2$`));
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(bench.button("Stop presenting")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page).toHaveURL(/\?step=2$/);
  expect(large).toBeGreaterThan(1.4 * (await fontSize(editor)));
  await page.keyboard.press("PageDown");
  await expect(scrubber).toHaveValue("1");
});

test("the button and P present, but a typed p is text", async ({ bench, page }) => {
  await bench.open("Simplify");
  await bench.paste("Formula", "q && ");
  await page.keyboard.press("p");
  await expect(bench.text("Formula")).toHaveText("q && p");
  await bench.button("Present").click();
  await bench.run("Equivalent");
  await expect(page).toHaveURL(/\/r\/.*\?present=1$/);
  await page.keyboard.press("p");
  await expect(page.getByRole("navigation", { name: "Jobs" })).toBeVisible();
  await page.keyboard.press("p");
  await expect(page.getByRole("navigation", { name: "Jobs" })).toBeHidden();
});

test("Share has a code that scans, and the exports", async ({ bench, page, server }) => {
  const link = `${server.url}/r/${await stored(page.request, IMPLICATION)}`;
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(link);
  await bench.button("Share").click();
  const code = page.getByRole("img", { name: "QR code of the link" });
  expect(await scan(code)).toBe(link);
  await expectAccessible(page);
  await code.click();
  await expect.poll(async () => (await code.boundingBox())?.height).toBeGreaterThan(680);
  await expect(code).toBeInViewport({ ratio: 1 });
  await code.click();

  await page.setViewportSize({ width: 375, height: 700 });
  await page.emulateMedia({ colorScheme: "light" });
  await expectAccessible(page);
  const files = { Markdown: `<${link}>`, LaTeX: "$x > 5$", SVG: "<svg", "Run file": '"request"' };
  for (const [name, part] of Object.entries(files)) {
    expect(await bench.download(page.getByRole("link", { name }))).toContain(part);
  }
});

test("an embed runs inside another origin's page, without storage", async ({ page, server }) => {
  const id = await stored(page.request, IMPLICATION);
  await page.goto(`/r/${id}`);
  await page.getByRole("button", { name: "Share" }).click();
  const code = await page.getByRole("textbox", { name: "Embed" }).inputValue();
  const course = createServer((_, response) => {
    response.setHeader("content-type", "text/html");
    response.end(`<!doctype html><html lang="en"><title>Week 3</title><h1>Week 3</h1>${code}`);
  }).listen(0, "127.0.0.1");
  await once(course, "listening");

  const [faults, posts]: [string[], string[]] = [[], []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.method() === "POST" && posts.push(request.url()));
  await page.addInitScript(() => {
    const get = (): never => {
      throw new DOMException("Access is denied", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, { get });
    }
  });
  try {
    await page.goto(`http://127.0.0.1:${(course.address() as AddressInfo).port}/`);
    const embed = page.frameLocator("iframe");
    const verdict = embed.locator(".verdict .badge");
    const open = embed.getByRole("link", { name: "Open in Entail" });
    await expect(verdict).toHaveText("Fails");
    await embed.getByRole("textbox", { name: "Formula A", exact: true }).fill("x > 9");
    await expect(embed.getByText("before your change")).toBeVisible();
    await expectAccessible(page);
    expect(posts).toEqual([]);

    await embed.getByRole("button", { name: "Run", exact: true }).click();
    await expect(verdict).toHaveText("Holds");
    const [opened] = await Promise.all([page.context().waitForEvent("page"), open.click()]);
    await expect(opened.locator(".verdict .badge")).toHaveText("Holds");
    await opened.close();

    await embed.getByRole("button", { name: "Reset", exact: true }).click();
    await expect(verdict).toHaveText("Fails");
    await expect(embed.getByRole("textbox", { name: "Formula A", exact: true })).toHaveText(
      "x > 0",
    );
    await expect(open).toHaveAttribute("href", `/r/${id}`);
    expect([posts, faults]).toEqual([[`${server.url}/api/v1/runs`], []]);
  } finally {
    course.close().closeAllConnections();
  }
  await page.setViewportSize({ width: 375, height: 480 });
  await page.goto(`/embed/${id}`);
  await expect(page.locator(".verdict .badge")).toHaveText("Fails");
  await expectAccessible(page);
});

test("an exercise can be answered in its embed", async ({ bench, page }) => {
  const exercise = { kind: "shorter" };
  const id = await stored(page.request, { job: "exercise", input: "x > 5 && x > 0", exercise });
  await page.goto(`/embed/${id}`);
  await page.locator("input.answer").fill("x > 5");
  await bench.button("Check answer").click();
  await expect(bench.verdict).toHaveText("Correct");
});
