/** Remedies as the command line and the MCP server word them. */
import type { PlainRemedy, Remedy, SettingName } from '../base/remedy';
import type { LessonEdit } from '../library/lessons/lesson';
import { grantingFlags, quoted } from '../testing/access/access';

const COMMANDS: Record<PlainRemedy, string> = {
  'choose-model': 'To choose a model, pass --model NAME.',
  'set-endpoint': 'To set the base URL, pass --base-url URL.',
  'set-key': 'To give a key, pass --api-key-env NAME.',
  'set-test-command': 'Pass --test-command, or set tests.command in .grpo/config.json.',
  'allow-network': 'To allow it, pass --allow-network.',
  'run-unconfined': 'Pass --no-confine, or agree once with `grpo access grant`.',
  'grant-access': 'To answer again, run `grpo access grant`.',
  'check-setup': 'To check, run `grpo doctor`.',
  'list-lessons': 'To see the lessons, run `grpo lessons list`.',
  'approve-lessons': 'To approve a lesson, run `grpo lessons approve <id>`.',
  'add-lesson': 'To write one, run `grpo lessons add "When …"`.',
  share: 'To share the evidence, run `grpo share`.',
  export: 'Run `grpo export --to <format>`.',
  'import-file': 'Run `grpo import <file>`.',
  mine: 'To mine more, run `grpo tasks mine --count <tasks>`.',
  'restart-training': 'To start over, add --restart.',
};

const FLAGS: Record<SettingName, string> = {
  'model.window': '--window',
  'model.requestTimeoutSeconds': '--request-timeout',
  'model.prices': '--price',
  'model.protocol': '--protocol',
  'agent.timeoutSeconds': '--agent-timeout',
  'tests.timeoutSeconds': '--test-timeout',
  'tests.confine': '--no-confine',
  'tests.unconfinedShell': '--unconfined-shell',
  'budget.maxTokens': '--max-tokens',
  'budget.maxCost': '--max-cost',
  'budget.maxSeconds': '--max-time',
};

export function withCommands(message: string, remedies: readonly Remedy[] = []): string {
  return [message, ...new Set(remedies.map(commandFor))].filter(Boolean).join(' ');
}

function commandFor(remedy: Remedy): string {
  switch (remedy.kind) {
    case 'setting':
      return `The flag for that is ${FLAGS[remedy.name]}.`;
    case 'allow':
      return `Or pass ${grantingFlags({ ...remedy, network: false })}.`;
    case 'edit-lesson': {
      const aim = remedy.how === 'widen' ? 'add your paths to it' : 'make it as you typed';
      return `To ${aim}, run \`${editingCommands(remedy.id, remedy.edit)}\`.`;
    }
    default:
      return COMMANDS[remedy.kind];
  }
}

const STATUS_COMMANDS = { approved: 'approve', trial: 'trial', retired: 'retire' };

function editingCommands(id: string, { paths, domain, status }: LessonEdit): string {
  const globs = paths?.length === 0 ? [''] : (paths ?? []);
  const flags = [
    ...globs.map((glob) => `--path ${quoted(glob)}`),
    ...(domain === undefined ? [] : [`--domain ${quoted(domain)}`]),
  ];
  return [
    ...(flags.length > 0 ? [`grpo lessons edit ${quoted(id)} ${flags.join(' ')}`] : []),
    ...(status ? [`grpo lessons ${STATUS_COMMANDS[status]} ${quoted(id)}`] : []),
  ].join(' && ');
}
