import { mentionsIn } from '../../code/mentions';
import { indexPaths } from '../../code/paths';
import type { Syntax } from '../../code/syntax/syntax';
import type { ImportedRule } from '../../library/rule-files/withheld';
import type { TestResult } from '../../testing/test-run';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import type { Clues } from './clues';
import type { Context, Focus } from './context';
import { explore } from './explore';
import { findFailingTests } from './failing-tests';
import { fitGuides, readGuides } from './guides';
import { pack } from './pack';
import { createReader } from './reader';
import { costOf } from './selection';

/** The most of the budget that guides may take. */
const FOR_GUIDES = 0.15;

/** Chooses what a group is shown first. The same options always give the same bytes. */
export async function gatherContext(options: {
  snapshot: Snapshot;
  syntax: Syntax;
  task: string;
  targets: readonly TestResult[];
  /** Named by the user: always included; a `Fault` if missing, ignored, binary or secret. */
  files: readonly string[];
  focus?: Focus;
  budgetTokens: number;
  smallModel?: boolean;
  importedRules?: readonly ImportedRule[];
}): Promise<Context> {
  const { snapshot, task, focus, budgetTokens, importedRules = [] } = options;
  const reader = createReader(snapshot, options.syntax, importedRules);
  const repository = { snapshot, reader, index: indexPaths(snapshot.files) };

  const named = [...new Set(options.files)];
  for (const path of named) await reader.demand(path);

  const failing = await findFailingTests(options.targets, repository);
  const mentions = mentionsIn(task, repository.index, focus?.path);
  const clues: Clues = { ...failing, task, mentions, named, focus };
  const material = { ...(await explore(clues, repository)), clues, smallModel: options.smallModel };

  // Which guides apply depends on the files, and how many files fit depends on the guides.
  const unguided = pack(material, budgetTokens);
  const paths = unguided.files.map(({ path }) => path);
  const found = await readGuides(snapshot, paths, importedRules);
  const applying = found.filter(({ path }) => !paths.includes(path));
  const guides = fitGuides(applying, budgetTokens * FOR_GUIDES);
  const spent = guides.reduce((sum, { path, text }) => sum + costOf(path, text), 0);
  const packed = spent > 0 ? pack(material, budgetTokens - spent) : unguided;
  return { guides, ...packed, ...(importedRules.length > 0 && { importedRules }) };
}
