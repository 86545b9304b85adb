import { patchKey, type Patch } from '../../../base/patch';
import { redactSecrets } from '../../../base/secrets/secrets';
import { bullets, paragraphs } from '../../../code/fence';
import { renderEpisodes } from '../../../library/episodes/render';
import type { Agent, AgentOptions, AgentWork, Shown } from '../../../models/agent';
import type { Message } from '../../../models/chat';
import type { Author, Authoring, AuthorInputs, Writing } from '../author';
import type { Feedback } from '../prompt';
import { admit } from '../copy/admit';
import { withoutLessons } from '../copy/showing';
import { questionInsteadOfWork } from '../reply';
import { agentPrompt, questionAtEnd, reasonForGivingUp } from './prompt';

const MOST_OBJECTIONS = 10;
const TIMED_OUT = 'The agent ran out of time, and its work was taken as it stood.';

/** One for a whole group, so that its copies are made from one view. */
const shownFor = new WeakMap<AuthorInputs['statement'], Shown>();

export function agentAuthoring(agent: Agent): Authoring {
  return {
    openGroup: () => (inputs) => delegate(inputs, agent),
    renderEpisodes,
    answersObjections: true,
  };
}

/** An author that hands the task to a command-line agent, and takes what it leaves in the files. */
function delegate(inputs: AuthorInputs, agent: Agent): Author {
  const { statement, guidance, syntax, tracker, signal } = inputs;
  const { snapshot } = inputs.testbed;
  const { commands } = inputs.testbed.suite.summary;
  const shown =
    shownFor.get(statement) ?? withoutLessons(snapshot, statement.context.importedRules);
  shownFor.set(statement, shown);
  const transcript: Message[] = [];
  let objections: readonly string[] = [];

  async function write(base: Patch, feedback?: Feedback): Promise<Writing> {
    const prompt = agentPrompt({ statement, guidance, commands, feedback, objections });
    transcript.push({ role: 'user', content: prompt });
    const onCall: AgentOptions['onCall'] = (call) => tracker.act(call, 'running');
    const done = await tracker.call(({ onStart, onStep }) =>
      agent.work({ prompt, shown, base }, { signal: signal(), onStart, onStep, onCall }),
    );

    const { writing, remarks } = await assess(done, { base, prompt, mayStand: feedback?.mayStand });
    objections = remarks.map(redactSecrets);
    transcript.push({
      role: 'assistant',
      content: paragraphs(done.output.trim() || '(no output)', bullets(objections)),
    });
    return writing;
  }

  async function assess(
    { changes, output, summary, timedOut }: AgentWork,
    { base, prompt, mayStand }: { base: Patch; prompt: string; mayStand?: boolean },
  ): Promise<{ writing: Writing; remarks: string[] }> {
    const lateness = timedOut ? [TIMED_OUT] : [];
    const nothing = (why: string): { writing: Writing; remarks: string[] } => ({
      writing: { kind: 'nothing', why: redactSecrets(why), summary },
      remarks: [...lateness, why],
    });

    const { patch, leftOut } = await admit(changes, { shown, base, syntax });
    const refused = leftOut
      .slice(0, MOST_OBJECTIONS)
      .map(({ path, reason }) => `The change to ${JSON.stringify(path)} was left out. ${reason}`);
    if (patch.length > 0 && patchKey(patch) !== patchKey(base)) {
      return { writing: { kind: 'patch', patch, summary }, remarks: [...lateness, ...refused] };
    }

    // Whoever lets a passing patch stand is giving its reasons, whatever their form.
    if (mayStand && summary) return nothing(refused.join(' ') || 'The agent let its patch stand.');

    const reason = reasonForGivingUp(summary ?? output);
    if (reason !== undefined) return { writing: { kind: 'gave-up', reason }, remarks: [] };
    const question = summary ? questionInsteadOfWork(summary) : questionAtEnd(output, prompt);
    if (question) return { writing: { kind: 'asked', question }, remarks: [] };

    const isUndone = patch.length < base.length;
    const plainly = isUndone ? 'The agent took its edits back.' : 'The agent changed nothing.';
    return nothing(refused.join(' ') || plainly);
  }

  return { write, transcript };
}
