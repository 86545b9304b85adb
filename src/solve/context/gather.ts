import { sum } from '../../base/statistics';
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
import { mapOf } from './map';
import { pack } from './pack';
import { createReader } from './reader';
import { costOf } from './selection';

/** The share of the room that guides get, however much code there is. */
const FOR_GUIDES = 0.5;
/** A small model gets no more of them than this share, since it does worse with more to read. */
const FOR_GUIDES_IF_SMALL = 0.15;

const MAP_TOKENS = 700;
const FOR_MAP = 0.1;

/** Chooses what a group is shown first. The same options always give the same bytes. */
export async function gatherContext(options: {
  snapshot: Snapshot;
  syntax: Syntax;
  task: string;
  targets: readonly TestResult[];
  /** Named by the user: always included; a `Fault` if missing, ignored, binary or secret. */
  files: readonly string[];
  focus?: Focus;
  /** For code. */
  budgetTokens: number;
  /** For code, guides and map together. */
  roomTokens?: number;
  smallModel?: boolean;
  importedRules?: readonly ImportedRule[];
}): Promise<Context> {
  const { snapshot, task, focus, smallModel, roomTokens = Infinity, importedRules = [] } = options;
  const reader = createReader(snapshot, options.syntax, importedRules);
  const repository = { snapshot, reader, index: indexPaths(snapshot.files) };

  const named = [...new Set(options.files)];
  for (const path of named) await reader.demand(path);

  const failing = await findFailingTests(options.targets, repository);
  const mentions = mentionsIn(task, repository.index, focus?.path);
  const clues: Clues = { ...failing, task, mentions, named, focus };
  const material = { ...(await explore(clues, repository)), clues, smallModel };

  const mapTokens = smallModel ? 0 : Math.min(MAP_TOKENS, roomTokens * FOR_MAP);
  const room = roomTokens - mapTokens;

  // Which guides apply depends on the files, and how many files fit depends on the guides.
  const unguided = pack(material, Math.min(options.budgetTokens, room));
  const paths = unguided.files.map(({ path }) => path);
  const whole = unguided.files.filter(({ extent }) => extent === 'whole').map(({ path }) => path);
  const found = await readGuides(snapshot, paths, importedRules);
  const guides = fitGuides(
    found.filter(({ path }) => !whole.includes(path)),
    smallModel
      ? room * FOR_GUIDES_IF_SMALL
      : Math.max(room * FOR_GUIDES, room - costOfAll(unguided.files)),
  );
  const left = room - costOfAll(guides);
  const packed = left < costOfAll(unguided.files) ? pack(material, left) : unguided;

  const map = mapOf([...repository.index.all], { likely: paths, tokens: mapTokens });
  return {
    guides,
    ...packed,
    ...(map && { map }),
    ...(importedRules.length > 0 && { importedRules }),
  };
}

function costOfAll(texts: readonly { path: string; text: string }[]): number {
  return sum(texts.filter(({ text }) => text).map(({ path, text }) => costOf(path, text)));
}
