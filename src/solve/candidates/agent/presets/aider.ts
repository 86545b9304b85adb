import { asLine, type Account, type Heard, type Listener, type Preset } from './preset';

/** "Tokens: 2.4k sent, 1.1k cache hit, 96 received. Cost: $0.01 message, $0.03 session." */
const TOKENS = /^Tokens: ([\d.]+k?) sent,.* ([\d.]+k?) received\./;
/** Printed instead when a reply is cut off, which is the candidate's failing and no fault. */
const AT_LIMIT = /^(Input|Output) tokens: ~([\d,]+) of /;
const SESSION_COST = /^(?:Tokens: .*)?Cost: \$[\d.]+ message, \$([\d.]+) session\./;
/** Aider prints this and exits with 0: "litellm.AuthenticationError: AuthenticationError: …". */
const ENDPOINT_ERROR = /^litellm\.\w*(?:Error|Timeout):/;
/** After either of these it waits five minutes for a login in a browser. */
const NO_KEY = /^No LLM model was specified|^The specified model .* requires an OpenRouter API key/;

export const aider: Preset = {
  title: 'Aider',
  options: ({ promptFile }) => [
    ['--message-file', promptFile],
    ['--yes-always'],
    ['--no-auto-commits'],
    ['--no-dirty-commits'],
    ['--no-gitignore'],
    ['--no-suggest-shell-commands'],
    ['--no-detect-urls'],
    ['--no-check-update'],
    ['--no-show-release-notes'],
    ['--no-show-model-warnings'],
    ['--no-analytics'],
    ['--no-pretty'],
    ['--no-fancy-input'],
  ],
  readsInput: false,
  // It answers yes to opening every address in an error, and wraps its lines at the width.
  env: { BROWSER: 'true', COLUMNS: '1000' },
  steeredBy: /(^|\/)\.env$/,
  reports: { tokens: true, cost: true },
  install: 'Install it with: pipx install aider-chat',
  login: "Set its model and the provider's key in your environment, or in ~/.aider.conf.yml.",
  listen,
};

function listen(): Listener {
  let account: Account = { answered: false, approximate: true };
  let isStuck = false;

  function countReply({ sent = '0', received = '0' }): void {
    const { input = 0, output = 0 } = account.tokens ?? {};
    const tokens = { input: input + amount(sent), output: output + amount(received) };
    account = { ...account, tokens, answered: true, failure: undefined };
  }

  function hear(line: string): Heard[] {
    const [, sent, received] = TOKENS.exec(line) ?? [];
    if (sent) countReply({ sent, received });
    if (sent || line.startsWith('Output tokens: ~'))
      account = { ...account, steps: (account.steps ?? 0) + 1 };
    const [, side, tokens] = AT_LIMIT.exec(line) ?? [];
    if (side) countReply(side === 'Input' ? { sent: tokens } : { received: tokens });

    const [, cost] = SESSION_COST.exec(line) ?? [];
    if (cost) account = { ...account, cost: Number(cost) };

    isStuck ||= !account.answered && NO_KEY.test(line);
    if (ENDPOINT_ERROR.test(line) || (isStuck && !account.failure)) {
      account = { ...account, failure: line };
    }
    return asLine(line);
  }

  return { hear, isStuck: () => isStuck, account: () => account };
}

function amount(written: string): number {
  return Math.round(parseFloat(written.replaceAll(',', '')) * (written.endsWith('k') ? 1000 : 1));
}
