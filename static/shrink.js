// Makes the files of a release smaller, and puts a brotli and a gzip copy beside each.
import { execFile } from "node:child_process";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress } from "node:zlib";
import zopfli from "@gfx/zopfli";

const site = process.argv[2] ?? "../target/site";

const PASSES = [
  "--duplicate-function-elimination",
  "--reorder-locals",
  // The copies of a generic function share a name. Side by side, they fit in gzip's window.
  "--reorder-functions-by-name",
  "--strip-debug",
  "--strip-producers",
];

async function shrink(file) {
  if (file.endsWith(".wasm")) await promisify(execFile)("wasm-opt", [file, ...PASSES, "-o", file]);
  const bytes = await readFile(file);
  // Brotli works on another thread, so it starts first.
  const brotli = promisify(brotliCompress)(bytes);
  await writeFile(`${file}.gz`, await zopfli.gzipAsync(bytes, { numiterations: 3 }));
  await writeFile(`${file}.br`, await brotli);
}

await Promise.all((await readdir(site)).map((name) => shrink(join(site, name))));
