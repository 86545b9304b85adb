import type { Command } from 'commander';
import type { Settings } from '../../../app/settings';
import { DEFAULT_CONFIG } from '../../../library/config';
import { checkRequest, type SolveRequest } from '../../../solve/request';
import { candidateCount, wholeNumber } from '../flag-values';
import { settingsOf, withModelAndTestFlags } from '../flags';
import { handle } from '../invocation';

type McpFlags = Pick<SolveRequest, 'candidates' | 'repairs' | 'first'>;

export function addMcpCommands(program: Command): void {
  const command = program
    .command('mcp')
    .description('offer lessons, verification and solving to another agent, over MCP')
    .option(
      '--candidates <n>',
      `in each solve, or "auto" (default: ${DEFAULT_CONFIG.candidates})`,
      candidateCount,
    )
    .option(
      '--repairs <n>',
      `further attempts for each (default: ${DEFAULT_CONFIG.repairs})`,
      wholeNumber,
    )
    .option('--first', 'stop each solve at the first verified winner, and learn nothing')
    .addHelpText('after', '\nHere the budget holds for each call of a tool.');

  handle<McpFlags>(withModelAndTestFlags(command), async ({ root, flags, budget, host }) => {
    const { candidates, repairs, first } = flags;
    checkRequest({ task: 'any', candidates, repairs });
    if (process.stdin.isTTY) {
      process.stderr.write('This waits for an MCP client on standard input. Ctrl-C ends it.\n');
    }

    const { serve } = await import('../../mcp/main');
    await serve({
      root: flags.root === undefined ? undefined : root,
      settings: withEditorKey(settingsOf(flags)),
      defaults: { candidates, repairs, first, budget },
      signal: host.signal,
    });
    return { json: undefined, text: '' };
  });
}

/**
 * The extension hands over the key that it stores for its endpoint in a variable of its own, empty
 * for none. No process that we start inherits it.
 */
function withEditorKey(settings: Settings): Settings {
  const key = process.env.GRPO_EDITOR_KEY;
  if (key === undefined) return settings;
  delete process.env.GRPO_EDITOR_KEY;
  return { ...settings, model: { ...settings.model, apiKey: key || undefined } };
}
