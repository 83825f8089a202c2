// The page, in the words that its user would use.

import { readFile } from "node:fs/promises";
import { expect, type Locator, type Page } from "@playwright/test";

/** Past the longest time limit that a test sets, so that a slow machine fails none. */
const LONGEST_RUN_MS = 65_000;

export class Workbench {
  readonly result: Locator;
  readonly verdict: Locator;
  readonly sentence: Locator;

  constructor(readonly page: Page) {
    this.result = page.getByRole("region", { name: "Result", exact: true });
    this.verdict = page.locator(".verdict .badge");
    this.sentence = page.locator(".verdict .sentence");
  }

  async open(job?: string): Promise<void> {
    await this.page.goto("/");
    if (job) await this.switchTo(job);
    await expect(this.page.getByRole("textbox").first()).toBeVisible();
  }

  async switchTo(job: string): Promise<void> {
    await this.page.getByRole("navigation").getByRole("button", { name: job, exact: true }).click();
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** An editor, or a text in the result. */
  text(label: string): Locator {
    return this.page.getByRole("textbox", { name: label, exact: true });
  }

  group(label: string): Locator {
    return this.page.getByRole("group", { name: label, exact: true });
  }

  region(label: string): Locator {
    return this.page.getByRole("region", { name: label, exact: true });
  }

  /** Replaces all of an editor's text, through the clipboard. */
  async paste(label: string, text: string): Promise<void> {
    await this.text(label).click();
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.page.keyboard.press("Control+A");
    await this.page.keyboard.press("Control+V");
  }

  async start(): Promise<void> {
    const before = this.page.url();
    await this.page.locator(".actions .primary").click();
    await this.page.waitForURL((url) => url.pathname.startsWith("/r/") && url.href !== before);
  }

  async run(verdict: string): Promise<void> {
    await this.start();
    await expect(this.verdict).toHaveText(verdict, { timeout: LONGEST_RUN_MS });
  }

  async chooseExample(title: string): Promise<void> {
    await this.button("Examples").click();
    await this.page.getByRole("dialog").getByText(title, { exact: true }).click();
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** The content of the file that the button saves. */
  async download(button: Locator): Promise<string> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), button.click()]);
    return readFile(await download.path(), "utf8");
  }

  async drop(target: Locator, files: Record<string, string>): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle((dropped) => {
      const transfer = new DataTransfer();
      for (const [name, text] of dropped) transfer.items.add(new File([text], name));
      return transfer;
    }, Object.entries(files));
    await target.dispatchEvent("drop", { dataTransfer });
  }
}
