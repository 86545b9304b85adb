import { setTimeout } from 'node:timers/promises';

/** Only a failing test waits this long, so it allows for a busy machine. */
export const WAIT_MS = 90_000;

/** Retries a check until it stops throwing, and fails with its last complaint. */
export async function eventually(check: () => unknown) {
  const deadline = Date.now() + WAIT_MS;
  for (;;) {
    try {
      return void (await check());
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(50);
    }
  }
}
