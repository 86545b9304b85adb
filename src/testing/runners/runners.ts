import type { Runner } from '../runner';
import { ava } from './ava';
import { bun } from './bun';
import { cargo } from './cargo';
import { exitCode } from './exit-code';
import { go } from './go';
import { gradle } from './gradle';
import { jest } from './jest';
import { junit } from './junit';
import { maven } from './maven';
import { mocha } from './mocha';
import { nextest } from './nextest';
import { nodeTap } from './node-tap';
import { nodeTest } from './node-test';
import { nx } from './nx';
import { pytest } from './pytest';
import { tap } from './tap';
import { unittest } from './unittest';
import { vitest } from './vitest';

/** Where several would fit a command, the first is taken. */
export const RUNNERS: readonly Runner[] = [
  nx,
  nodeTest,
  mocha,
  jest,
  vitest,
  bun,
  ava,
  nodeTap,
  pytest,
  unittest,
  go,
  nextest,
  cargo,
  maven,
  gradle,
  junit,
  tap,
  exitCode,
];

export function runnerNamed(name: string): Runner {
  const runner = RUNNERS.find((one) => one.name === name);
  if (!runner) throw new Error(`There is no runner "${name}".`);
  return runner;
}
