// A presenter's remote sends PageDown and PageUp. While presenting, they work the stepper in sight.

const BUTTONS: Record<string, string> = { PageDown: "Next", PageUp: "Back" };

/** More of it than an edge. */
function isInSight(stepper: Element): boolean {
  const { top, bottom } = stepper.getBoundingClientRect();
  return top < innerHeight * 0.9 && bottom > innerHeight * 0.1;
}

/** Where there is no step to take, the key scrolls as usual, and so reaches the next stepper. */
export function stepByClicker(event: KeyboardEvent): void {
  const label = BUTTONS[event.key];
  const hasModifier = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (!label || hasModifier || document.querySelector("dialog[open]")) return;
  if (!document.documentElement.hasAttribute("data-presenting")) return;

  const inSight = [...document.querySelectorAll(".stepper")].filter(isInSight);
  const stepper = inSight.find((it) => it.contains(document.activeElement)) ?? inSight[0];
  const button = stepper?.querySelector<HTMLElement>(`.transport [aria-label="${label}"]`);
  if (!stepper || !button || button.ariaDisabled === "true") {
    // An editor would keep the key for its cursor.
    if (document.activeElement?.closest(".cm-editor")) {
      (document.activeElement as HTMLElement).blur();
      event.stopPropagation();
    }
    return;
  }
  event.preventDefault();
  event.stopPropagation();
  button.click();
  // In a frame, that would move the page around it.
  if (window === window.top) stepper.scrollIntoView({ block: "nearest" });
}
