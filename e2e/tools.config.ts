// What drives the page without testing it: `cargo xtask bench page` and `cargo xtask screenshots`.

import { defineConfig } from "@playwright/test";
import tests from "./playwright.config.ts";

export default defineConfig(tests, { testDir: "tools", outputDir: "../target/e2e-tools", workers: 1 });
