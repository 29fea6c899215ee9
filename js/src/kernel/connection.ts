import type { AnyModel } from "@anywidget/types";
import { Observable } from "../observable";
import { type Health, TROUBLE, watchHealth } from "./health";
import type { Push, Reply, Requests } from "./protocol";

interface Waiting {
  since: number;
  resolve(result: never): void;
  reject(error: Error): void;
}

/** One view's line to the kernel. Replies reach every view of a widget, so each request names its own. */
export class Connection {
  readonly view = Math.random().toString(36).slice(2);
  readonly health: Observable<Health>;
  readonly pushes = new Observable<Push>();
  readonly #waiting = new Map<string, Waiting>();
  #sent = 0;

  constructor(
    private readonly model: AnyModel,
    readonly signal: AbortSignal,
  ) {
    this.health = watchHealth(model, () => this.#waiting.values().next().value?.since, signal);
    this.health.watch((health) => {
      if (!this.cutOff) return;
      for (const waiting of this.#waiting.values()) waiting.reject(new Error(TROUBLE[health]));
      this.#waiting.clear();
    });
    const receive = (message: Reply | Push) => this.#receive(message);
    model.on("msg:custom", receive);
    signal.addEventListener("abort", () => model.off("msg:custom", receive));
  }

  get cutOff(): boolean {
    return this.health.value === "gone" || this.health.value === "offline";
  }

  ask<Type extends keyof Requests>(type: Type, args: Requests[Type][0]): Promise<Requests[Type][1]> {
    return new Promise((resolve, reject) => {
      if (this.cutOff) throw new Error(TROUBLE[this.health.value ?? "gone"]);
      const request = `${this.view}-${this.#sent++}`;
      this.model.send({ request, type, arguments: args });
      this.#waiting.set(request, { since: performance.now(), resolve, reject });
    });
  }

  /** Runs `start` now, and again whenever a lost connection comes back. */
  whenConnected(start: () => void): void {
    let lost = false;
    this.health.watch((health) => {
      if (lost && !this.cutOff) start();
      lost = health === "offline";
    });
    start();
  }

  #receive(message: Reply | Push): void {
    if (!("request" in message)) {
      this.pushes.set(message);
      return;
    }
    const waiting = this.#waiting.get(message.request);
    this.#waiting.delete(message.request);
    if ("error" in message) waiting?.reject(new Error(message.error));
    else waiting?.resolve(message.result as never);
  }
}
