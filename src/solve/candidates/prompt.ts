/**
 * A candidate's prompt. All that the group shares comes first, so that endpoints cache it; what
 * differs between candidates comes last. The reply is parsed in `reply/`.
 */
import { listSome } from '../../base/text/text';
import { bullets, fenced, paragraphs } from '../../code/fence';
import type { EditFormat, Message } from '../../models/chat';
import type { Withheld } from '../../testing/test-run';
import type { TaskStatement } from '../context/context';
import { renderStatement } from '../context/render';

/** What only this candidate is told. */
export interface Guidance {
  readonly instruction?: string;
  readonly lessons: readonly string[];
  /** Episodes, rendered. */
  readonly recalled?: string;
}

/** Why the last attempt did not finish the task. */
export interface Feedback {
  readonly failures: string;
  readonly withheld: readonly Withheld[];
  /** It did fix a target. */
  readonly fixedSome: boolean;
  readonly recalled: string;
  /** The diff of another candidate's attempt that got further. */
  readonly sibling?: string;
}

const FORMATS: Record<EditFormat, string> = {
  blocks: `Edit with blocks, each after the path of its file:

path/to/file.js
<<<<<<< SEARCH
lines copied exactly from the file
=======
the lines to put in their place
>>>>>>> REPLACE

The search part must match one place only, so include just enough lines for that. To create a file, leave the search part empty.`,

  definition: `For each function, method or class that you change, write the path of its file and then, in a code block, the whole new definition under the same name:

path/to/file.js
\`\`\`
function name(argument) {
  ...
}
\`\`\`

New imports and new functions may stand in the same block. For a new file, write its path and all of its text.`,

  whole: `For each file that you change or create, write its path and then, in a code block, all of its new text:

path/to/file.js
\`\`\`
the whole file
\`\`\`

Never leave a part out. If you saw only an excerpt of a file, READ it first.`,
};

function rules(format: EditFormat): string {
  return `You are changing a software repository to carry out a task. Your edits are applied to a private copy and the repository's own tests judge them. You have no shell.

Make the behaviour right in general: a change that special-cases a test's input is rejected. Leave unrelated code alone. Changes to tests and their configuration are discarded, and so are new tests.

${FORMATS[format]}

To remove a file, write a line: DELETE path/to/file

If you need to see more first, reply with only lines like these, and no edits:
READ path/to/file
READ path/to/file:120-180
FIND exact text to search for

If the task cannot be done by changing the code, reply: GIVE UP: the reason

Think briefly if it helps, then give all your edits in one reply.`;
}

export function openingMessages(
  statement: TaskStatement,
  guidance: Guidance,
  format: EditFormat,
): Message[] {
  const content = paragraphs(renderStatement(statement), guidanceText(guidance));
  return [
    { role: 'system', content: rules(format) },
    { role: 'user', content },
  ];
}

export function guidanceText({ instruction, recalled, lessons }: Guidance): string {
  return paragraphs(
    instruction && `# How to work\n\n${instruction}`,
    recalled,
    lessons.length > 0 &&
      `# Lessons from earlier work in this repository\n\nFollow those that apply.\n${bullets(lessons)}`,
  );
}

export function repairMessage({ failures, withheld, recalled, sibling }: Feedback): string {
  return paragraphs(
    'Your edits were applied, but the task is not done.',
    withheldText(withheld),
    fenced(failures),
    recalled,
    sibling && siblingText(sibling),
    'Find the cause, then edit the files as they are now, with your earlier edits in them.',
  );
}

export function withheldText(withheld: readonly Withheld[]): string {
  if (withheld.length === 0) return '';
  const discarded = withheld.map(({ path, reason }) => `${path} (${reason})`);
  return `Your changes to these files were discarded: ${listSome(discarded, 6)}.`;
}

export function siblingText(diff: string): string {
  return `Another attempt, from the original files, got further:\n${fenced(diff, 'diff')}`;
}

export function refusalMessage(why: string): string {
  return `Nothing in your last reply was applied. ${why}\n\nReply again, with all the edits that you meant to make.`;
}

export const NO_MORE_LOOKUPS = 'You have no READ or FIND left. Reply with your edits, or GIVE UP.';

/** Stands in for a conversation that has outgrown the window. */
export function recapMessage(diff: string, latest: string): string {
  return paragraphs(
    diff && `# Your edits so far\n\nThese are applied to the files above.\n${fenced(diff, 'diff')}`,
    latest,
  );
}
