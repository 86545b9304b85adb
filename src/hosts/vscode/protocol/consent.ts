/** When a repository's test command needs the user's word again, and how it is put to the user. */
import type { TestRecipe } from './values';
import { count } from './wording';

/** The commands that one answer allowed. A recipe that runs no more than these needs no other. */
export type Grant = readonly string[];

const MOST_LINES = 12;
const LONGEST_LINE = 200;

export function grantFor(recipe: TestRecipe): Grant {
  return recipe.commands.map(({ fingerprint }) => `command ${fingerprint}`);
}

export function isCovered(recipe: TestRecipe, grants: readonly Grant[]): boolean {
  const needed = grantFor(recipe);
  return grants.some((grant) => needed.every((need) => grant.includes(need)));
}

/** Each command, with what it comes to beneath it. */
export function commandLines({ commands }: TestRecipe): string[] {
  return commands.flatMap(({ command, lines }) => {
    const parts = lines.map(({ folder, line }) => (folder === '.' ? line : `${folder}: ${line}`));
    const inner = parts.filter((part) => part !== command);
    return [`$ ${command}`, ...inner.map((part) => `→ ${part}`)].map(inPlainSight);
  });
}

/** What the dialog says. What it has no room for is counted, never silently dropped. */
export function describeRecipe(recipe: TestRecipe): string {
  const all = commandLines(recipe);
  const shown = all.slice(0, MOST_LINES).map(shortened);
  const hidden = all.length - shown.length;
  const isCut = all.some((line, index) => line !== shown[index]);
  if (hidden > 0) shown.push(`… and ${count(hidden, 'more line')}`);
  if (isCut) shown.push('The GRPO Lessons log has all of it.');

  return [shown.join('\n'), accessOf(recipe).join('\n')].join('\n\n');
}

function accessOf({ confined, network, environment, ignoredFiles }: TestRecipe): string[] {
  const how = confined
    ? `confined, ${network ? 'and can reach the network' : 'with no network'}`
    : 'unconfined, with all of your access';
  const given = (what: string, names: readonly string[]): string[] =>
    names.length > 0 ? [`They get ${what}: ${inPlainSight(names.join(', '))}`] : [];

  return [
    `Tests run in a private copy of the folder, on code that a model wrote. They run ${how}.`,
    ...given('your environment variables', environment),
    ...given('your ignored files', ignoredFiles),
  ];
}

function shortened(line: string): string {
  if (line.length <= LONGEST_LINE) return line;
  const shown = line.slice(0, LONGEST_LINE).replace(/\p{Surrogate}$/u, '');
  return `${shown}… and ${count(line.length - shown.length, 'more character')}`;
}

/** A line break, a run of spaces or a change of direction could hide the rest of a command. */
function inPlainSight(text: string): string {
  return text
    .replace(/\r?\n/g, ' ⏎ ')
    .replace(/\s+/g, ' ')
    .replace(/[\p{Cc}\p{Cf}]/gu, '\uFFFD');
}
