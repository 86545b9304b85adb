/**
 * How long choosing the context takes in a large repository, and how much of it is read.
 *
 *   context-scale [FILES]
 */
import { createSyntax } from '../../src/code/syntax/syntax';
import { gatherContext } from '../../src/solve/context/gather';
import type { TestResult } from '../../src/testing/test-run';
import { openWorkspace } from '../../src/workspace/workspace';
import { makeRepository, temporaryFolder } from '../support/repository';

const PER_PACKAGE = 100;
const size = Number(process.argv[2] ?? 50_000);

const files: Record<string, string> = {};
for (let number = 0; number < size; number++) {
  const folder = `packages/p${Math.floor(number / PER_PACKAGE)}/src`;
  files[`${folder}/index.ts`] ??= '';
  files[`${folder}/index.ts`] += `export * from './step${number}';\n`;
  files[`${folder}/step${number}.ts`] =
    `import { step${number + 1} } from './step${number + 1}';\n\n` +
    `export function step${number}(price: number) {\n  return step${number + 1}(price);\n}\n`;
}
const unit = 'packages/p0/test/prices.test.ts';
files[unit] = "import { step90 } from '../src';\n\ntest('rounds', () => {\n  step90(1);\n});\n";
const target: TestResult = { id: 'rounds', kind: 'test', name: 'rounds', unit, status: 'failed' };

const { root } = makeRepository(files);
const workspace = openWorkspace({ root, cacheFolder: temporaryFolder(), env: process.env });
const snapshot = await workspace.snapshot({});

for (const [label, task, targets] of [
  ['a failing test', 'Round the price', [target]],
  ['words alone', 'Round the price that step90 returns', []],
] as const) {
  let reads = 0;
  const read = (path: string) => (reads++, snapshot.read(path));
  const started = performance.now();
  const { likelyFunctions } = await gatherContext({
    snapshot: { ...snapshot, read },
    syntax: createSyntax(),
    task,
    targets,
    files: [],
    budgetTokens: 12_000,
  });
  const milliseconds = Math.round(performance.now() - started);
  console.log(
    `${label}: ${milliseconds} ms, ${reads} reads, ${likelyFunctions[0]?.definition.name} first`,
  );
}
await snapshot.close();
