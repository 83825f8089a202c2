// What a result says about parts of the editor's text: a tint on each, a sign in the gutter, and
// perhaps a note at the end of the line.

import {
  type EditorState,
  type Extension,
  RangeSet,
  StateEffect,
  StateField,
} from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  GutterMarker,
  gutterLineClass,
  type ViewUpdate,
  WidgetType,
} from "@codemirror/view";

interface Remark {
  from: number;
  to: number;
  /**
   * Styled as `remark-KIND` in the text, and as `sign-KIND` beside its first line. A `note` shows
   * its title, and a `step` or a `block` lights its line.
   */
  kind: string;
  title: string;
}

class Sign extends GutterMarker {
  constructor(override readonly elementClass: string) {
    super();
  }
}

class Note extends WidgetType {
  constructor(private readonly text: string) {
    super();
  }

  override eq(other: Note): boolean {
    return other.text === this.text;
  }

  toDOM(): HTMLElement {
    const note = { className: "note", textContent: this.text, title: this.text };
    return Object.assign(document.createElement("span"), note);
  }
}

export const setRemarks = StateEffect.define<Remark[]>();

/** A remark is about the text that was run, so any edit takes them all away. */
const field = StateField.define<Remark[]>({
  create: () => [],
  update: (shown, { effects, docChanged }) =>
    effects.find((effect) => effect.is(setRemarks))?.value ?? (docChanged ? [] : shown),
});

function lineDecorations(state: EditorState): DecorationSet {
  const ranges = state.field(field).flatMap(({ from, kind, title }) => {
    const line = state.doc.lineAt(from);
    if (kind === "step") return Decoration.line({ class: "lit" }).range(line.from);
    if (kind === "block") return Decoration.line({ class: "in-block" }).range(line.from);
    if (kind !== "note") return [];
    return Decoration.widget({ widget: new Note(title), side: 1 }).range(line.to);
  });
  return Decoration.set(ranges, true);
}

/** Scrolls the editor alone, since moving the page would take the trace's buttons away. */
function followStep({ view, state, startState }: ViewUpdate): void {
  const lit = (of: EditorState, by: string) =>
    of.field(field).find(({ kind }) => kind === by)?.from;
  const moved = ["step", "block"].find((kind) => lit(state, kind) !== lit(startState, kind));
  const position = moved === undefined ? undefined : lit(state, moved);
  if (position === undefined) return;
  // Before a measure, the heights of wrapped lines are guesses.
  view.requestMeasure({
    read: (): number => {
      const { top, bottom, height } = view.lineBlockAt(Math.min(position, view.state.doc.length));
      const { scrollTop, clientHeight } = view.scrollDOM;
      const isInSight = top >= scrollTop && bottom + height <= scrollTop + clientHeight;
      return isInSight ? scrollTop : top - clientHeight / 2;
    },
    write: (top: number): void => view.scrollDOM.scrollTo({ top }),
  });
}

export const remarks: Extension = [
  field,
  EditorView.outerDecorations.compute([field], (state) => {
    const tint = ({ from, to, kind, title }: Remark) =>
      Decoration.mark({ class: `remark-${kind}`, attributes: { title } }).range(from, to);
    const visible = state.field(field).filter(({ from, to, kind }) => from < to && kind !== "note");
    return Decoration.set(visible.map(tint), true);
  }),
  EditorView.decorations.compute([field], lineDecorations),
  EditorView.updateListener.of(followStep),
  gutterLineClass.compute([field], (state) => {
    const sign = ({ from, kind }: Remark) =>
      new Sign(`sign-${kind}`).range(state.doc.lineAt(from).from);
    return RangeSet.of(state.field(field).map(sign), true);
  }),
];
