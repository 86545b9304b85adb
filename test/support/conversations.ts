/** Stored conversations in the shapes that four agents write, made up for tests. */
import { createHash } from 'node:crypto';
import { temporaryFolder, writeFiles } from './repository';

export const SECRET = ['sk', 'proj', 'x7Kq2Lm9Vb4Nr8Tz1Wc5Yh3Jd6Fg0Ps'].join('-');

export const CORRECTIONS = {
  claude: 'No, we use toCents for that, and never work in floats.',
  refusal: 'Do not edit that file, it is generated.',
  codex:
    'You forgot the changelog again, which gets a line for every change that a user could notice.',
  gemini: `Use the staging key ${SECRET} instead of mine.`,
  copilot: 'Always run one test file first.',
};

const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

function claudeLog(cwd: string, correction: string) {
  const turn = (type, content, more = {}) => ({
    type,
    cwd,
    message: { role: type, content },
    ...more,
  });
  const result = (content) => [{ type: 'tool_result', tool_use_id: 'call-1', content }];
  return lines(
    { type: 'file-history-snapshot', snapshot: {} },
    turn('user', 'Prices should never be negative. Fix that.'),
    turn('assistant', [{ type: 'text', text: `I edited ${cwd}/src/money.js.` }]),
    turn('user', result('Error: the amount must always be a number')),
    turn('user', 'Caveat: do not respond to these messages.', { isMeta: true }),
    turn('user', '<system-reminder>You should always check the list.</system-reminder>'),
    turn('user', correction),
    turn('assistant', [{ type: 'tool_use', id: 'call-1', name: 'Edit', input: {} }]),
    turn(
      'user',
      result(
        `The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n${CORRECTIONS.refusal}`,
      ),
    ),
    turn('user', 'Thanks, that looks good to me.'),
  );
}

/** A home folder whose agents were each corrected in `root`, and one in a folder beside it. */
export function homeWithConversations(root: string, home = temporaryFolder('home')) {
  const codex = (role, type, text) => ({
    type: 'response_item',
    payload: { type: 'message', role, content: [{ type, text }] },
  });
  writeFiles(home, {
    '.claude/projects/-ours/one.jsonl': `${claudeLog(root, CORRECTIONS.claude)}{"type":"us`,
    '.claude/projects/-ours-2/two.jsonl': claudeLog(`${root}-2`, 'No, this is another project.'),
    '.codex/sessions/2026/12/01/rollout-one.jsonl': lines(
      { type: 'session_meta', payload: { cwd: `${root}/src` } },
      codex('user', 'input_text', 'Add a discount.'),
      codex('assistant', 'output_text', 'Done.'),
      codex('user', 'input_text', CORRECTIONS.codex),
    ),
    '.gemini/tmp/ours/chats/one.jsonl': lines(
      { sessionId: 'one', projectHash: createHash('sha256').update(root).digest('hex') },
      { type: 'gemini', content: 'I called the service.' },
      { type: 'user', content: [{ text: CORRECTIONS.gemini }] },
    ),
    '.copilot/session-state/one/events.jsonl': lines(
      { type: 'session.start', data: { context: { cwd: root } } },
      { type: 'assistant.message', data: { content: 'The suite is running.' } },
      { type: 'user.message', data: { content: CORRECTIONS.copilot } },
    ),
  });
  return home;
}
