/** What a command-line agent is told. It reads files for itself, and each run starts afresh. */
import { bullets, fenced, paragraphs } from '../../../code/fence';
import type { SuiteSummary } from '../../../testing/test-run';
import type { TaskStatement } from '../../context/context';
import { taskText } from '../../context/render';
import { describeWithheld } from '../../scoring/feedback';
import {
  ADD_TESTS,
  ASKING,
  guidanceText,
  objectionsMessage,
  siblingText,
  type Feedback,
  type Guidance,
} from '../prompt';
import { questionIn } from '../reply';

export interface AgentPromptInput {
  readonly statement: TaskStatement;
  readonly guidance: Guidance;
  readonly commands: SuiteSummary['commands'];
  /** What the tests said of the work that the files now hold. */
  readonly feedback?: Feedback;
  /** Why some or all of the last run's work was not taken. */
  readonly objections: readonly string[];
}

const RULES = `Carry out the task below by editing the files in the current folder. Nobody can answer you while you work, and there is no need to commit.

The repository's own tests will judge your changes. Make the behaviour right in general: a change that special-cases a test's input is rejected. Leave unrelated code alone. Changes to installed packages are discarded.

${ADD_TESTS}

End by telling the developer in a few sentences what you changed, and anything that you left undone. ${ASKING}

If the task cannot be done by changing the code, change nothing, and end with the line "GIVE UP: the reason".`;

const MOST_FILES = 8;

export function agentPrompt({
  statement,
  guidance,
  commands,
  feedback,
  objections,
}: AgentPromptInput): string {
  const { guides, files } = statement.context;
  const ways = commands.map(({ command, folder }) =>
    ['', '.'].includes(folder) ? command : `${command} (in ${folder})`,
  );
  return paragraphs(
    RULES,
    taskText(statement),
    `The tests run with: ${ways.join('; ')}`,
    guides.length > 0 && `# The repository's guides\n\n${bullets(guides.map(({ path }) => path))}`,
    files.length > 0 &&
      `# Files that look relevant\n\n${bullets(files.slice(0, MOST_FILES).map(({ path }) => path))}`,
    (feedback !== undefined || objections.length > 0) && '# Your last attempt',
    feedback && feedbackText(feedback),
    objections.length > 0 && bullets(objections),
    guidanceText({ ...guidance, recalled: feedback?.recalled || guidance.recalled }),
  );
}

function feedbackText(feedback: Feedback): string {
  const { failures, withheld, sibling, mayStand } = feedback;
  if (mayStand) return `Your earlier edits are in the files. ${objectionsMessage(feedback)}`;
  return paragraphs(
    'Your earlier edits are in the files, uncommitted, but the task is not done. Find the cause, and go on from there.',
    describeWithheld(withheld),
    fenced(failures),
    sibling && siblingText(sibling),
  );
}

/** The reason, if the agent's closing words give up. */
export function reasonForGivingUp(output: string): string | undefined {
  return [...output.slice(-1000).matchAll(/^\**GIVE UP:\**[ \t]*(\S.*)$/gm)].at(-1)?.[1];
}

/** For an agent whose words cannot be told from its log, which may repeat the prompt. */
export function questionAtEnd(output: string, prompt: string): string | undefined {
  const question = output
    .slice(-4000)
    .split(/\n\s*\n/)
    .map(questionIn)
    .findLast(Boolean);
  return question && !prompt.includes(question) ? question : undefined;
}

export const PROBE_FILE = 'grpo-doctor.txt';

/** The smallest job that shows that an agent can start, log in and write. */
export const PROBE_PROMPT = `Create a file named ${PROBE_FILE} in the current folder, holding only the word OK. Read nothing, and do nothing else.`;
