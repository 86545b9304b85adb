/** Has the candidates' loop write tests that fail until the task is done. */
import type { Patch } from '../../base/patch';
import { seededRandom } from '../../base/random';
import { redactSecrets } from '../../base/secrets/secrets';
import type { Assignment } from '../../library/assignment';
import type { Model } from '../../models/model';
import { describeFailures } from '../../testing/failures';
import type { Call } from '../call';
import type { Author } from '../candidates/author';
import { inputsFor } from '../candidates/candidate';
import { openLoop } from '../candidates/loop';
import { equip } from '../candidates/prepared-task';
import type { Feedback } from '../candidates/prompt';
import { track } from '../candidates/tracker';
import { relatedTests } from '../context/related-tests';
import type { TestDraft } from '../host';
import type { SolveRequest } from '../request';
import { describeAction } from '../runs/action';
import { asFiles, newFailures, wrongReason } from '../runs/drafted-tests';
import type { Candidate } from '../runs/run';
import { describeWithheld } from '../scoring/feedback';
import type { Testbed } from '../scoring/testbed';
import { writeStatement } from '../statement';
import { asExample, draftingRole } from './prompt';

interface Subject {
  readonly request: SolveRequest;
  readonly testbed: Testbed;
  readonly model: Model;
}

type Unfit = { readonly objection: string };

const TRIES = 3;
const ONLY_CODE = 'It adds no test. Add tests, and change nothing else.';

/** Tests that were written by a lesson would favour the candidates that have it. */
const NOTHING_LEARNED: Assignment = {
  lessons: [],
  instruction: null,
  episodes: false,
  control: false,
};

/** The first draft that fails for the right reason, or the objection to the last one. */
export async function draftTests(call: Call, subject: Subject): Promise<TestDraft | Unfit> {
  const drafter = await openDrafter(call, subject);
  let base: Patch = [];
  let feedback: Feedback | undefined;
  try {
    for (let tries = 1; ; tries++) {
      const writing = await drafter.write(base, feedback);
      if (writing.kind === 'gave-up') return { objection: `The model gave up: ${writing.reason}` };
      if (writing.kind === 'asked') return { objection: `The model asks: ${writing.question}` };
      if (writing.cutShortBy) throw writing.cutShortBy;

      const isLast = tries === TRIES || writing.limit !== undefined;
      if (writing.kind === 'nothing') {
        if (isLast) return { objection: feedback?.failures ?? writing.why };
        continue;
      }
      const tried = await tryDraft(call, writing.patch, subject);
      if (isLast || !('objection' in tried)) return tried;
      base = tried.kept;
      feedback = { failures: tried.objection, withheld: [], fixedSome: false, recalled: '' };
    }
  } finally {
    await drafter.close?.();
  }
}

async function openDrafter(call: Call, { request, testbed, model }: Subject): Promise<Author> {
  const { ports, config, host, random, signal } = call;
  const { syntax, now } = ports;
  const { snapshot, baseline } = testbed;

  const written = await writeStatement({
    request: { ...request, unlocked: [] },
    testbed,
    syntax,
    profile: model.profile,
    config,
  });
  const related = await relatedTests(written, { snapshot, syntax, baseline: baseline.run.results });
  const [example] = related;
  const { files } = written.context;
  const isShown = !example || files.some(({ path }) => path === example.file.path);
  const context = { ...written.context, files: isShown ? files : [...files, asExample(example)] };
  const prepared = await equip(ports, {
    statement: { ...written, context },
    testbed,
    model,
    config,
  });

  let shown = 0;
  function onChange({ actions }: Candidate): void {
    for (const action of actions.slice(shown)) {
      host.emit({ type: 'progress', progress: { what: describeAction(action) } });
    }
    shown = actions.length;
  }
  const entry = { index: 0, assignment: NOTHING_LEARNED, random: seededRandom(random()) };
  const { rubric } = prepared.judge;
  const tracker = track({ ...entry, rubric, now, onChange, onScored: () => undefined });
  const inputs = {
    ...inputsFor(prepared, { ...entry, tracker }, { recalled: '', signal: () => signal }),
    recall: () => Promise.resolve(''),
  };
  const own = example && prepared.authoring.openDrafter?.(inputs, example);
  return own ?? openLoop(inputs, draftingRole(related));
}

/** Only added tests are kept, by the rule that keeps a candidate's. */
async function tryDraft(
  { signal }: Call,
  written: Patch,
  { request: { task }, testbed }: Subject,
): Promise<TestDraft | (Unfit & { readonly kept: Patch })> {
  const { suite } = testbed;
  const baseline = testbed.baseline.run.results;
  const { patch, tests, withheld } = await suite.protect(written, { baseline, unlocked: [] });
  // A file with inline tests may hold a change to its code too.
  const kept = tests.filter((test) => !patch.some(({ path }) => path === test.path));
  const lost = describeWithheld(withheld) || (kept.length === 0 && ONLY_CODE);
  if (lost) return { objection: lost, kept };

  const run = await suite.run({ patch: kept, signal });
  const objection = wrongReason(run, { draft: kept, baseline, task });
  if (objection !== undefined) return { objection: redactSecrets(objection), kept };
  return { files: asFiles(kept), failures: describeFailures(newFailures(run, baseline), 3000) };
}
