import type { Command } from 'commander';
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { createEngine } from '../../app/compose';
import type { Engine } from '../../app/engine';
import { Fault } from '../../base/fault';
import type { Budget } from '../../models/meter';
import type { Host } from '../../training/ports';
import { findRoot } from '../../workspace/find-root';
import { settingsOf, type SharedFlags } from './flags';
import { printResult, type Result } from './output';
import { terminalGrantor } from './questions';
import { status, terminalHost } from './terminal-host';

/** What a command works with. */
export interface Invocation<Flags> {
  readonly engine: Engine;
  readonly host: Host;
  readonly root: string;
  readonly args: readonly string[];
  readonly flags: Flags & SharedFlags;
  readonly budget: Budget;
}

/** Gives a command its action, and prints what the action returns. */
export function handle<Flags>(
  command: Command,
  action: (invocation: Invocation<Flags>) => Promise<Result>,
): void {
  command.action(async () => {
    const flags = command.optsWithGlobals<Flags & SharedFlags>();
    const root = flags.root === undefined ? await findRoot(process.cwd()) : folderAt(flags.root);
    const host = terminalHost();
    const grantor = terminalGrantor(host, flags);
    const engine = createEngine({ root, settings: settingsOf(flags), grantor });
    const budget = {
      maxTokens: flags.maxTokens,
      maxCost: flags.maxCost,
      maxSeconds: flags.maxTime,
    };
    const result = await action({
      engine,
      host,
      root,
      args: command.args,
      flags,
      budget,
    }).finally(() => status(''));
    printResult(result, flags);
  });
}

function folderAt(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return resolve(path);
  throw new Fault('usage', `${path} is not a folder.`, "Give --root the workspace's folder.");
}
