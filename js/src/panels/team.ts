import { button, count, duration, h, setText, table } from "../dom";
import type { Member } from "../kernel/protocol";
import type { Review } from "../kernel/review";
import { Chart } from "../plots/chart";
import { panel } from "./panel";

/** Who has done what, and how well they agree. Beside a pane, it leads to the disputes. */
export function team(review: Review): HTMLElement {
  const [members, summary, confusion] = [h("div"), h("p"), h("div", { class: "sw-confusions" })];
  const adjudicate = button("", null, () => {
    // The button goes with the last dispute, and the keys would go to JupyterLab with it.
    adjudicate.closest<HTMLElement>(".sw")?.focus({ preventScroll: true });
    review.ask(true);
  });
  const chart = new Chart(review, "agreement", ({ agreement }) => agreement, "Agreement over time");
  const plot = h("div", { class: "sw-trend", hidden: "" }, chart.element);
  review.overview.watch(({ team, agreement }) => {
    members.replaceChildren(memberTable(team.members, team.you));
    setText(summary, team.summary);
    confusion.replaceChildren(...team.confusions.map(({ caption, rows }) => confusionTable(caption, rows)));
    setText(adjudicate, `Adjudicate ${count(team.disputed)} dispute${team.disputed === 1 ? "" : "s"}`);
    adjudicate.hidden = !team.disputed || !review.queue.value;
    plot.hidden = agreement.length < 2;
  });
  adjudicate.hidden = true;
  return panel("Team", members, summary, adjudicate, confusion, plot);
}

function confusionTable(caption: string, [header = [], ...rows]: string[][]): HTMLElement {
  const element = table(header, rows);
  element.createCaption().append(caption);
  return h("div", { tabindex: "0", role: "group", "aria-label": caption }, element);
}

function memberTable(members: Member[], you: string): HTMLElement {
  const hasRechecks = members.some(({ rechecked }) => rechecked);
  return table(
    ["Reviewer", "First", "Second", "Rulings", ...(hasRechecks ? ["Again"] : []), "Time"],
    members.map((member) => {
      const remark = member.reviewer === you ? " you" : member.reading ? " reading now" : "";
      const counts = [
        member.labelled,
        member.second_labels,
        member.adjudicated,
        ...(hasRechecks ? [member.rechecked] : []),
      ].map(count);
      const name = h("span", {}, member.reviewer, h("small", {}, remark));
      return [name, ...counts, member.hours ? duration(member.hours) : "–"];
    }),
  );
}
