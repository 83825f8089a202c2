// The strategy that asks a language model, with a service on loopback and without one.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { expect, test } from "../support/fixtures.ts";

test("without a model, the page says how to set one and the rest works", async ({
  bench,
  page,
}) => {
  await bench.open();
  await page.getByLabel("Strategy").selectOption("llm");
  await expect(page.getByRole("note")).toContainText("start it with ENTAIL_LLM_PROVIDER");
  await page.getByLabel("Prompt").selectOption("short");
  await page.getByLabel("Strategy").selectOption("rewrite");
  await expect(page.getByLabel("Prompt")).toBeHidden();
  await bench.run("Equivalent");
});

test("each attempt shows its reply as text, and why it was rejected", async ({
  bench,
  page,
  server,
}) => {
  const replies = ["<b>Easy:</b> (> x 3)", "(>= y 3)", "```smt2\n(assert (>= x 3))\n```"];
  const questions: string[] = [];
  const service = createServer(async (request, response) => {
    const content = replies[questions.push(await text(request)) - 1];
    const usage = { prompt_tokens: 1200, completion_tokens: 8 };
    response.end(JSON.stringify({ choices: [{ message: { content } }], usage }));
  });
  await once(service.listen(0, "127.0.0.1"), "listening");
  await server.kill();
  server.environment = {
    ENTAIL_LLM_PROVIDER: "openai",
    ENTAIL_LLM_MODEL: "tiny-1",
    ENTAIL_LLM_ENDPOINT: `http://127.0.0.1:${(service.address() as AddressInfo).port}`,
  };
  try {
    await server.start();
    await bench.open();
    await bench.paste("Formula", "x >= 3 || x >= 5");
    await page.getByLabel("Strategy").selectOption("llm");
    await expect(page.getByRole("note")).toHaveText("The formula is sent to the model tiny-1.");
    await page.getByLabel("Prompt").selectOption("short");
    await page.getByLabel("Retries").selectOption("2");
    await bench.run("Equivalent");

    const attempts = bench.region("Attempts").getByRole("listitem");
    await expect(attempts.locator(".badge")).toHaveText([
      "Not implied",
      "Unknown symbol",
      "Accepted",
    ]);
    await expect(bench.group("Reply 1")).toHaveText("<b>Easy:</b> (> x 3)");
    await expect(attempts.first()).toContainText("the proposal false.x = 3");
    await expect(attempts.last()).toContainText("1,200 tokens in, 8 out");
    await expect(bench.text("After")).toHaveText("x >= 3");
    expect(questions[0]).toContain("Write a shorter version");
  } finally {
    service.close();
    await server.kill();
    server.environment = {};
  }
});
