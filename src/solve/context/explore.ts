import { identifiersIn } from '../../base/text/identifiers';
import { importsOf } from '../../code/imported-files';
import { textOf } from '../../code/lines';
import { usesIn } from '../../code/names';
import { stemOf } from '../../code/paths';
import type { Clues, Explored, Lead } from './clues';
import { directLeads, importLeads, lastResortLeads } from './leads';
import { holdsPlaceholder } from './placeholder';
import { rank, type Ranked } from './rank';
import type { Repository } from './reader';
import { searchDefinitions, searchWords } from './searches';

/** How many files each round may read, whatever the size of the repository. */
const FIRST_ROUND = 60;
const SECOND_ROUND = 20;
const FAINTEST_LEAD = 0.2;
const PIECES_TO_DEEPEN = 5;

/**
 * Reads outward from the clues, nearest file first, and ranks what it read. A second round then
 * finds what the best pieces call, where the first did not reach it.
 */
export async function explore(
  clues: Clues,
  repository: Repository,
): Promise<{ explored: ReadonlyMap<string, Explored>; ranked: Ranked[] }> {
  const tested = namesIn(clues.tests.map((test) => textOf(test.file.lines, test)));
  const wanted = new Set([...tested, ...identifiersIn(clues.task)].map(stemOf));
  const explored = new Map<string, Explored>();

  async function follow(leads: readonly Lead[], most: number): Promise<void> {
    const waiting = [...leads];
    const limit = explored.size + most;
    while (explored.size < limit) {
      const lead = waiting.sort((a, b) => b.nearness - a.nearness).shift();
      if (!lead || lead.nearness < FAINTEST_LEAD) return;
      const file = explored.has(lead.path) ? undefined : await repository.reader.open(lead.path);
      if (!file) continue;

      const found = { ...lead, file, imports: importsOf(file, repository.index) };
      explored.set(lead.path, found);
      waiting.push(...importLeads(found, wanted).filter(({ path }) => !explored.has(path)));
    }
  }

  const from = clues.tests[0]?.file.path ?? '';
  const searched = await Promise.all([
    searchDefinitions({ names: tested, from, nearness: 0.7 }, repository),
    searchWords(clues, repository),
  ]);
  const leads = [...directLeads(clues, repository.index), ...searched.flat()];
  await follow(leads, FIRST_ROUND + clues.named.length);
  const hasSource = [...explored.values()].some(({ file }) =>
    file.pieces.some(({ isTest }) => !isTest),
  );
  if (!hasSource) await follow(lastResortLeads(repository.index), SECOND_ROUND);

  const ranked = rank(explored, clues);
  const readAtFirst = explored.size;
  const callees = await calleeLeads(ranked, explored, repository);
  await follow([...placeholderLeads(ranked, explored), ...callees], SECOND_ROUND);
  return { explored, ranked: explored.size > readAtFirst ? rank(explored, clues) : ranked };
}

async function calleeLeads(
  ranked: readonly Ranked[],
  explored: ReadonlyMap<string, Explored>,
  repository: Repository,
): Promise<Lead[]> {
  const best = ranked.slice(0, PIECES_TO_DEEPEN).map(({ piece }) => piece);
  const known = new Set(
    [...explored.values()].flatMap(({ file }) => file.pieces.map(({ name }) => name)),
  );
  const names = namesIn(best.map(({ text }) => text)).filter((name) => !known.has(name));
  return searchDefinitions({ names, from: best[0]?.path ?? '', nearness: 0.5 }, repository);
}

/** A function that is yet to be written calls nothing, so its file's imports stand in. */
function placeholderLeads(
  ranked: readonly Ranked[],
  explored: ReadonlyMap<string, Explored>,
): Lead[] {
  const piece = ranked.find((one) => !one.piece.isTest)?.piece;
  const home = piece && explored.get(piece.path);
  if (!home || !holdsPlaceholder(home.file, piece)) return [];
  return home.imports.map((path) => ({ path, nearness: 0.5, reason: `imported by ${home.path}` }));
}

/** The longest first, since a search takes only so many and short ones are mostly locals. */
function namesIn(code: readonly string[]): string[] {
  const names = code.flatMap(usesIn).map(({ name }) => name);
  return [...new Set(names)].sort((a, b) => b.length - a.length);
}
