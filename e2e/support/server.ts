// The real binary, serving on a free port of loopback from a folder of its own.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

export class Server {
  private readonly data = mkdtempSync(join(tmpdir(), "entail-e2e-"));
  private process: ChildProcess | undefined;
  private address = "127.0.0.1:0";

  /** Read at each start. */
  environment: Record<string, string> = {};

  get url(): string {
    return `http://${this.address}`;
  }

  /** A restart keeps the address and the data. Does nothing if the server is up. */
  async start(): Promise<void> {
    if (this.process) return;
    const binary = process.env.ENTAIL_BINARY;
    if (!binary) throw new Error("ENTAIL_BINARY must name the entail binary");
    // The developer's settings stay out, above all a model whose budget a test would spend.
    const inherited = Object.entries(process.env).filter(([name]) => !/^ENTAIL_/.test(name));
    const env = { ...Object.fromEntries(inherited), ...this.environment };
    const child = spawn(binary, ["serve", "--listen", this.address, "--data", this.data], { env });
    this.process = child;
    let log = "";
    child.stderr.on("data", (chunk: Buffer) => {
      log += chunk;
    });
    for await (const line of createInterface(child.stdout)) {
      const address = /listening on http:\/\/(\S+)/.exec(line)?.[1];
      if (address) {
        this.address = address;
        return;
      }
    }
    throw new Error(`the server did not start:\n${log}`);
  }

  /** Gives it no chance to tidy up. */
  async kill(): Promise<void> {
    const child = this.process;
    this.process = undefined;
    if (child?.kill("SIGKILL")) await once(child, "exit");
  }

  /** The next start begins with no runs. */
  async remove(): Promise<void> {
    await this.kill();
    rmSync(this.data, { recursive: true, force: true });
  }

  async restore(backup: URL): Promise<void> {
    await this.remove();
    mkdirSync(this.data);
    copyFileSync(backup, join(this.data, "entail.sqlite"));
    await this.start();
  }
}
