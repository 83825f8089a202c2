// Colours a language that has C's two kinds of comment.

import { StreamLanguage, type StringStream } from "@codemirror/language";

interface State {
  inComment: boolean;
}

export function words(list: string): RegExp {
  return new RegExp(`^(?:${list.split(" ").join("|")})(?!\\w)`);
}

/** The first pattern that matches names the token. */
export function curlyLanguage(
  tokens: [RegExp, string | null][],
  line = "//",
): StreamLanguage<State> {
  function token(stream: StringStream, state: State): string | null {
    if (state.inComment || stream.match("/*")) {
      state.inComment = !(stream.skipTo("*/") && stream.match("*/"));
      if (state.inComment) stream.skipToEnd();
      return "comment";
    }
    if (stream.eatSpace()) return null;
    const found = tokens.find(([pattern]) => stream.match(pattern));
    if (found) return found[1];
    stream.next();
    return null;
  }
  return StreamLanguage.define<State>({
    startState: () => ({ inComment: false }),
    token,
    languageData: { commentTokens: { line } },
  });
}
