/**
 * The attempt prompt for a small model. Such a model cannot follow an edit format, so it is asked
 * for one function, and its reply is started with that function's own first lines.
 */
import { estimateTokens } from '../../base/text/text';
import { bullets, fenced, fenceLanguage, paragraphs } from '../../code/fence';
import type { Episode } from '../../library/episodes/episode';
import { quote } from '../../library/episodes/render';
import type { Prompt } from '../../models/chat';
import type { Guidance } from '../../solve/candidates/prompt';
import { showFile } from '../../solve/context/render';
import type { TaskStatement } from '../../solve/context/context';
import type { Rewrite } from '../../solve/context/function-text';
import { isPlaceholder } from '../../solve/context/placeholder';
import { withoutPlaces } from '../../testing/failures';

/** A small model copies whatever it is shown, a diff's marks too. So it sees only code that passed. */
export function renderForSmallModel(fixes: readonly Episode[]): string {
  const after = (diff: string): string =>
    (diff.match(/^(?: |\+(?!\+\+ )).*\S.*/gm) ?? []).map((line) => line.slice(1)).join('\n');
  return fixes
    .map(({ diff }) => quote('Other code that passed its tests', after(diff)))
    .join('\n\n');
}

/** A version that the tests refused. */
export interface LastTry {
  readonly code: string;
  readonly failures: string;
}

const RULES =
  'You are a careful programmer. You fix one function at a time, and reply with code only.';

/** A few words in a row, which a linter's directive does not have. */
const PROSE = /(?:\p{L}+,? ){3}\p{L}/u;
const DOCSTRING = /(?:"""|''')\s*$/;

/** Each begins something that follows a function, which the model would go on to write. */
const AFTER_A_FUNCTION = [
  '\n```',
  '\n\nfunction ',
  '\n\nexport ',
  '\n\n//',
  '\n\n/**',
  '\nmodule.exports',
  '\nconsole.log',
  '\ntest(',
  '\n\ndef ',
  '\n\nclass ',
  '\n\n#',
  '\nprint(',
  '\nassert ',
  '\nif __name__',
];

export function smallAttemptPrompt(options: {
  readonly statement: TaskStatement;
  readonly guidance: Guidance;
  readonly rewrite: Rewrite;
  readonly lastTry?: LastTry;
  /** How the body is to begin. */
  readonly begun?: string;
  /** The present code is left out, as a placeholder always is, since it would be copied. */
  readonly blind?: boolean;
}): Prompt {
  const {
    statement,
    guidance,
    rewrite,
    lastTry,
    begun,
    blind = isPlaceholder(rewrite.body),
  } = options;
  const language = fenceLanguage(rewrite.path);

  const own = paragraphs(
    guidance.instruction,
    guidance.recalled,
    lastTry && `This version is wrong:\n${fenced(lastTry.code, language)}`,
    `Write the ${blind ? '' : 'corrected '}function \`${rewrite.name}\`.`,
    lastTry && `It must fix this error: ${briefly(lastTry.failures)}`,
    guidance.lessons.length > 0 && `Follow these rules:\n${bullets(guidance.lessons)}`,
  );

  return {
    messages: [
      { role: 'system', content: RULES },
      { role: 'user', content: paragraphs(sharedText(statement, rewrite, blind), own) },
    ],
    start: startOf(rewrite) + (begun ?? (rewrite.body.startsWith('\n') ? '\n' : '')),
    stop: AFTER_A_FUNCTION,
    maxTokens: Math.min(1024, 160 + 2 * estimateTokens(rewrite.body)),
  };
}

/**
 * Has the model read the function as its own reply, to learn where it would have written otherwise.
 * With the code in sight it mostly expects a copy, so a function that is documented is read blind.
 */
export function proofreadingPrompt(statement: TaskStatement, rewrite: Rewrite): Prompt {
  const blind = PROSE.test(rewrite.comment) || DOCSTRING.test(rewrite.head);
  const prompt = smallAttemptPrompt({
    statement,
    rewrite,
    guidance: { lessons: [] },
    begun: '',
    blind,
  });
  // The break gives it the chance to doubt that the last line is complete.
  return { ...prompt, draft: `${rewrite.body}\n` };
}

/** The most relevant file goes last, where a small model attends best. */
function sharedText(
  { task, failures, context }: TaskStatement,
  rewrite: Rewrite,
  blind: boolean,
): string {
  const { path, comment, head, body } = rewrite;
  const said = briefly(failures);
  // A failure that quotes its assertion says as much as the test does.
  const name = context.likelyFunctions[0]?.definition.name;
  const isQuoted = said.includes('assert') && said.includes(`${name}(`);
  const hidden = blind ? comment + head + body : '';
  const files = context.files
    .filter(({ role }) => role === 'source' || !isQuoted)
    .map((file) => (file.path === path ? { ...file, text: file.text.replace(hidden, '') } : file));

  return paragraphs(
    ...context.guides.map(({ text }) => text.trim()),
    ...files.toReversed().map(showFile),
    said && `This test fails:\n${said}`,
    `Task: ${task}`,
    hidden && `It begins:\n${fenced(comment + head, fenceLanguage(path))}`,
  );
}

/** A failure without its places, its diff and markers, and a placeholder's complaint. */
function briefly(failures: string): string {
  return withoutPlaces(failures)
    .replace(/^(E .*)(?:\nE\b.*)+/gm, '$1')
    .replace(/^.*(?:NotImplementedError|Not implemented\W*)$\n?/gm, '')
    .replace(
      /^(?:[ ~^]+|Traceback .*|\d+ more failed\.|expected: true|actual: false|.* a falsy value:)$\n?/gm,
      '',
    )
    .trim();
}

/** Each candidate has to read the start anew, so a docstring is cut to its first line. */
function startOf({ path, head }: Rewrite): string {
  const short = head.replace(/("""|''')\s*(.*)\n[^]*\1\s*$/, '$1$2$1');
  return `\`\`\`${fenceLanguage(path)}\n${short}`;
}

/** The function in a reply that began with our start and was stopped before its own fence. */
export function codeIn(reply: string, rewrite: Rewrite): string {
  const body = reply
    .slice(startOf(rewrite).length)
    .replace(/```[^]*$/, '')
    .trimEnd();
  const lostSemicolon = rewrite.body.endsWith('};') && body.endsWith('}');
  return rewrite.head + body + (lostSemicolon ? ';' : '');
}

/** The same code as a reply in the `definition` format. */
export function asReply(code: string, { path }: Rewrite): string {
  return `${path}\n${fenced(code, fenceLanguage(path))}\n`;
}
