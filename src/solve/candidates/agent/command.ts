/** What the user wrote after `--agent`. It may hold a key, so it is never shown or stored. */
import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { Fault } from '../../../base/fault';
import { holdsSecret } from '../../../base/secrets/secrets';
import { agentName } from '../../../models/agent';
import {
  isAssignment,
  joinWords,
  optionValues,
  programName,
  quote,
  splitChain,
  type Word,
} from '../../../testing/shell';
import { findProgram } from '../../../workspace/process/paths';
import { aider } from './presets/aider';
import { claude } from './presets/claude';
import { codex } from './presets/codex';
import { copilot } from './presets/copilot';
import { gemini } from './presets/gemini';
import { mini } from './presets/mini';
import { opencode } from './presets/opencode';
import { AS_WRITTEN, type Exchange, type Preset } from './presets/preset';

export interface AgentCommand {
  /** For evidence and reports: `agent:aider:sonnet`. */
  readonly name: string;
  /** As its options name it. */
  readonly model?: string;
  readonly preset: Preset;
  /** Those of any known agent in the line, which reads those files however it is started. */
  readonly steeredBy: readonly RegExp[];
  readonly readsInput: boolean;
  /** As far as they can be told apart. */
  readonly words: readonly Word[];
  line(exchange: Exchange): string;
}

const PRESETS = new Map(Object.entries({ claude, codex, gemini, copilot, opencode, aider, mini }));

/** With any quotes around it, since the path gets its own. */
const PLACEHOLDER = /(["']?)\{prompt-file\}\1/g;
/** These run another program, which is the one worth naming. */
const LAUNCHER = /^(?:node|bun|npx|bunx|python[\d.]*|uvx|ruby|(?:ba|z)?sh)$/;
const SHELL_WORD = /^(?:exec|command|time|eval|[.!{])$/;
const PLAIN_NAME = /^\w[\w.:/@+-]{0,79}$/;

export function parseCommand(written: string, env: NodeJS.ProcessEnv): AgentCommand {
  const chain = splitChain(written);
  const isSimple = chain?.length === 1;
  const commands = chain ?? splitChain(written.split(/[|;<>\n]/)[0] ?? '') ?? [];
  const words = commands.at(-1) ?? [];
  const start = Math.max(
    0,
    words.findIndex((word) => !isAssignment(word)),
  );
  const [lead, rest] = [words.slice(0, start + 1), words.slice(start + 1)];

  const namesPrompt = written.search(PLACEHOLDER) >= 0;
  const known = PRESETS.get(programName(words[start]));
  if (isSimple) requireProgram(lead, known ?? AS_WRITTEN, env);
  const preset = isSimple && !namesPrompt && known ? known : AS_WRITTEN;

  function line(exchange: Exchange): string {
    if (preset === AS_WRITTEN)
      return written.replace(PLACEHOLDER, () => quote(exchange.promptFile));

    const given = rest.map(({ value }) => value.split('=')[0]);
    const options = preset
      .options(exchange)
      .filter(([option = '']) => !(option.startsWith('--') && given.includes(option)))
      .flat();
    // `codex exec` names the preset's own subcommand.
    const own = rest[0]?.value === options[0] ? rest.slice(1) : rest;
    return [joinWords(lead), ...options.map((word) => quote(word)), joinWords(own)].join(' ');
  }

  const readsInput = preset.readsInput && !namesPrompt;
  // A line may name several, as `uvx aider --model gemini` does.
  const named = [...PRESETS].filter(([name]) =>
    new RegExp(String.raw`(?<![\w-])${name}\b`).test(written),
  );
  const steering = known ? [known] : named.map(([, one]) => one);
  const steeredBy = steering.flatMap((one) => one.steeredBy ?? []);
  return {
    ...nameOf(words.slice(start)),
    preset,
    steeredBy,
    readsInput,
    words: commands.flat(),
    line,
  };
}

function nameOf(words: readonly Word[]): Pick<AgentCommand, 'name' | 'model'> {
  const [first, second] = words;
  const isLaunched = LAUNCHER.test(programName(first)) && /^[\w@~./]\S*$/.test(second?.value ?? '');
  const program = programName(isLaunched ? second : first);
  const model = optionValues(words, PRESETS.has(program) ? ['--model', '-m'] : ['--model']).at(-1);

  const isShowable = (part = ''): boolean => PLAIN_NAME.test(part) && !holdsSecret(part);
  const shown = isShowable(model) ? model : undefined;
  return { name: agentName(isShowable(program) ? program : 'command', shown), model: shown };
}

/** Refuses before the tests have run. What only a shell can resolve is left to the first run. */
function requireProgram(lead: readonly Word[], preset: Preset, env: NodeJS.ProcessEnv): void {
  const program = lead.at(-1)?.value ?? '';
  const isForShell =
    process.platform === 'win32' ||
    /[$`~*=]/.test(program) ||
    SHELL_WORD.test(program) ||
    lead.some(({ raw }) => raw.startsWith('PATH=')) ||
    (program.includes('/') && !isAbsolute(program));
  if (isForShell || (isAbsolute(program) ? existsSync(program) : findProgram(program, env))) return;

  const where = isAbsolute(program) ? 'does not exist' : 'is not on PATH';
  const shown = holdsSecret(program) ? '' : `, ${program},`;
  throw new Fault('agent', `The agent's program${shown} ${where}.`, preset.install);
}
