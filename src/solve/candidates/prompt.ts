/**
 * A candidate's prompt. All that the group shares comes first, so that endpoints cache it; what
 * differs between candidates comes last.
 */
import { redactedDiff, type Patch } from '../../base/patch';
import { clip, endOf } from '../../base/text/text';
import { bullets, fenced, paragraphs } from '../../code/fence';
import type { EditFormat, Message, ModelProfile, ToolDefinition } from '../../models/chat';
import type { Withheld } from '../../testing/test-run';
import type { TaskStatement } from '../context/context';
import { renderStatement, taskText } from '../context/render';
import { describeAction, type Action } from '../runs/action';
import { describeWithheld } from '../scoring/feedback';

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
  /** The user's tests pass, and `failures` are only objections. */
  readonly mayStand?: boolean;
  /** It did fix a target. */
  readonly fixedSome: boolean;
  readonly recalled: string;
  /** The diff of another candidate's attempt that got further. */
  readonly sibling?: string;
}

/** What the loop is asked to write. */
export interface Role {
  /** The opening of the system message. */
  work(small: boolean): string;
  /** What happens to a finished turn, in a sentence. */
  readonly afterwards: string;
  /** The ways to end without a patch. */
  waysOut(small: boolean): string;
  task(statement: TaskStatement): string;
  repair(feedback: Feedback): string;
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

const WORK = `You are changing a software repository to carry out a task, in a private copy of it. Your diff is judged by the repository's own tests, and then reviewed by the developer who asked for it.

- Make the behaviour right in general, and in every place that the task applies to. A change that special-cases a test's input is rejected.
- Follow the conventions of the code around it, and leave unrelated code alone.`;

/** A small model has its hands full with the change itself. */
const NO_TESTS = '- Changes to tests and their configuration are discarded.';

export const ADD_TESTS = `- Unless a failing test shows all of your change already, show it with a test that fails without it. Put that where this repository would: beside the related tests, in their style. Test what the task asks for, through names that exist or that the task gives.
- You may only add tests. If you change or remove a line of an existing test, all your changes to that file are discarded, and so are changes to the tests' configuration.`;

export const ASKING = `If the task can be read in ways that lead to different behaviour, and nothing in the repository settles it, change nothing and reply: QUESTION: what you need to know. Where one reading is clearly the likeliest, take it and say so.`;

const WITH_TOOLS = `Each reply costs time, so make all the calls that you can in one: they run in order, and an edit can be followed by its test.

When the work is done, reply without a tool call. Tell the developer in a few sentences what you changed and why, and anything that you left undone or are unsure of.`;

const GIVING_UP = 'If the task cannot be done by changing the code, reply: GIVE UP: the reason';

export const SOLVING: Role = {
  work: (small) => `${WORK}\n${small ? NO_TESTS : ADD_TESTS}`,
  afterwards: 'The whole suite then runs, and you hear back if it fails.',
  waysOut: (small) => paragraphs(!small && ASKING, GIVING_UP),
  task: taskText,
  repair: repairMessage,
};

/** The tools that the lines of `inTextRules` do not stand for. */
const NOT_IN_SHORT = ({ name }: ToolDefinition): boolean =>
  !['read', 'search', 'edit', 'write'].includes(name);

function inTextRules({ editFormat, small }: TextProfile, tools: readonly ToolDefinition[]): string {
  const calls = tools
    .filter(NOT_IN_SHORT)
    .map(
      ({ name, description, parameters }) =>
        `${name}: ${description} Its arguments: ${JSON.stringify(parameters.properties)}`,
    );
  return paragraphs(
    FORMATS[editFormat],
    'To remove a file, write a line: DELETE path/to/file',
    `If you need to see more first, reply with only lines like these, and no edits:
READ path/to/file
READ path/to/file:120-180
FIND exact text to search for`,
    !small &&
      `To use one of these tools, write a line of CALL, its name and its arguments in JSON, such as: CALL run_tests {}\nCalls run after the edits of the same reply.\n${bullets(calls)}`,
    'A reply with none of those lines ends your turn. Begin it by telling the developer briefly what you changed.',
  );
}

type TextProfile = Pick<ModelProfile, 'editFormat' | 'small'>;

export function openingMessages(options: {
  readonly role?: Role;
  readonly statement: TaskStatement;
  readonly guidance: Guidance;
  readonly tools: readonly ToolDefinition[];
  /** Present for a model that takes no tool definitions. */
  readonly inText?: TextProfile;
}): Message[] {
  const { role = SOLVING, statement, guidance, tools, inText } = options;
  const own = guidanceText(guidance);
  const small = inText?.small ?? false;
  return [
    {
      role: 'system',
      content: paragraphs(
        role.work(small),
        inText ? inTextRules(inText, tools) : `${WITH_TOOLS} ${role.afterwards}`,
        role.waysOut(small),
      ),
    },
    {
      role: 'user',
      content: renderStatement(statement, role.task(statement)),
      endsSharedPrefix: true,
    },
    ...(own ? [{ role: 'user' as const, content: own }] : []),
  ];
}

export function guidanceText({ instruction, recalled, lessons }: Guidance): string {
  return paragraphs(
    instruction && `# How to work\n\n${instruction}`,
    recalled,
    lessons.length > 0 &&
      `# Lessons from earlier work in this repository\n\nFollow those that apply. Where one names a place or a command, go straight to it.\n${bullets(lessons)}`,
  );
}

function repairMessage(feedback: Feedback): string {
  const { failures, withheld, recalled, sibling, mayStand } = feedback;
  if (mayStand) return objectionsMessage(feedback);
  return paragraphs(
    'Your edits were applied, but the task is not done.',
    describeWithheld(withheld),
    fenced(failures),
    recalled,
    sibling && siblingText(sibling),
    'Find the cause, then edit the files as they are now, with your earlier edits in them.',
  );
}

export function objectionsMessage({ failures }: Feedback): string {
  return paragraphs(
    "The repository's tests pass with your change, but there is something against it.",
    failures,
    'Mend what is a real fault by the task as it was asked. If nothing is, change nothing, and tell the developer why in a sentence.',
  );
}

export function siblingText(diff: string): string {
  return `Another attempt, from the original files, got further:\n${fenced(diff, 'diff')}`;
}

export function refusalMessage(why: string): string {
  return `Nothing in your last reply was applied. ${why}\n\nMake all the edits that you meant to make.`;
}

/** Stands in for a conversation that has outgrown the window. `room` is in characters. */
export function recapMessage(options: {
  readonly actions: readonly Action[];
  readonly patch: Patch;
  readonly latest: string;
  readonly room: number;
}): string {
  const { actions, patch, latest, room } = options;
  const steps = bullets(actions.map(describeAction));
  const diff = clip(redactedDiff(patch), room * 0.35);
  return paragraphs(
    steps && `# What you have done so far\n\n${endOf(steps, room * 0.15)}`,
    diff && `# Your edits so far\n\nThese are applied to the files above.\n${fenced(diff, 'diff')}`,
    clip(latest, room * 0.5),
  );
}
