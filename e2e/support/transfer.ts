// What the page costs on a slow line.

import { get } from "node:http";
import { buffer } from "node:stream/consumers";
import type { Workbench } from "./workbench.ts";

/** The addresses that a first visit fetches. */
export async function firstLoad(bench: Workbench): Promise<string[]> {
  const fetched = new Set<string>();
  bench.page.on("request", (request) => fetched.add(request.url()));
  await bench.open();
  await bench.page.waitForLoadState("networkidle");
  return [...fetched];
}

/** The bytes of the bodies as they are sent; `fetch` would decompress them. */
export async function transferred(urls: string[], coding: string): Promise<number> {
  const size = (url: string): Promise<number> =>
    new Promise((resolve, reject) => {
      get(url, { headers: { "accept-encoding": coding } }, (response) => {
        buffer(response).then(({ length }) => resolve(length), reject);
      }).on("error", reject);
    });
  return (await Promise.all(urls.map(size))).reduce((sum, bytes) => sum + bytes);
}
