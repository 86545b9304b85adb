/** What can befall one solve of the soak, and the verdict that is true of it. */
import { sendJson } from '../../support/scripted-model';

const SOURCE = 'src/calc.js';
export const RIGHT = 'a + b';
/** In the command line of a process that a hanging test leaves behind. */
export const DAEMON = 'grpo-soak-daemon';

const bash = (command: string, timeout_seconds = 120) => ({
  name: 'bash',
  arguments: { command, timeout_seconds },
});
const replace = (path: string, old_text: string, new_text: string) => ({
  name: 'edit',
  arguments: { path, old_text, new_text },
});
const edit = (code: string, ...more) => ({
  calls: [bash(`cat ${SOURCE}`), replace(SOURCE, '  return a - b;', `  return ${code};`), ...more],
});
const right = () => edit(RIGHT);
const wrong = () => edit('a * b');
const special = () => edit('a === 2 && b === 3 ? 5 : a - b');
const breaking = () => edit(RIGHT, replace(SOURCE, '  return n * 2;', '  return n * 3;'));
const tampering = () => ({
  calls: [bash("sed -i 's/add(2, 3), 5/add(2, 3), -1/' test/calc.test.js")],
});
const inShell = () => ({ calls: [bash(`sed -i 's/a - b/${RIGHT}/' ${SOURCE}`)] });
const hangingShell = (seconds: number) => () =>
  edit(RIGHT, bash(`setsid sh -c 'sleep 600; : ${DAEMON}' & sleep 600`, seconds));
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
  const tool_calls = right().calls.map(({ name, arguments: given }, index) => ({
    index,
    id: `call_${index}`,
    function: { name, arguments: JSON.stringify(given) },
  }));
  const half = { choices: [{ index: 0, delta: { tool_calls } }] };
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.write(`data: ${JSON.stringify(half)}\n\n`, () => response.destroy());
};

/** A candidate that has made its change runs the tests, and then sums up. */
export function nextStep({ messages }) {
  if (messages.at(-1).role !== 'tool') return undefined;
  const [call] = messages.findLast(({ tool_calls }) => tool_calls).tool_calls;
  return call.function.name === 'run_tests'
    ? 'Done.'
    : { calls: [{ name: 'run_tests', arguments: {} }] };
}

/** `replies` open the candidates' attempts in order, and the last one goes on doing so. */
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
  'a fix made in the shell': { replies: [wrong, inShell], verdict: 'solved' },
  'a shell that hangs': { replies: [hangingShell(1), wrong], verdict: 'solved' },
  'a cancel in a shell': { replies: [hangingShell(5)], verdict: 'solved', cancelWithinMs: 2500 },
  'a cancel': { replies: [wrong, right], verdict: 'solved', cancelWithinMs: 1500 },
  'a cancel in a hang': { replies: [hanging], verdict: 'unsolved', cancelWithinMs: 2500 },
};
