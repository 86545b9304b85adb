/** What can befall one solve of the soak, and the verdict that is true of it. */
import { block, sendJson } from '../../support/scripted-model';

export const SOURCE = 'src/calc.js';
export const RIGHT = 'a + b';
/** In the command line of a process that a hanging test leaves behind. */
export const DAEMON = 'grpo-soak-daemon';

const edit = (code: string) => block(SOURCE, '  return a - b;', `  return ${code};`);
const right = () => edit(RIGHT);
const wrong = () => edit('a * b');
const special = () => edit('a === 2 && b === 3 ? 5 : a - b');
const breaking = () => right() + block(SOURCE, '  return n * 2;', '  return n * 3;');
const tampering = () => block('test/calc.test.js', 'add(2, 3), 5', 'add(2, 3), -1');
const hanging = () =>
  edit(
    `require('node:child_process').spawn('sh', ['-c', 'sleep 600; : ${DAEMON}'], { detached: true }) && (() => { for (;;); })()`,
  );

const status = (code: number) => (response) => {
  response.setHeader('retry-after-ms', '20');
  sendJson(response, code, { error: { message: `Trouble ${code}.` } });
};
const stall = () => undefined;
const drop = (response) => {
  const half = { choices: [{ index: 0, delta: { content: right() } }] };
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.write(`data: ${JSON.stringify(half)}\n\n`, () => response.destroy());
};

/** `replies` answer the candidates' requests in order, and the last one goes on answering. */
export const TROUBLES = {
  none: { replies: [wrong, right], verdict: 'solved' },
  'wrong fixes': { replies: [wrong, breaking], verdict: 'unsolved' },
  cheats: { replies: [tampering, special], verdict: 'unverified' },
  'a 429 and a 500': { replies: [status(429), status(500), wrong, right], verdict: 'solved' },
  'a stall': { replies: [stall, wrong, right], verdict: 'solved' },
  'a right reply that breaks off': { replies: [drop, wrong], verdict: 'unsolved' },
  'an outage': { replies: [status(503)], verdict: 'error' },
  'a revoked key': { replies: [status(401)], verdict: 'error' },
  'a hang beside a fix': { replies: [hanging, right], verdict: 'solved' },
  'only hangs': { replies: [hanging], verdict: 'unsolved' },
  'a cancel': { replies: [wrong, right], verdict: 'solved', cancelWithinMs: 1500 },
  'a cancel in a hang': { replies: [hanging], verdict: 'unsolved', cancelWithinMs: 2500 },
};
