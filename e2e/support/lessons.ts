// The lessons as they are written, with what each run must show. docs/teaching.md has the format.

import { readdirSync, readFileSync } from "node:fs";
import { parse } from "smol-toml";

export interface Expected {
  verdict: string;
  shows?: string[];
  narrates?: string[];
}

export interface LessonPage extends Expected {
  title: string;
  job: string;
  tries?: (Expected & { label: string })[];
  attempts?: (Expected & { answer: string })[];
}

export interface Lesson {
  name: string;
  title: string;
  pages: LessonPage[];
}

const folder = new URL("../../lessons/", import.meta.url);

export const lessons: Lesson[] = readdirSync(folder).map((file) => {
  const written: unknown = parse(readFileSync(new URL(file, folder), "utf8"));
  return { ...(written as Lesson), name: file.replace(/^\d+-|\.toml$/g, "") };
});
