import type { Page } from 'playwright-core';

const FEWEST_WORDS = 40;
const WORDS_BEFORE = 10;
const WORDS_AFTER = 10;

/** Types wherever the keyboard is, from before `happen` starts until after it ends. Returns the text. */
export async function typeThrough(page: Page, happen: () => Promise<unknown>) {
  const words: string[] = [];
  async function typeWords(count: number) {
    for (let typed = 0; typed < count; typed++) {
      const word = `word${words.length} `;
      words.push(word);
      await page.keyboard.type(word, { delay: 20 });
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
