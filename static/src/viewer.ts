// Read-only text, or the difference between two texts. Only what is in sight is drawn.

import { unifiedMergeView } from "@codemirror/merge";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { Decoration, EditorView, lineNumbers } from "@codemirror/view";
import { highlighting } from "./highlight.ts";

/** Widths are reported in steps, so that resizing lays a formula out anew only now and then. */
const COLUMN_STEP = 4;
/** The padding of a line and a scroll bar, in pixels. */
const MARGINS = 36;

/** As `frontend/src/formulas/marks.rs` gives it. */
interface Mark {
  from: number;
  to: number;
  class: string;
  title: string;
}

export class Viewer {
  private readonly view = new EditorView();
  private readonly resizes: ResizeObserver;
  private readonly extensions: Extension;
  private readonly marks = new Compartment();
  private shown: { text: string; original: string | undefined } | undefined;

  /** `onColumns` hears how many characters fit on a line. */
  constructor(
    label: string,
    onColumns: (columns: number) => void,
    language: string | undefined,
    numbered: boolean,
  ) {
    this.extensions = [
      highlighting(language),
      numbered ? lineNumbers() : [],
      EditorView.lineWrapping,
      EditorState.readOnly.of(true),
      // Staying editable keeps Select All whole for text out of sight; no keyboard need open.
      EditorView.contentAttributes.of({ "aria-label": label, inputmode: "none", tabindex: "0" }),
    ];
    this.resizes = new ResizeObserver((): void => {
      this.view.requestMeasure({
        read: (view) => (view.dom.clientWidth - MARGINS) / view.defaultCharacterWidth,
        write: (fit) => onColumns(Math.max(20, COLUMN_STEP * Math.floor(fit / COLUMN_STEP))),
      });
    });
  }

  attach(parent: HTMLElement): void {
    parent.append(this.view.dom);
    this.resizes.observe(parent);
  }

  /** With `original`, marks what was taken from it and added to it to give `text`. */
  show(text: string, original: string | undefined, marksJson: string): void {
    const marks = decorations(JSON.parse(marksJson));
    if (this.shown?.text === text && this.shown.original === original) {
      // New marks on the same text leave it scrolled as it is.
      this.view.dispatch({ effects: this.marks.reconfigure(marks) });
      return;
    }
    this.shown = { text, original };
    const difference = original !== undefined && original !== text ? differenceFrom(original) : [];
    const extensions = [this.extensions, this.marks.of(marks), difference];
    this.view.setState(EditorState.create({ doc: text, extensions }));
  }

  destroy(): void {
    this.resizes.disconnect();
    this.view.destroy();
  }
}

function decorations(marks: Mark[]): Extension {
  const ranges = marks.map(({ from, to, ...attributes }) =>
    Decoration.mark({ attributes }).range(from, to),
  );
  return EditorView.outerDecorations.of(Decoration.set(ranges));
}

function differenceFrom(original: string): Extension {
  return unifiedMergeView({
    original,
    mergeControls: false,
    gutter: false,
    collapseUnchanged: { margin: 3, minSize: 8 },
    diffConfig: { scanLimit: 5000, timeout: 300 },
  });
}
