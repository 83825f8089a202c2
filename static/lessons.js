// Turns the files lessons/N-NAME.toml into the JSON that the page fetches. docs/teaching.md has the format.
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { marked } from "marked";
import { parse } from "smol-toml";

const FOLDER = "../lessons";

// What the tests expect, and so the answers to exercises, stay behind.
function request({ job, input, other, predicates, exercise, options }) {
  return { job, input, other, predicates, exercise, options };
}

function page(source) {
  const tries = (source.tries ?? []).map((changes) => ({
    label: changes.label,
    html: marked.parse(changes.text),
    request: request({ ...source, ...changes }),
  }));
  return { title: source.title, html: marked.parse(source.text), request: request(source), tries };
}

export async function buildLessons(site) {
  const files = await readdir(FOLDER);
  files.sort((first, second) => Number.parseInt(first, 10) - Number.parseInt(second, 10));
  const lessons = [];
  for (const file of files) {
    const name = file.replace(/^\d+-|\.toml$/g, "");
    const { title, summary, pages } = parse(await readFile(join(FOLDER, file), "utf8"));
    lessons.push({ name, title, summary, pages: pages.map(page) });
  }
  await writeFile(join(site, "lessons.json"), JSON.stringify(lessons));
}
