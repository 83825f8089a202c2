// Runs that are made without the page, and answers that are changed on their way to it.

import type { Page } from "@playwright/test";

export interface Run {
  input: string;
  result: { warnings?: object[] } | null;
  versions: { entail: string };
}

/** Gives the id of the run, which has ended. */
export async function stored(page: Page, data: object): Promise<string> {
  return (await (await page.request.post("/api/v1/runs?wait=true", { data })).json()).id;
}

export async function alterRuns(page: Page, alter: (run: Run) => void): Promise<void> {
  await page.route(
    (url) => /\/api\/v1\/runs(\/\w+)?$/.test(url.pathname),
    async (route) => {
      const response = await route.fetch();
      const json = await response.json();
      if (json.result) alter(json);
      await route.fulfill({ response, json });
    },
  );
}
