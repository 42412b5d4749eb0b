/** The work that devices share. An empty queue is not finished while a job is out, since it may come back. */
export class Queue<Job> {
  /** The next job is the last. */
  readonly #jobs: Job[];
  readonly #finished = new AbortController();
  #out = 0;
  #closed = false;
  #changed = Promise.withResolvers<void>();

  constructor(jobs: readonly Job[]) {
    this.#jobs = jobs.toReversed();
    this.#announce();
  }

  /** Aborts once no job is out and none will be given. */
  get finished(): AbortSignal {
    return this.#finished.signal;
  }

  /** Waits for a job that `take` could give. False once the queue is finished. */
  async hasWork(): Promise<boolean> {
    while (!this.next && !this.finished.aborted) await this.#changed.promise;
    return !this.finished.aborted;
  }

  get next(): Job | undefined {
    return this.#closed ? undefined : this.#jobs.at(-1);
  }

  take(): void {
    this.#jobs.pop();
    this.#out++;
  }

  /** Ends a job that was taken. `again` goes to the front. */
  finish(again?: Job): void {
    if (again) this.#jobs.push(again);
    this.#out--;
    this.#announce();
  }

  /** Gives no more jobs; those that are out go on. */
  close(): void {
    this.#closed = true;
    this.#announce();
  }

  #announce(): void {
    if (!this.next && this.#out === 0) this.#finished.abort();
    this.#changed.resolve();
    this.#changed = Promise.withResolvers();
  }
}
