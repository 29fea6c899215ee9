import { afterPaint, button, h } from "../dom";
import type { FolderEntry } from "../kernel/app";
import { adding, summaryOf } from "./adding";
import { downloads } from "./downloads";
import { Menu } from "./menu";
import { noticeOf, startPageButton } from "./parts";
import { lastName, memoryOf, type Visit } from "./visit";

/** The workbench, below a bar with who is reviewing, the downloads and the ways out. */
export async function reviewing(visit: Visit, entry: FolderEntry, reviewer: string): Promise<HTMLElement> {
  const { kernel, host, signal } = visit;
  const memory = memoryOf(visit.site, entry);
  const opened = await kernel.ask("open", { name: entry.name, reviewer });
  memory.reviewer.set(opened.reviewer);
  lastName.set(opened.reviewer);
  const workbench = await host.getWidget(opened.workbench);

  const room = h("div", { class: "sw-app-room" });
  const notices = h("div", { class: "sw-notices" });
  const toNote = () => room.querySelector<HTMLElement>(".sw-pane")?.focus({ preventScroll: true });
  notices.addEventListener("close", toNote);
  let changed: HTMLElement | undefined;
  const added = opened.takes_notes ? () => changed?.remove() : null;
  const download = new Menu("Download", downloads(visit, opened), toNote);
  const add = new Menu("Add from a file", () => adding(visit, entry, added), toNote);

  async function noticeUpdate(): Promise<void> {
    const known = { options: memory.options.get() ?? {}, seen: memory.seen.get() ?? null };
    const update = await kernel.ask("update", { name: entry.name, ...known });
    if (!update) return;
    // A file that is as it was may still raise a question, if that was answered in another browser.
    if (!update.is_newer || !(update.new || update.missing || update.question)) return memory.seen.set(update.stamp);
    const words = `The file of notes has changed. ${summaryOf(update, true)}`;
    const title = update.question ? "See why" : "Add the new notes…";
    const look = button(title, null, () => add.open(adding(visit, entry, added, update)));
    changed = noticeOf({ words }, ...(added && (update.new || update.question) ? [look] : []));
    changed.classList.add("sw-changed");
    changed.addEventListener("close", () => memory.seen.set(update.stamp));
    notices.append(changed);
  }

  const fail = ({ message }: Error) => notices.append(noticeOf({ words: message }));
  // The workbench measures its room, so it is drawn once that is in the page.
  afterPaint(async () => {
    if (signal.aborted) return;
    await workbench.render({ el: room, signal }).catch(fail);
    toNote();
    noticeUpdate().catch(fail);
  });

  const bar = h(
    "header",
    { class: "sw-app-bar" },
    h("h2", { tabindex: "-1" }, entry.title),
    h("span", {}, "Reviewing as ", h("strong", {}, opened.reviewer)),
    button("Change reviewer", null, () => visit.go({ name: entry.name })),
    h("span", { class: "sw-app-gap" }),
    ...[download, add].flatMap((menu) => [menu.button, menu.panel]),
    startPageButton(visit),
  );
  return h("div", { class: "sw-app-reviewing" }, bar, notices, room);
}
