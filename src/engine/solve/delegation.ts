import type { Message } from '../../core/chat';
import { patchKey, type Patch } from '../../core/patch';
import { redactSecrets } from '../../core/secrets';
import type { SuiteSummary } from '../../core/test-run';
import { agentPrompt, reasonForGivingUp } from '../../prompts/agent';
import type { Setback } from '../../prompts/attempt';
import { bullets, paragraphs } from '../../prompts/fence';
import { admit } from '../agent/admit';
import type { AgentJob, AgentWork } from '../agent/port';
import { shownToAgents } from '../agent/showing';
import type { Author, Desk, Writing } from './author';

const MOST_OBJECTIONS = 10;
const TIMED_OUT = 'The agent ran out of time, and its work was taken as it stood.';

/** An author that hands the task to a command-line agent, and takes what it leaves in the files. */
export function delegate(
  { brief, guidance, snapshot, syntax }: Pick<Desk, 'brief' | 'guidance' | 'snapshot' | 'syntax'>,
  options: {
    readonly commands: SuiteSummary['commands'];
    readonly work: (job: AgentJob) => Promise<AgentWork>;
  },
): Author {
  const { commands, work } = options;
  const shown = shownToAgents(snapshot, brief);
  const transcript: Message[] = [];
  let objections: readonly string[] = [];

  async function write(base: Patch, setback?: Setback): Promise<Writing> {
    const prompt = agentPrompt({ brief, guidance, commands, setback, objections });
    transcript.push({ role: 'user', content: prompt });
    const done = await work({ prompt, snapshot: shown, base });

    const { writing, remarks } = await assess(done, base);
    objections = remarks.map(redactSecrets);
    transcript.push({
      role: 'assistant',
      content: paragraphs(done.output.trim() || '(no output)', bullets(objections)),
    });
    return writing;
  }

  async function assess(
    { changes, output, timedOut }: AgentWork,
    base: Patch,
  ): Promise<{ writing: Writing; remarks: string[] }> {
    const lateness = timedOut ? [TIMED_OUT] : [];
    const nothing = (why: string): { writing: Writing; remarks: string[] } => ({
      writing: { kind: 'nothing', why: redactSecrets(why) },
      remarks: [...lateness, why],
    });
    if (changes.kind === 'too-large') return nothing(`No change was taken. ${changes.why}`);

    const { patch, leftOut } = await admit(changes, { snapshot, syntax, shown });
    const refused = leftOut
      .slice(0, MOST_OBJECTIONS)
      .map(({ path, reason }) => `The change to ${JSON.stringify(path)} was left out. ${reason}`);
    if (patch.length > 0 && patchKey(patch) !== patchKey(base)) {
      return { writing: { kind: 'patch', patch }, remarks: [...lateness, ...refused] };
    }

    const reason = reasonForGivingUp(output);
    if (reason !== undefined) return { writing: { kind: 'gave-up', reason }, remarks: [] };
    const isUndone = patch.length < base.length;
    const plainly = isUndone ? 'The agent took its edits back.' : 'The agent changed nothing.';
    return nothing(refused.join(' ') || plainly);
  }

  return { write, transcript };
}
