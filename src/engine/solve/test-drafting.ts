import { posix } from 'node:path';
import type { Brief, ContextFile } from '../../core/context';
import { misplaced, newFailures, wrongReason } from '../../core/drafted-tests';
import { decode } from '../../core/encoding';
import { describeFailures } from '../../core/failures';
import type { Patch } from '../../core/patch';
import { integerBelow } from '../../core/random';
import { isSecretPath, redactSecrets } from '../../core/secrets';
import { isTestPath } from '../../core/test-path';
import { decodeText, startOf } from '../../core/text';
import { wordsOf } from '../../core/words';
import { parseReply } from '../../prompts/reply/reply';
import { completed, testDraftPrompt } from '../../prompts/test-draft';
import type { SolveRequest, TestDraft } from '../api';
import type { Call } from '../call';
import { applyEdits } from '../editing/apply';
import type { Model } from '../ports';
import { writeBrief } from './brief';
import type { Bench } from './bench';

const TRIES = 3;
const EXAMPLE_LINES = 60;

/** The first draft that fails for the right reason, or the objection to the last one. */
export async function draftTests(
  call: Call,
  options: { readonly request: SolveRequest; readonly bench: Bench; readonly model: Model },
): Promise<TestDraft | { readonly objection: string }> {
  const { ports, config, random, signal } = call;
  const { request, bench, model } = options;
  const { snapshot, suite } = bench;
  const { syntax } = ports;
  const { profile } = model;
  const baseline = bench.baseline.run.results;

  const brief = await writeBrief({ request, bench, syntax, profile, config });
  const example = await exampleFor(brief, bench);
  const suggestedPath = pathBeside(example?.path ?? fallbackPath(brief), brief.task);
  const command = suite.summary.commands.map((one) => one.command).join(' && ');

  async function write(objection?: string): Promise<Patch | string> {
    const prompt = testDraftPrompt({ brief, example, command, suggestedPath, objection, profile });
    const seed = integerBelow(2 ** 31, random);
    const reply = parseReply(
      completed(prompt, await model.complete(prompt, { temperature: 0.4, seed, signal })),
    );
    if (reply.kind !== 'edits')
      return reply.kind === 'unusable' ? reply.why : 'It held no test file.';

    const edited = await applyEdits({
      snapshot,
      syntax,
      base: [],
      edits: reply.edits,
      shown: [],
      excerpted: [],
    });
    return edited.kind === 'refused' ? edited.why : (misplaced(edited.patch) ?? edited.patch);
  }

  let objection: string | undefined;
  for (let tries = 0; tries < TRIES; tries++) {
    const patch = await write(objection);
    if (typeof patch === 'string') {
      objection = patch;
      continue;
    }
    const run = await suite.run({ patch, signal });
    objection = wrongReason(run, { baseline, task: brief.task });
    if (objection !== undefined) {
      objection = redactSecrets(objection);
      continue;
    }
    return {
      files: patch.map(({ path, after }) => ({
        path,
        // With the line endings that it was tested with.
        text: decode(after ?? new Uint8Array()),
      })),
      failures: describeFailures(newFailures(run, baseline), 3000),
    };
  }
  return { objection: objection ?? '' };
}

/** The start of the test file that is closest in name to the code that the task is about. */
async function exampleFor(
  brief: Brief,
  { baseline, snapshot }: Bench,
): Promise<ContextFile | undefined> {
  const reported = baseline.run.results.flatMap(({ file }) => file ?? []);
  const paths = [...new Set(reported)].filter((path) => isTestPath(path) && !isSecretPath(path));
  const about = new Set(wordsOf(`${brief.task} ${brief.context.files[0]?.path ?? ''}`));
  const closeness = (path: string): number =>
    wordsOf(path).filter((word) => about.has(word)).length;

  const [path] = paths.sort((a, b) => closeness(b) - closeness(a));
  const bytes = path === undefined ? undefined : await snapshot.read(path);
  if (path === undefined || !bytes) return undefined;
  const lines = redactSecrets(decodeText(bytes)).split('\n');
  const extent = lines.length > EXAMPLE_LINES ? 'excerpt' : 'whole';
  const text = startOf(lines.slice(0, EXAMPLE_LINES).join('\n'), 3000);
  return { path, text, extent, role: 'test', reason: 'an example' };
}

function fallbackPath({ context }: Brief): string {
  return `tests/test${posix.extname(context.files[0]?.path ?? '')}`;
}

/** Runners find tests by the start and the end of a name, so the task's words go in its middle. */
function pathBeside(example: string, task: string): string {
  const words = wordsOf(task)
    .filter((word) => /^[a-z]+$/.test(word))
    .slice(0, 2);
  const infix = example.endsWith('.java')
    ? words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('')
    : `_${words.join('_')}`;
  const name = posix
    .basename(example)
    .replace(/(?:_test|Tests?)?\..*$/, (ending) => `${infix}${ending}`);
  return posix.join(posix.dirname(example), name);
}
