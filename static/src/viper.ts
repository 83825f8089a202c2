// Colours claims in Viper's notation.

import { curlyLanguage, words } from "./curly.ts";

export const viper = curlyLanguage([
  [/^\/\/.*/, "comment"],
  [words("method function returns requires ensures forall exists let in"), "keyword"],
  [words("Seq Int Bool Ref"), "typeName"],
  [words("true false null"), "number"],
  [/^\d+/, "number"],
  [/^[\p{L}_$][\p{L}\p{N}_$']*/u, null],
  [/^[-+*/\\%<>=!&|?:.]/, "operator"],
  [/^[()[\]{},;]/, "bracket"],
]);
