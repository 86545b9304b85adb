/** An agent reads AGENTS.md and its like for itself, so what was learned is taken out of the files. */
import { decodeText, isBinary } from '../../../base/text/text';
import { mayHoldRules, textForCandidates } from '../../../library/rule-files/withheld';
import type { AgentJob } from '../../../models/agent';
import type { Snapshot } from '../../../workspace/snapshot/snapshot';
import type { TaskStatement } from '../../context/context';

export type Shown = AgentJob['snapshot'];

/** One for a whole group, so that its working copies are made from one tree. */
const shownByStatement = new WeakMap<TaskStatement, Shown>();

export function shownToAgents(snapshot: Snapshot, statement: TaskStatement): Shown {
  const { importedRules = [] } = statement.context;

  async function read(path: string): Promise<Uint8Array | undefined> {
    const bytes = await snapshot.read(path);
    if (!bytes || !mayHoldRules(path, importedRules) || isBinary(bytes)) return bytes;
    const text = decodeText(bytes);
    const kept = textForCandidates({ path, text }, importedRules);
    return kept === text ? bytes : Buffer.from(kept);
  }

  const shown = shownByStatement.get(statement) ?? {
    id: snapshot.id,
    base: snapshot.base,
    files: snapshot.files,
    read,
  };
  shownByStatement.set(statement, shown);
  return shown;
}
