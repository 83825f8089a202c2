// Every example gives the verdict that the gallery states, and no warning unless it is about one.

import { readdirSync } from "node:fs";
import { expect, test } from "../support/fixtures.ts";
import { example } from "../support/inputs.ts";

interface Example {
  title: string;
  files: string[];
  verdict: string;
  warns?: boolean;
}

const examples: Example[] = JSON.parse(example("gallery.json"));

for (const { title, verdict, warns } of examples) {
  test(`example: ${title}`, async ({ bench }) => {
    await bench.open();
    await bench.chooseExample(title);
    await bench.run(verdict);
    await expect(bench.group("Warnings")).toHaveCount(warns ? 1 : 0);
  });
}

test("the gallery names exactly the files of examples/", () => {
  const folder = new URL("../../examples", import.meta.url);
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const named = new Set(examples.flatMap(({ files }) => files));
  expect([...named].sort()).toEqual(paths.filter((path) => path.includes("/")).sort());
});
