import { posix } from 'node:path';
import type { Patch } from '../../base/patch';
import { integerBelow } from '../../base/random';
import { isSecretPath, redactSecrets } from '../../base/secrets/secrets';
import { isTestPath } from '../../base/source-kinds';
import { decode } from '../../base/text/encoding';
import { decodeText, startOf } from '../../base/text/text';
import { wordsOf } from '../../base/text/words';
import { applyEdits } from '../../code/edits/apply';
import { fenceLanguage, paragraphs } from '../../code/fence';
import { parseReply } from '../../code/reply/reply';
import type { Completion, ModelProfile, Prompt } from '../../models/chat';
import type { Model } from '../../models/model';
import { describeFailures } from '../../testing/failures';
import type { Call } from '../call';
import { showFile } from '../context/render';
import type { ContextFile, TaskStatement } from '../context/context';
import type { TestDraft } from '../host';
import type { SolveRequest } from '../request';
import { misplaced, newFailures, wrongReason } from '../runs/drafted-tests';
import type { Testbed } from '../scoring/testbed';
import { writeStatement } from '../statement';

const TRIES = 3;
const EXAMPLE_LINES = 60;

/** The first draft that fails for the right reason, or the objection to the last one. */
export async function draftTests(
  call: Call,
  options: { readonly request: SolveRequest; readonly testbed: Testbed; readonly model: Model },
): Promise<TestDraft | { readonly objection: string }> {
  const { ports, config, random, signal } = call;
  const { request, testbed, model } = options;
  const { snapshot, suite } = testbed;
  const { syntax } = ports;
  const { profile } = model;
  const baseline = testbed.baseline.run.results;

  const statement = await writeStatement({ request, testbed, syntax, profile, config });
  const example = await exampleFor(statement, testbed);
  const suggestedPath = pathBeside(example?.path ?? fallbackPath(statement), statement.task);
  const command = suite.summary.commands.map((one) => one.command).join(' && ');

  async function write(objection?: string): Promise<Patch | string> {
    const prompt = testDraftPrompt({
      statement,
      example,
      command,
      suggestedPath,
      objection,
      profile,
    });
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
    objection = wrongReason(run, { baseline, task: statement.task });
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
  statement: TaskStatement,
  { baseline, snapshot }: Testbed,
): Promise<ContextFile | undefined> {
  const reported = baseline.run.results.flatMap(({ file }) => file ?? []);
  const paths = [...new Set(reported)].filter((path) => isTestPath(path) && !isSecretPath(path));
  const about = new Set(wordsOf(`${statement.task} ${statement.context.files[0]?.path ?? ''}`));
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

function fallbackPath({ context }: TaskStatement): string {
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

interface TestDraftInput {
  readonly statement: TaskStatement;
  /** An existing test file, to show the framework and the style. */
  readonly example?: ContextFile;
  readonly command: string;
  readonly suggestedPath: string;
  /** Why the last draft was not kept. */
  readonly objection?: string;
  readonly profile: ModelProfile;
}

const RULES = `You write tests for a task that has not been carried out yet. A developer will review them, and then they decide whether someone else's change does the task.

- Write one new test file, in the framework and style of the repository's own tests. Change no other file, and do not carry out the task.
- Test the behaviour that the task asks for, through its public interface, with a few varied inputs and the edge cases that the task states. Assume nothing that it leaves open.
- The tests must fail now because the behaviour is missing, and pass with any correct implementation.
- Use no mocks of the code under test, no new dependency, and no network, clock or randomness.

Reply with the path of the file, and then all of its text in one code block.`;

function testDraftPrompt(input: TestDraftInput): Prompt {
  const { statement, example, command, suggestedPath, objection, profile } = input;
  const content = paragraphs(
    ...statement.context.guides.map(({ text }) => text.trim()),
    '# Files',
    ...statement.context.files.filter(({ path }) => path !== example?.path).map(showFile),
    example && `# An existing test file\n\n${showFile(example)}`,
    `# Task\n\n${statement.task}`,
    `The tests run with \`${command}\`, which should pick up a path like ${suggestedPath}`,
    objection && `An earlier draft was not kept. ${objection}`,
  );
  return {
    messages: [
      { role: 'system', content: RULES },
      { role: 'user', content },
    ],
    ...(profile.startsReplies && {
      start: `${suggestedPath}\n\`\`\`${fenceLanguage(suggestedPath)}\n`,
      stop: ['\n```'],
    }),
    maxTokens: profile.small ? 600 : Math.min(4096, Math.floor(profile.window / 4)),
  };
}

/** A reply that we started was stopped at its closing fence, which is put back. */
function completed(prompt: Prompt, reply: Completion): Completion {
  return prompt.start === undefined ? reply : { ...reply, text: `${reply.text}\n\`\`\`\n` };
}
