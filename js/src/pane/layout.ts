import { onResize } from "../dom";
import type { Setup } from "../kernel/protocol";
import type { Review } from "../kernel/review";
import type { Drawer, Drawers } from "./drawers";

/** In pixels, the least that each column is worth having at. layout.css has the widths. */
const [NOTE, FIELDS, DRAWER] = [360, 200, 240];
/** A drawer lies beside a narrower note, since it is soon closed again. */
const NOTE_BESIDE_DRAWER = 280;
/** One or two fields fit in a row below the note, unless they repeat or take several choices. */
const FIELDS_IN_A_ROW = 2;

/** Where there are columns beside it, the note gives room to the plots only if it stays this wide. */
const AMPLE_NOTE = 580;

function besideTheNote({ fields, whole_charts }: Setup): number {
  const isTall = fields.length > FIELDS_IN_A_ROW || fields.some(({ repeats, several }) => repeats || several);
  return (isTall ? FIELDS : 0) + (whole_charts ? DRAWER : 0);
}

/** The width that the pane wants for itself, before there is any for plots. */
export function wantedWidth(setup: Setup): number {
  return besideTheNote(setup) ? AMPLE_NOTE + besideTheNote(setup) : NOTE;
}

/** Puts the fields and the drawer beside the note where there is room. The `chart` opens once it fits. */
export function arrange(pane: HTMLElement, review: Review, drawers: Drawers, chart: Drawer): void {
  let fitted = false;
  const place = () => {
    const [setup, width] = [review.setup.value, pane.clientWidth];
    if (!setup || !width) return;
    const fits = setup.whole_charts && width >= NOTE + besideTheNote(setup);
    if (fits !== fitted) {
      fitted = fits;
      drawers.rest(fits ? chart : null);
    }
    const drawer = drawers.current.value ? (width >= NOTE_BESIDE_DRAWER + DRAWER ? "beside" : "above") : "none";
    const left = width - (drawer === "none" ? 0 : DRAWER);
    pane.dataset.drawer = drawer;
    pane.dataset.fields = setup.fields.length && left >= NOTE + FIELDS ? "beside" : "below";
  };
  onResize(pane, review.kernel.signal, place);
  review.setup.watch(place);
  drawers.current.watch(place);
}
