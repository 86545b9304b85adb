/**
 * A synthetic repository with conventions that no request, comment or target states. A test that
 * passes at baseline enforces them. Training tasks empty functions that exist. Sealed tasks ask for
 * functions that were never written, so no prompt can show a sealed answer.
 */
import { execa } from 'execa';
import { makeRepository, temporaryFolder, writeFiles } from '../../support/repository';

interface Rule {
  /** What the code of each of its jobs must match. */
  mark: string;
  /** What the test of the conventions says otherwise. */
  message: string;
  /** A paragraph each: the signature, the purpose, a check that is blind to the rule, and the body. */
  jobs: string;
}

type Job = Record<'name' | 'signature' | 'purpose' | 'check' | 'body', string>;

export interface Conventions {
  rules: Rule[];
  /** How many of each rule's first jobs these get. The rest are sealed. */
  splits: { train: number; validation: number };
  testCommand: string;
  /** The body of a function that is not written. */
  stub: string;
  indent(line: string): string;
  pathOf(name: string): string;
  /** One function. Its test, here or among the rest, has `test_<name>_works` in its name. */
  filesOf(job: Job): Record<string, string>;
  /** All the rest, with a test that holds each written function to its rule. */
  common(jobs: (Job & { path: string; rule: Omit<Rule, 'jobs'> })[]): Record<string, string>;
}

function jobsOf({ rules, splits: { train, validation }, indent, pathOf }: Conventions) {
  return rules.flatMap(({ jobs, ...rule }) =>
    jobs
      .trim()
      .split('\n\n')
      .map((paragraph, place) => {
        const [signature, purpose, check, ...lines] = paragraph.split('\n');
        const [name] = signature.split('(');
        const split =
          place < train ? 'train' : place < train + validation ? 'validation' : 'sealed';
        const body = lines.map(indent).join('\n');
        return { name, signature, purpose, check, body, split, rule, path: pathOf(name) };
      }),
  );
}

function filesOf(conventions: Conventions, { withSealed }: { withSealed: boolean }) {
  const jobs = jobsOf(conventions);
  const own = jobs.map((job) =>
    conventions.filesOf(
      job.split === 'sealed' && !withSealed ? { ...job, body: conventions.stub } : job,
    ),
  );
  return Object.assign(conventions.common(jobs), ...own);
}

/** It first makes sure that every task has an answer. */
export async function buildSynthetic(conventions: Conventions, root: string) {
  const finished = temporaryFolder('finished');
  writeFiles(finished, filesOf(conventions, { withSealed: true }));
  await execa(conventions.testCommand, { cwd: finished, shell: true });

  const tasks = jobsOf(conventions).map(({ name, path, split, body }) => ({
    request: `Implement \`${name}\` in ${path}.`,
    split,
    targets: [`test_${name}_works`],
    setup: split === 'sealed' ? undefined : [{ path, find: body, replace: conventions.stub }],
  }));
  makeRepository(
    {
      ...filesOf(conventions, { withSealed: false }),
      '.grpo/config.json': JSON.stringify({ tests: { command: conventions.testCommand } }),
      '.grpo/tasks.jsonl': tasks.map((task) => `${JSON.stringify(task)}\n`).join(''),
    },
    root,
  );
}
