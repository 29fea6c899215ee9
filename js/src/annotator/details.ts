import { button, h } from "../dom";
import type { Entity, Scheme, Sheet } from "../kernel/annotating";
import type { Keyboard } from "../keyboard";
import { Attributes } from "./attributes";
import type { Editor } from "./editor";
import { wordsOf } from "./sheet";

/** The chosen entity: its attributes, its links, and what else is marked on its words. */
export class Details {
  readonly element = h("aside", { "aria-label": "Chosen entity" });
  readonly attributes: Attributes;

  constructor(
    scheme: Scheme,
    private readonly editor: Editor,
    keyboard: Keyboard,
  ) {
    this.attributes = new Attributes(scheme, editor, keyboard);
    const [name, differences, others] = [h("p"), h("div"), h("div")];
    const actions = [button("Link", "L", () => editor.link()), button("Remove", "Delete", () => editor.remove())];
    const heading = h("div", { class: "sw-entity" }, name, ...actions);
    const empty = h("p", { class: "sw-empty" }, "Select words in the note, and say what they are.");
    this.element.append(heading, differences, this.attributes.element, others, empty);

    editor.chosen.watch((entity) => {
      const sheet = editor.sheet.value;
      if (!entity) keyboard.leave(this.element);
      [heading.hidden, empty.hidden] = [!entity, Boolean(entity)];
      this.attributes.show(entity);
      differences.replaceChildren(
        ...(entity?.differences ?? []).map((line) => h("p", { class: "sw-difference" }, line)),
      );
      if (entity && sheet)
        name.replaceChildren(h("strong", {}, wordsOf(sheet, entity)), h("small", {}, ` ${entity.kind}`));
      const lines = entity && sheet ? [...this.#links(sheet, entity), ...this.#overlaps(sheet, entity)] : [];
      // A click on one of these saves the box that it leaves, and would be lost with the buttons.
      if (others.isEqualNode(h("div", {}, ...lines))) return;
      keyboard.leave(others);
      others.replaceChildren(...lines);
    });
  }

  #links(sheet: Sheet, entity: Entity): HTMLElement[] {
    return sheet.relations.flatMap(([source, target, role]) => {
      const id = source === entity.id ? target : target === entity.id ? source : null;
      const other = sheet.entities.find((one) => one.id === id);
      if (!other) return [];
      const outgoing = role === "modifies" ? "modifies" : `orders, ${role}:`;
      const how = source === entity.id ? outgoing : role === "modifies" ? "modified by" : "ordered by";
      const unlink = button("Unlink", null, () => this.editor.unlink(other.id));
      return [line(how, sheet, other, unlink)];
    });
  }

  /** In the note, one mark may cover another whole. */
  #overlaps(sheet: Sheet, { id, span }: Entity): HTMLElement[] {
    const others = sheet.entities.filter((one) => one.id !== id && one.span[0] < span[1] && span[0] < one.span[1]);
    return others.map((other) => {
      const choose = button("Choose", null, () => this.editor.pick([other.id]));
      return line(`overlaps the ${other.kind}`, sheet, other, choose);
    });
  }
}

const line = (how: string, sheet: Sheet, other: Entity, action: HTMLElement): HTMLElement =>
  h(
    "p",
    { class: "sw-link", "data-id": `${other.id}` },
    h("span", {}, h("small", {}, `${how} `), wordsOf(sheet, other)),
    action,
  );
