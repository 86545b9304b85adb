import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { splitOf } from '../../src/training/tasks/splits';
import { developer } from './cli';
import { attemptAt, bayIn, depot } from './depot';
import { streamReply } from './scripted-model';

export const RULES = {
  helps: '- When returning a load, pass it through `labelled` first.',
  hurts: '- Read the load of every other bay before you change one.',
  idle: '- Count a load in `pallets`.',
  symbol: '- Weigh crates with `weighCrates`.',
  path: '- Run scripts/stocktake.sh afterwards.',
  releases: 'Never publish a <b>release</b> on a Friday.',
};

export const GUIDE = `# Depot

## Code

${RULES.helps}
${RULES.hurts}
${RULES.idle}

## Stock

${RULES.symbol}
${RULES.path}

## Releases

${RULES.releases}
`;

/** Without the harmful rule and the stale ones. */
export const TRIMMED = GUIDE.replace(`${RULES.hurts}\n`, '').replace(/## Stock[^#]*/, '');

/** A scripted model that needs one rule in order to pass, and takes thrice the tokens under another. */
export const OBEDIENT = {
  candidates({ text }, response) {
    const reply = attemptAt(bayIn(text), { right: text.includes(RULES.helps) });
    streamReply(response, reply, { prompt: text.repeat(text.includes(RULES.hurts) ? 3 : 1) });
  },
};

const BAYS = Array.from({ length: 40 }, (_, index) => index + 1)
  .filter((bay) => splitOf(`loadOfBay${bay}`) !== 'sealed')
  .slice(0, 7);

let mined: Promise<string>;

async function mine() {
  const first = await developer(depot(BAYS));
  await first.json('tasks', 'mine', '--source', 'blank');
  return first.root;
}

/** A developer whose AGENTS.md has a rule of each kind, in a depot whose tasks are mined. */
export async function ruleKeeper(files = {}, cast = OBEDIENT) {
  const root = await (mined ??= mine());
  const lost = { 'src/scales.js': 'function weighCrates() {}\n', 'scripts/stocktake.sh': 'ls\n' };
  const user = await developer({ ...depot(BAYS), ...lost, 'AGENTS.md': GUIDE, ...files }, cast);
  user.git('rm', '--quiet', ...Object.keys(lost));
  cpSync(join(root, '.grpo/local'), join(user.root, '.grpo/local'), { recursive: true });
  user.commit();
  return user;
}
