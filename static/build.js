// Bundles the script and the styles into target/site, beside the page, its icon and the lessons.
import { build } from "esbuild";
import { buildLessons } from "./lessons.js";

const SITE = "../target/site";

await build({
  entryPoints: [
    { in: "src/main.ts", out: "app" },
    { in: "styles/main.css", out: "app" },
    "index.html",
    "icon.svg",
  ],
  entryNames: "[name]",
  outdir: SITE,
  loader: { ".html": "copy", ".svg": "copy" },
  // `cargo xtask frontend` generates these modules from the Rust crates.
  external: ["./frontend.js", "./languages.js"],
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  logLevel: "warning",
});
await buildLessons(SITE);
