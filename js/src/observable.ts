/** A value that tells its watchers when it is set. */
export class Observable<T> {
  #value: T | undefined;
  readonly #watchers: ((value: T) => void)[] = [];

  get value(): T | undefined {
    return this.#value;
  }

  set(value: T): void {
    this.#value = value;
    for (const watcher of this.#watchers) watcher(value);
  }

  watch(watcher: (value: T) => void): void {
    this.#watchers.push(watcher);
    if (this.#value !== undefined) watcher(this.#value);
  }
}
