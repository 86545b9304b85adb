/** Work that goes on beside its caller. The first failure is thrown at the caller's next wait. */
export class Pending {
  private readonly running = new Set<Promise<unknown>>();
  private readonly failures: unknown[] = [];

  get size(): number {
    return this.running.size;
  }

  add(work: Promise<unknown>): void {
    const watched = work
      .catch((error: unknown) => void this.failures.push(error))
      .finally(() => this.running.delete(watched));
    this.running.add(watched);
  }

  /** Waits until `isReady` holds, or nothing is left to wait for. */
  async until(isReady: () => boolean): Promise<void> {
    while (this.failures.length === 0 && this.size > 0 && !isReady()) {
      await Promise.race(this.running);
    }
    if (this.failures.length > 0) throw this.failures[0];
  }

  /** Waits for all of it, and throws nothing. */
  async settled(): Promise<void> {
    while (this.size > 0) await Promise.all(this.running);
  }
}
