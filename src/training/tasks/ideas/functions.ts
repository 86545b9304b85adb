import { shortHash } from '../../../base/hash';
import { seededRandom, shuffled } from '../../../base/random';
import { isMinified, isProductCode, saysItIsGenerated } from '../../../base/source-kinds';
import { holds } from '../../../code/lines';
import {
  rewritten,
  type FunctionBody,
  type Rewrite,
} from '../../../code/syntax/breaking/function-body';
import { blankRequest } from '../requests';
import { anchored, type Replacement } from '../setup';
import { splitOf, subjectOf } from '../splits';
import type { Idea } from '../task';
import type { TestIndex } from '../test-index';
import type { Tree } from '../tree';

const MOST_FILES = 500;
const MUTATIONS_PER_FUNCTION = 3;
/** Lines of a body. A longer one cannot be worked out from its tests. */
const LONGEST_BLANK = 60;
const MODEST = { from: 2, to: 25 };
/** Their names and signatures say nothing of what they should do. */
const ENTRY_POINTS = ['init', 'main'];

interface Source {
  readonly path: string;
  readonly text: string;
  readonly lines: readonly string[];
}

/** Emptied and mutated functions. A large repository is sampled, from the files nearest to tests. */
export async function functionIdeas(
  tree: Tree,
  index: TestIndex,
  signal: AbortSignal,
): Promise<Idea[]> {
  const paths = tree.snapshot.files
    .filter(isProductCode)
    .map((path) => ({ path, order: seededRandom(path)() + index.distanceTo(path) }))
    .sort((a, b) => a.order - b.order)
    .slice(0, MOST_FILES);

  const ideas = new Map<string, Idea>();
  for (const { path } of paths) {
    signal.throwIfAborted();
    const text = await tree.text(path);
    if (text === undefined || isMinified(text) || saysItIsGenerated(text)) continue;

    const source = { path, text, lines: text.split('\n') };
    for (const body of await tree.syntax.bodies(path, text)) {
      if (ENTRY_POINTS.includes(subjectOf(body))) continue;
      const isModest = body.size >= MODEST.from && body.size <= MODEST.to;
      const rank = Number(!isModest) + Number(!index.names(body.name));
      for (const idea of await ideasFor(tree, source, body)) ideas.set(idea.id, { ...idea, rank });
    }
  }
  return [...ideas.values()];
}

async function ideasFor(
  tree: Tree,
  file: Source,
  body: FunctionBody,
): Promise<Omit<Idea, 'rank'>[]> {
  const subject = subjectOf(body);
  const ideaOf = (source: 'blank' | 'mutation', setup: Replacement[]): Omit<Idea, 'rank'> => {
    const hash = shortHash(JSON.stringify(setup[0]), 6);
    return {
      id: `${source}-${subject.replace(/[^A-Za-z\d]+/g, '-').slice(0, 60)}-${hash}`.replace(
        /-+/g,
        '-',
      ),
      source,
      split: splitOf(subject),
      request: source === 'blank' ? blankRequest(subject, file.path) : '',
      targets: [],
      setup,
      subjects: [subject],
    };
  };

  const mutations = shuffled(body.mutations, seededRandom(subject))
    .slice(0, MUTATIONS_PER_FUNCTION)
    .map((mutation) => ideaOf('mutation', [replacing(file, body, mutation)]));
  const blanks = body.size > LONGEST_BLANK ? [] : body.blanks;
  const [setup, fallback] = await Promise.all(
    blanks.map(async (blank) => [
      replacing(file, body, blank),
      ...(await tidying(tree, file, blank)),
    ]),
  );
  return setup ? [{ ...ideaOf('blank', setup), fallback }, ...mutations] : mutations;
}

/** The whole function is what must be found again, so a task lapses when its function changes. */
function replacing(
  file: Source,
  { startLine, endLine }: FunctionBody,
  rewrite: Rewrite,
): Replacement {
  const lines = rewritten(file.text, rewrite).split('\n');
  const edited = lines.slice(startLine - 1, endLine + lines.length - file.lines.length);
  return anchored(file, { from: startLine, to: endLine }, edited);
}

/** Removes the imports that the compiler would now refuse. They lie above the function. */
async function tidying(
  { syntax }: Tree,
  { path, text, lines }: Source,
  blank: Rewrite,
): Promise<Replacement[]> {
  const orphans = await syntax.orphanedImports(path, {
    before: text,
    after: rewritten(text, blank),
  });
  const [first, last] = [orphans[0], orphans.at(-1)];
  if (!first || !last) return [];
  const between = lines
    .slice(first.from - 1, last.to)
    .filter((_, offset) => !orphans.some((orphan) => holds(orphan, first.from + offset)));
  return [anchored({ path, lines }, { from: first.from, to: last.to }, between)];
}
