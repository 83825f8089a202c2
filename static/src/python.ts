// Colours conditions in Python.

import { curlyLanguage, words } from "./curly.ts";

export const python = curlyLanguage(
  [
    [/^#.*/, "comment"],
    [/^(?:"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?)/, "string"],
    [words("and or not in is if elif else while for return assert lambda"), "keyword"],
    [words("int float str bool list dict set tuple"), "typeName"],
    [words("True False None"), "number"],
    [/^\.?\d(?:[eE][-+]|[\w.])*/, "number"],
    [/^[\p{L}_][\p{L}\p{N}_]*/u, null],
    [/^[-+*/%<>=!&|^~:]/, "operator"],
    [/^[()[\]{},;]/, "bracket"],
  ],
  "#",
);
