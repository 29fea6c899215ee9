import { button, h, setText } from "./dom";

/** Opens a modal dialog within the widget that holds `place`. It leaves the page when it is closed. */
export function openDialog(place: HTMLElement, name: string, ...children: HTMLElement[]): HTMLDialogElement {
  const [frame, opener] = [place.closest<HTMLElement>(".sw"), place.closest<HTMLElement>("dialog")];
  const dialog = h("dialog", { class: "sw-dialog sw-card", "aria-label": name }, ...children);
  // Or a digit would label the note behind it.
  dialog.addEventListener("keydown", (event) => event.stopPropagation());
  dialog.addEventListener("close", () => {
    dialog.remove();
    (opener ?? frame)?.focus({ preventScroll: true });
  });
  frame?.append(dialog);
  dialog.showModal();
  return dialog;
}

/** A dialog with Cancel and one more button. It stays open, and says why, if that one's `act` fails. */
export function ask(
  place: HTMLElement,
  title: string,
  body: HTMLElement[],
  verb: string,
  act: () => Promise<unknown>,
): void {
  const fault = h("p", { role: "alert" });
  const go = button(verb, null, async () => {
    if (go.ariaDisabled) return;
    go.ariaDisabled = "true";
    try {
      await act();
      dialog.close();
    } catch (error) {
      setText(fault, (error as Error).message);
      go.ariaDisabled = null;
    }
  });
  const buttons = h(
    "div",
    {},
    button("Cancel", null, () => dialog.close()),
    go,
  );
  const dialog = openDialog(place, title, h("strong", {}, title), ...body, fault, buttons);
}
