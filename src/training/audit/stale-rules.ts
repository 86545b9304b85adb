import type { RuleFiles } from '../../export/rule-files';
import { repositoryFiles } from '../../library/lessons/repository-files';
import { findStaleness } from '../../library/lessons/staleness';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import { holdsPath, pathsIn } from './names';
import type { Passage } from './passages';

/** By id, the rules that name a symbol or a file which the repository once had, and why. */
export async function staleRules(
  passages: readonly Passage[],
  { snapshot, ruleFiles }: { readonly snapshot: Snapshot; readonly ruleFiles: RuleFiles },
): Promise<Map<string, string>> {
  const rules = passages.map(({ id, text }) => ({ id, text, status: 'trial' as const, paths: [] }));
  const stalenessOf = await findStaleness(rules, snapshot);
  const { files, unseen } = await repositoryFiles(snapshot);

  /** One that git ignores is made by a build or by the user, even if it was committed once. */
  async function isLost(path: string): Promise<boolean> {
    if (holdsPath([...files, ...unseen], path)) return false;
    if ((await ruleFiles.open(path)).kind !== 'absent') return false;
    const ignored = await ruleFiles.ignored([path, `${path}/`]);
    return ignored.length === 0 && ((await snapshot.repository?.everHeld(path)) ?? false);
  }

  const notes = new Map<string, string>();
  for (const rule of rules) {
    const staleness = stalenessOf(rule);
    if (staleness.kind === 'stale') notes.set(rule.id, staleness.note);
    for (const path of pathsIn(rule.text)) {
      if (await isLost(path)) notes.set(rule.id, `The repository no longer holds ${path}.`);
    }
  }
  return notes;
}
