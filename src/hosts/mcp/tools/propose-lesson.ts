import * as z from 'zod';
import type { Proposed } from '../../../app/consult/propose';
import { DEFAULT_CONFIG } from '../../../library/config';
import { describeScope } from '../../../library/lessons/known-lesson';
import { names } from '../fields';
import { defineTool } from '../tool';

export const proposeLesson = defineTool({
  name: 'propose_lesson',
  title: 'Propose Lesson',
  description:
    "Adds one lesson to this repository's library, on trial, as a file in .grpo/ for the user to review and commit. Use it for a rule that you found out the hard way and that will help with other tasks: a convention, a helper to use, an invariant, a place that must change too. General advice, this task's answer, secrets and advice to weaken tests do not belong. A refusal says why.",
  annotations: {
    readOnlyHint: false,
    destructiveHint: false,
    idempotentHint: true,
    openWorldHint: false,
  },
  input: z.strictObject({
    text: z
      .string()
      .max(4000)
      .describe(
        `Open with the situation ("When …"), then say what to do, with real names in \`backticks\`. At most ${DEFAULT_CONFIG.lessons.maxWords} words, unless the repository allows more.`,
      ),
    domain: z.string().max(200).optional().describe('Its topic, in one word.'),
    paths: names
      .max(10)
      .optional()
      .describe('Files, folders or globs, only if it holds in just that part of the repository.'),
  }),
  output: z.object({
    outcome: z.enum(['added', 'known']),
    id: z.string(),
    text: z.string().describe('For a known lesson, the wording that the library has.'),
    file: z.string(),
    message: z.string(),
  }),

  async run({ text, domain, paths = [] }, { engine, host, client, fromRoot }) {
    const proposal = { text, domain, paths: paths.map(fromRoot), author: client };
    const proposed = await engine.proposeLesson(proposal, host);
    const { id, text: kept, file } = proposed.lesson;
    return { outcome: proposed.outcome, id, text: kept, file, message: messageFor(proposed) };
  },
});

function messageFor({ outcome, lesson }: Proposed): string {
  if (outcome === 'added') return 'It is on trial. Tell the user, who can approve or retire it.';
  return lesson.status === 'retired'
    ? 'Nothing was added: a lesson that says the same was retired. Do not propose it again.'
    : `Nothing was added: the library has a lesson that says the same. ${describeScope(lesson)} Only the user can change that.`;
}
