import { button, h, setText } from "../dom";
import type { Connection } from "../kernel/connection";

/** Plays and pauses the kernel's long work, and says why that ended. */
export function player(kernel: Connection): HTMLElement {
  let [title, isPlaying] = ["", false];
  const said = h("span", { role: "status" });
  const fail = ({ message }: Error) => setText(said, message);
  const toggle = button("", null, () =>
    (isPlaying ? kernel.ask("pause", {}) : follow(kernel.ask("play", {}))).catch(fail),
  );
  toggle.hidden = true;

  function show(playing: boolean): void {
    isPlaying = playing;
    toggle.hidden = false;
    setText(toggle, playing ? "Pause" : title);
  }

  async function follow(started?: Promise<null>): Promise<void> {
    setText(said, "");
    show(true);
    try {
      await started;
      setText(said, await kernel.ask("ending", {}));
    } finally {
      show(false);
    }
  }

  async function start(): Promise<void> {
    const now = await kernel.ask("player", {});
    title = now.title;
    if (now.is_playing) await follow();
    else show(false);
  }

  kernel.whenConnected(() => start().catch(fail));
  return h("div", { class: "sw-player" }, toggle, said);
}
