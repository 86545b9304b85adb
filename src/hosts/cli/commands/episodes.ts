import type { Command } from 'commander';
import { count } from '../../../base/text/text';
import { DEFAULT_SEED_DEPTH } from '../../../library/episodes/seed';
import { wholeNumber } from '../flag-values';
import { handle } from '../invocation';

export function addEpisodeCommands(program: Command): void {
  const seed = program
    .command('episodes')
    .description('remembered attempts')
    .command('seed')
    .description('make episodes of small past commits')
    .option(
      '--depth <commits>',
      `how far to look back (default: ${DEFAULT_SEED_DEPTH})`,
      wholeNumber,
    );
  handle<{ depth?: number }>(seed, async ({ engine, host, flags }) => {
    const seeding = await engine.seedEpisodes({ depth: flags.depth, signal: host.signal });
    const text = `Found ${count(seeding.found, 'small commit')}, and added ${count(seeding.added, 'episode')}.`;
    return { json: seeding, text };
  });
}
