import { setTimeout } from 'node:timers/promises';
import type { Page } from 'playwright-core';

const FEWEST_WORDS = 40;
const WORDS_BEFORE = 10;
const WORDS_AFTER = 10;

/** A browser puts keys first, so with no pause a busy one never gets to the extension's messages. */
const PAUSE_MS = 100;

/** Types wherever the keyboard is, from before `happen` starts until after it ends. Returns the text. */
export async function typeThrough(page: Page, happen: () => Promise<unknown>) {
  const words: string[] = [];
  async function typeWords(count: number) {
    for (let typed = 0; typed < count; typed++) {
      const word = `w${words.length} `;
      words.push(word);
      await page.keyboard.type(word);
      await setTimeout(PAUSE_MS);
    }
  }

  await typeWords(WORDS_BEFORE);
  let isOver = false;
  const happening = happen().finally(() => (isOver = true));
  const typing = (async () => {
    while (!isOver) await typeWords(1);
  })();
  await Promise.all([happening, typing]);
  await typeWords(Math.max(WORDS_AFTER, FEWEST_WORDS - words.length));
  return words.join('');
}
