import { button, count, h } from "../dom";
import type { Review } from "../kernel/review";
import type { Labeller } from "./labeller";

const PAGE = 50;

/** The notes decided so far, latest first. It asks the kernel only while it is open. */
export class History {
  readonly #filter = h("select", { "aria-label": "Show" });
  readonly #list = h("ol");
  readonly element = h("aside", { "aria-label": "History", hidden: "" }, this.#filter, this.#list);
  #count = PAGE;

  constructor(
    private readonly review: Review,
    private readonly labeller: Labeller,
    private readonly refocus: () => void,
  ) {
    review.setup.watch(({ labels }) => {
      const names = ["All, latest first", "Deferred", ...labels.map(([name]) => name)];
      this.#filter.replaceChildren(...names.map((name) => h("option", {}, name)));
    });
    this.#filter.addEventListener("change", () => this.refresh(PAGE));
    review.overview.watch(() => this.refresh());
  }

  async refresh(wanted = this.#count): Promise<void> {
    if (this.element.hidden) return;
    this.#count = wanted;
    const chosen = this.#filter.selectedIndex;
    const label = this.review.setup.value?.labels[chosen - 2]?.[0] ?? null;
    try {
      const rows = await this.review.kernel.ask("history", { count: wanted, label, deferred: chosen === 1 });
      const items = rows.map((row) => {
        const item = button(row.about, null, () => this.labeller.open(row.id));
        item.prepend(h("strong", {}, row.title), h("small", {}, row.rank ? ` rank ${count(row.rank)} ` : " "));
        return h("li", {}, item);
      });
      if (rows.length === wanted)
        items.push(
          h(
            "li",
            {},
            button("Show more", null, () => this.refresh(wanted * 2)),
          ),
        );
      if (!rows.length) items.push(h("li", { class: "sw-empty" }, "None yet."));
      // Were the focused row just removed, the next key would go to JupyterLab.
      if (this.#list.contains(document.activeElement)) this.refocus();
      this.#list.replaceChildren(...items);
    } catch (error) {
      this.review.fail(error as Error);
    }
  }
}
