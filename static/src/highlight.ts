// Colours formulas and programs. Reading them is left to the Rust side.

import {
  HighlightStyle,
  StreamLanguage,
  type StringStream,
  syntaxHighlighting,
} from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import { c } from "./c.ts";
import { lustre } from "./lustre.ts";
import { python } from "./python.ts";
import { viper } from "./viper.ts";

function words(list: string): RegExp {
  return new RegExp(`^(?:${list.split(" ").join("|")})(?![\\w@.$-])`);
}

/** The first pattern that matches names the token. */
const TOKENS: [RegExp, string | null][] = [
  // A `;` at the end of a line ends an infix statement.
  [/^(?:;.|\/\/).*/, "comment"],
  [/^"(?:[^"]|"")*"?/, "string"],
  [/^\|\|/, "operator"],
  [/^\|[^|\s][^|]*\|/, null],
  [words("(?:declare|define|get|set|check|reset)-[a-z-]+ assert(?:-soft)?"), "keyword"],
  [words("push pop reset exit echo eval simplify apply minimize maximize"), "keyword"],
  [words("let in forall exists lambda match as if then else"), "keyword"],
  [/^:[a-z][\w.-]*/, "keyword"],
  [words("Bool Int Real String Array BitVec FloatingPoint Float\\d+ RoundingMode Seq"), "typeName"],
  [words("true false #x[\\da-fA-F]+ #b[01]+ bv\\d+"), "number"],
  [/^(?:0x[\da-fA-F]+|0b[01]+|\d+(?:\.\d+)?)/, "number"],
  [words("and or not xor ite distinct select store div mod abs concat extract"), "operator"],
  [words("bv[a-z]+ (?:fp|str|seq|re)\\.[\\w.+*]+ (?:zero|sign)_extend"), "operator"],
  [words("Seq_[a-z_]+ \\$Seq\\.[a-z]+"), "operator"],
  [/^[\p{L}_.$@](?:[\p{L}\p{N}_.$@']|::)*/u, null],
  [/^[-+*/%<>=!&|^~?∧∨¬→↔≤≥≠∀∃]/, "operator"],
  [/^[()[\]{},]/, "bracket"],
];

function token(stream: StringStream): string | null {
  if (stream.eatSpace()) return null;
  const found = TOKENS.find(([pattern]) => stream.match(pattern));
  if (found) return found[1];
  stream.next();
  return null;
}

const formula = StreamLanguage.define({
  token,
  languageData: { commentTokens: { line: ";" } },
});

const classes = HighlightStyle.define([
  { tag: tags.comment, class: "token-comment" },
  { tag: tags.keyword, class: "token-keyword" },
  { tag: tags.operator, class: "token-operator" },
  { tag: tags.typeName, class: "token-sort" },
  { tag: [tags.number, tags.string], class: "token-literal" },
  { tag: tags.bracket, class: "token-bracket" },
]);

/** `language` is named as in requests. SMT-LIB and infix share their colours. */
export function highlighting(language?: string): Extension {
  const programs: Record<string, Extension> = { c, lustre, python, viper };
  return [programs[language ?? ""] ?? formula, syntaxHighlighting(classes)];
}
