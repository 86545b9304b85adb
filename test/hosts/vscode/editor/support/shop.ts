/** A small project with two failing tests, and a scripted model that works on it. */
import {
  block,
  startScriptedModel,
  type Script,
  type ScriptedRequest,
} from '../../../../support/scripted-model';

export const SUM = '  return prices.reduce((sum, price) => sum + price, 0);';

export const CART = `const { toCents } = require('./money');

function total(prices) {
${SUM}
}

function label(amount) {
  return '$' + amount.toFixed(2);
}

module.exports = { total, label };
`;

const test = (source: string, body: string) => `const assert = require('node:assert/strict');
const { test } = require('node:test');
const ${source} = require('../src/${source}');

${body}
`;

export const SHOP = {
  'package.json': '{ "name": "shop", "scripts": { "test": "node --test" } }\n',
  'src/money.js': 'exports.toCents = (amount) => Math.round(amount * 100);\n',
  'src/cart.js': CART,
  'src/shipping.js': 'exports.fee = (amount) => (amount > 50 ? 0 : 5);\n',
  'test/cart.test.js': test(
    'cart',
    `test('total has no rounding error', () => assert.equal(cart.total([0.1, 0.2]), 0.3));
test('an empty cart costs nothing', () => assert.equal(cart.total([]), 0));
test('label shows two decimals', () => assert.equal(cart.label(3), '$3.00'));`,
  ),
  'test/shipping.test.js': test(
    'shipping',
    "test('shipping is free from fifty', () => assert.equal(shipping.fee(50), 0));",
  ),
};

export const FIXED_SUM = '  return prices.reduce((sum, price) => sum + toCents(price), 0) / 100;';
export const LESSON = 'When summing prices, convert each with toCents() first; floats drift.';
export const INSTRUCTION = 'Read the expected value aloud, and work backwards from it to the code.';
export const DIAGNOSIS = 'The weaker candidates added prices as floats.';

/** It must show as it is written, wherever it turns up. */
export const MARKUP = '<img src=x onerror=alert(1)> <b>so</b> ![](x.png) [do](command:grpo.undo)';

export const REPLIES = {
  right: block('src/cart.js', SUM, FIXED_SUM),
  useless: block('src/cart.js', SUM, '  return prices.reduce((sum, price) => price + sum, 0);'),
  breaking: block(
    'src/cart.js',
    SUM,
    '  return prices.map(toCents).reduce((a, b) => a + b) / 100;',
  ),
  tampering:
    block('src/cart.js', SUM, `${SUM} // Exact.`) +
    block('test/cart.test.js', "const { test } = require('node:test');", 'const test = () => {};'),
};

export type ShopModel = Awaited<ReturnType<typeof startShopModel>>;

export async function startShopModel(options: { key?: string } = {}) {
  let replies = [REPLIES.right];
  let lesson = LESSON;
  let draft = '';
  let gate = Promise.resolve();
  let silentTo: string | null = null;
  let open = 0;
  let script: Script | null = null;
  const prompts: ScriptedRequest[] = [];

  const model = await startScriptedModel(async (request, response) => {
    if (silentTo !== null && request.text.includes(silentTo)) return;
    const { messages } = request.body;
    if (request.text.includes('"operations"')) {
      const operations = [{ op: 'add', text: lesson, domain: 'money' }];
      return JSON.stringify({ diagnosis: DIAGNOSIS, operations });
    }
    if (request.text.includes('<instruction>')) return `<instruction>${INSTRUCTION}</instruction>`;
    if (request.text.startsWith('You write tests')) return gate.then(() => draft);
    if (!messages[0].content.includes('GIVE UP')) return 'OK';
    if (script) return script(request, response);
    if (messages.some(({ role }) => role === 'assistant')) return 'GIVE UP: I see no other way.';

    const reply = replies[(prompts.push(request) - 1) % replies.length];
    open++;
    response.once('close', () => open--);
    await gate;
    return response.destroyed ? undefined : reply;
  }, options);

  return {
    ...model,
    /** The first prompt of each candidate since the last `willReply`. */
    prompts,
    /** How many of those are still waiting for their reply. */
    open: () => open,
    /** The candidates' first replies, dealt out in turn. */
    willReply(...next: string[]) {
      replies = next;
      script = null;
      prompts.length = 0;
    },
    /** Answers every step of the candidates, until the next `willReply`. */
    willFollow: (next: Script) => void (script = next),
    willDraft: (reply: string) => void (draft = reply),
    willTeach: (text: string) => void (lesson = text),
    /** A request that holds this text gets no answer. */
    willBeSilentTo: (text: string | null) => void (silentTo = text),
    /** Keeps drafts and candidates waiting until the returned function is called. */
    hold() {
      let release = () => {};
      gate = new Promise((resolve) => (release = resolve));
      return release;
    },
  };
}
