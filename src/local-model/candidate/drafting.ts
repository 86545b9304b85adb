/** Drafting for a small model, which can use no tools: it writes one more test after a related one. */
import { identifiersIn } from '../../base/text/identifiers';
import { applyEdits } from '../../code/edits/apply';
import { fenced, fenceLanguage, paragraphs } from '../../code/fence';
import { blockAt, isBlank, textOf } from '../../code/lines';
import { codeNamesIn, usesIn } from '../../code/names';
import { stemOf } from '../../code/paths';
import type { Message, Prompt } from '../../models/chat';
import type { Author, AuthorInputs, Writing } from '../../solve/candidates/author';
import type { TaskStatement } from '../../solve/context/context';
import type { WrittenTest } from '../../solve/context/related-tests';
import { showFile } from '../../solve/context/render';

const RULES = 'You write tests. You write one test at a time, and reply with code only.';

/** A test up to where its name begins, with the annotation that makes it one. */
const OPENING =
  /^(?:[ \t]*(?:#\[test\]|@Test)\n)?[ \t]*(?:(?:it|test)\(['"`]|(?:\w+ )*(?:def|func|fn|void) (?:test|Test)?)/m;

const TEMPERATURE = 0.4;

/** `undefined` where the example does not begin in a way that is known. */
export function draftOneTest(inputs: AuthorInputs, example: WrittenTest): Author | undefined {
  const { statement, syntax, ask } = inputs;
  const { file } = example;
  const opening = OPENING.exec(textOf(file.lines, example))?.[0];
  // Writing a redacted file back would lose its secrets.
  if (opening === undefined || file.isRedacted) return undefined;

  const prompt = promptFor(statement, { example, opening });
  const nameLine = opening.split('\n').length;
  const transcript: Message[] = [];

  /** Each try starts afresh: told of its last one, such a model repeats it. */
  async function write(): Promise<Writing> {
    const { text } = await ask(prompt, { hottest: transcript.length === 0 ? TEMPERATURE : 1 });
    transcript.push(...prompt.messages, { role: 'assistant', content: text });

    const written = text.split(/\r?\n/).slice(1);
    const test = written.slice(0, blockAt(written, nameLine).to);
    const lines = withImports(inserted(test, example), { statement, test: test.join('\n') });
    const edited = await applyEdits({
      snapshot: inputs.testbed.snapshot,
      syntax,
      base: [],
      edits: [{ kind: 'create', path: file.path, lines, overwrites: true }],
      shown: [],
      excerpted: [],
    });
    if (edited.kind === 'refused') return { kind: 'nothing', why: edited.why };
    return { kind: 'patch', patch: edited.patch };
  }

  return { write, transcript };
}

function promptFor(
  { task, context }: TaskStatement,
  { example, opening }: { readonly example: WrittenTest; readonly opening: string },
): Prompt {
  const language = fenceLanguage(example.file.path);
  const content = paragraphs(
    ...context.files.filter(({ role }) => role === 'source').map(showFile),
    `An existing test:\n${fenced(textOf(example.file.lines, example), language)}`,
    `Write a new test in the same style, which checks this:\n${task}`,
  );
  return {
    messages: [
      { role: 'system', content: RULES },
      { role: 'user', content },
    ],
    start: `\`\`\`${language}\n${opening}`,
    stop: ['\n```', `\n${opening}`],
    maxTokens: 300,
  };
}

/** Set off by as many blank lines as the example is. */
function inserted(test: readonly string[], { file: { lines }, from, to }: WrittenTest): string[] {
  const above = lines.slice(0, from - 1);
  const gap = Math.max(1, above.length - 1 - above.findLastIndex((line) => !isBlank(line)));
  return [...lines.slice(0, to), ...Array<string>(gap).fill(''), ...test, ...lines.slice(to)];
}

/** `{ a, b } = require('…')`, `{ a, b } from '…'` or `from … import a, b`, cut after the last name. */
const NAMED_IMPORT =
  /^(.*\{[\w$, ]*[\w$])( *\} *(?:= *require\(|from )['"](?<js>[^'"]+).*)$|^(from (?<py>[\w.]+) import [\w, ]*\w)$/;

/** The names that the task gives and the test calls join the file's import of the likeliest code. */
function withImports(
  lines: readonly string[],
  { statement, test }: { readonly statement: TaskStatement; readonly test: string },
): string[] {
  const source = stemOf(statement.context.files[0]?.path ?? '');
  const known = identifiersIn(lines.join('\n').replace(test, ''));
  const isGiven = (name: string): boolean =>
    codeNamesIn(statement.task).includes(name) || statement.task.includes(`${name}(`);
  const missing = usesIn(test)
    .filter(({ name, isMember }) => !isMember && isGiven(name) && !known.has(name))
    .map(({ name }) => `, ${name}`);

  return lines.map((line) => {
    const match = NAMED_IMPORT.exec(line);
    const { js, py } = match?.groups ?? {};
    if (stemOf(js ?? py?.replaceAll('.', '/') ?? '') !== source) return line;
    return [match?.[1] ?? line, ...missing.splice(0), match?.[2]].join('');
  });
}
