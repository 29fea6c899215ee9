import type { AnyModel } from "@anywidget/types";
import { Observable } from "../observable";
import { Asker, type Pace } from "./asker";
import { type Health, TROUBLE, watchHealth } from "./health";
import type { Message, Push, Requests, Subject } from "./protocol";

/** So many in a row, since a host that drops what threads send may let one through while the kernel is busy. */
const ECHOES = 3;

/** A request that takes longer than this shows that it is at work. */
const AT_WORK_MS = 1000;

export class Refusal extends Error {
  constructor(
    message: string,
    readonly subjects: Subject[],
  ) {
    super(message);
  }
}

interface Waiting {
  type: keyof Requests;
  /** Since when the kernel has owed a word. Undefined once a thread has the request, or if nobody waits for it. */
  since: number | undefined;
  isWithThread: boolean;
  resolve(result: never): void;
  reject(error: Error): void;
}

/** One view's line to the kernel. Replies reach every view of a widget, so each request names its own. */
export class Connection {
  readonly view = Math.random().toString(36).slice(2);
  readonly health: Observable<Health>;
  /** How many requests are taking long. */
  readonly atWork = new Observable<number>();
  readonly #news = new Observable<Push>();
  readonly #waiting = new Map<string, Waiting>();
  readonly #asker: Asker;
  #sent = 0;
  /** The number of the last push that has come. */
  #pushes = 0;
  /** The replies from threads that have come since the last request. The kernel keeps each until it is told so. */
  #received: string[] = [];
  #listens = false;
  /** Whether something that a thread sent has failed to come. */
  #isLossy = false;

  constructor(
    private readonly model: AnyModel,
    readonly signal: AbortSignal,
  ) {
    const waitingSince = () => [...this.#waiting.values()].find(({ since }) => since !== undefined)?.since;
    this.health = watchHealth(model, waitingSince, signal);
    this.health.watch((health) => {
      if (!this.cutOff) return;
      for (const waiting of this.#waiting.values()) waiting.reject(new Error(TROUBLE[health]));
      this.#waiting.clear();
    });
    this.#asker = new Asker(() => this.#pace(), this.#askForMissed, signal);
    const receive = (message: Message) => this.#receive(message);
    model.on("msg:custom", receive);
    signal.addEventListener("abort", () => model.off("msg:custom", receive));
  }

  get cutOff(): boolean {
    return this.health.value === "gone" || this.health.value === "offline";
  }

  async ask<Type extends keyof Requests>(type: Type, args: Requests[Type][0]): Promise<Requests[Type][1]> {
    let isLong = false;
    const timer = setTimeout(() => {
      isLong = true;
      this.atWork.set((this.atWork.value ?? 0) + 1);
    }, AT_WORK_MS);
    try {
      return await this.#send(type, args, performance.now());
    } finally {
      clearTimeout(timer);
      if (isLong) this.atWork.set((this.atWork.value ?? 1) - 1);
    }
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

  /** Tells `listener` of the kernel's pushes. If echoes from a thread show that these get lost, it asks for them. */
  listen(listener: (push: Push) => void): void {
    this.#listens = true;
    this.#news.watch(listener);
    this.whenConnected(async () => {
      [this.#isLossy, this.#pushes] = [false, 0];
      // A connection that fails says so by its health.
      for (let echo = 0; echo < ECHOES && !this.#isLossy; echo++) await this.#send("echo", {}).catch(() => {});
    });
  }

  #send<Type extends keyof Requests>(type: Type, args: Requests[Type][0], since?: number): Promise<Requests[Type][1]> {
    return new Promise((resolve, reject) => {
      if (this.cutOff) throw new Error(TROUBLE[this.health.value ?? "gone"]);
      const request = `${this.view}-${this.#sent++}`;
      this.model.send({ request, type, arguments: args, received: this.#received.splice(0) });
      this.#waiting.set(request, { type, since, isWithThread: false, resolve, reject });
    });
  }

  #withThreads(): string[] {
    return [...this.#waiting].filter(([, { isWithThread }]) => isWithThread).map(([request]) => request);
  }

  #pace(): Pace {
    if (this.cutOff) return null;
    if (this.#withThreads().length) return this.#isLossy ? "eager" : "patient";
    return this.#isLossy && this.#listens ? "eager" : null;
  }

  readonly #askForMissed = async (): Promise<void> => {
    const requests = this.#withThreads();
    const since = requests.length ? performance.now() : undefined;
    for (const message of await this.#send("missed", { pushes: this.#pushes, requests }, since)) {
      // What has come by itself meanwhile is not new. Nor need a first push be lost: it may be older than this view.
      const isNew = "news" in message ? message.pushes > this.#pushes : this.#waiting.has(message.request);
      if (!isNew) continue;
      this.#isLossy ||= "request" in message;
      this.#receive(message);
    }
  };

  #receive(message: Message): void {
    if ("news" in message) {
      this.#pushes = message.pushes;
      this.#news.set(message.news);
      this.#asker.stir();
      return;
    }
    const waiting = this.#waiting.get(message.request);
    if (!waiting) return;
    this.#isLossy ||= this.#pushes > 0 && message.pushes > this.#pushes;
    if ("later" in message) Object.assign(waiting, { since: undefined, isWithThread: true });
    else {
      this.#waiting.delete(message.request);
      if (waiting.isWithThread) this.#received.push(message.request);
      if ("error" in message) waiting.reject(new Refusal(message.error, message.subjects));
      else waiting.resolve(message.result as never);
    }
    if (waiting.type !== "missed") this.#asker.stir();
  }
}
