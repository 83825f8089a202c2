// Colours C.

import { curlyLanguage, words } from "./curly.ts";

export const c = curlyLanguage([
  [/^\/\/.*/, "comment"],
  [/^#\s*\w+/, "keyword"],
  [/^(?:"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|<[\w/]+\.h>)/, "string"],
  [words("if else while do for switch case default break continue goto return sizeof"), "keyword"],
  [words("typedef struct union enum static extern const volatile inline register"), "keyword"],
  [words("assert assume reach_error __VERIFIER_\\w+ __attribute__"), "keyword"],
  [words("void char short int long signed unsigned float double _Bool bool \\w+_t"), "typeName"],
  [words("true false NULL"), "number"],
  [/^\.?\d(?:[eEpP][-+]|[\w.])*/, "number"],
  [/^\\?[\p{L}_][\p{L}\p{N}_]*/u, null],
  [/^[-+*/%<>=!&|^~?:]/, "operator"],
  [/^[()[\]{},;]/, "bracket"],
]);
