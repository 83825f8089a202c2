// Colours Lustre.

import { StreamLanguage, type StringStream } from "@codemirror/language";

interface State {
  /** What ends the block comment that the stream is in. */
  closer: string | null;
}

function words(list: string): RegExp {
  return new RegExp(`^(?:${list.split(" ").join("|")})(?!\\w)`);
}

/** The first pattern that matches names the token. */
const TOKENS: [RegExp, string | null][] = [
  // Annotations and contracts look like comments, but are code.
  [/^(?:--[%@]\w+|[(/]\*@contract|\*[)/])/, "keyword"],
  [/^--.*/, "comment"],
  [/^"[^"]*"?/, "string"],
  [words("node function returns var let tel const type struct enum of if then else"), "keyword"],
  [words("imported opaque transparent rec lemma datatype param"), "keyword"],
  [words("elsif fi when cond otherwise frame match with end"), "keyword"],
  [words("assert check reachable provided within con noc decreases"), "keyword"],
  [words("contract assume guarantee mode require ensure import"), "keyword"],
  [words("bool int real subrange subtype history sint uint u?int(?:8|16|32|64)"), "typeName"],
  // These two are common names as well.
  [/^(?:set|map)(?=<|\[\])/, "typeName"],
  [words("true false"), "number"],
  [/^0x[\da-fA-F.]+(?:[pP][-+]?\d+)?|^\d+(?:\.\d+)?(?:[eE][-+]?\d+)?/, "number"],
  [words("pre fby last condact merge current activate restart every"), "operator"],
  [words("and or xor not div mod floor lsh rsh forall exists any choose"), "operator"],
  [/^[\p{L}_~][\p{L}\p{N}_~]*/u, null],
  [/^[-+*/<>=^&|!?#@→⇒≤≥≠∀∃∈]/, "operator"],
  [/^[()[\]{},;]/, "bracket"],
];

function token(stream: StringStream, state: State): string | null {
  if (!state.closer && stream.match(/^[(/]\*(?!@contract)/)) {
    state.closer = stream.current() === "(*" ? "*)" : "*/";
  }
  if (state.closer) {
    if (stream.skipTo(state.closer) && stream.match(state.closer)) state.closer = null;
    else stream.skipToEnd();
    return "comment";
  }
  if (stream.eatSpace()) return null;
  const found = TOKENS.find(([pattern]) => stream.match(pattern));
  if (found) return found[1];
  stream.next();
  return null;
}

export const lustre = StreamLanguage.define<State>({
  startState: () => ({ closer: null }),
  token,
  languageData: { commentTokens: { line: "--" } },
});
