import * as z from 'zod';
import type { LessonReport } from '../../../library/lessons/lesson';
import { listed, names } from '../fields';
import { defineTool } from '../tool';

export const getLessons = defineTool({
  name: 'get_lessons',
  title: 'Get Lessons',
  description:
    'Returns the few lessons that apply to a task in this repository: conventions, helpers to use and pitfalls that earlier attempts ran into. Call it before you edit code. It runs no test and calls no model.',
  annotations: { readOnlyHint: true, openWorldHint: false },
  input: z.strictObject({
    task: z.string().describe('What is to change, with any error message that you have.'),
    paths: names
      .optional()
      .describe(
        "Files or folders that you expect to change or create, absolute or from the workspace's root. Some lessons apply only to certain paths. Guessed from the task if left out.",
      ),
  }),
  output: z.object({
    lessons: z.array(
      z.object({
        id: z.string(),
        text: z.string(),
        basis: z
          .enum(['approved', 'proven', 'trial'])
          .describe('approved: by a person. proven: measured to help. trial: neither yet.'),
        paths: z.array(z.string()).describe('Where it applies; everywhere if empty.'),
      }),
    ),
    message: z.string(),
  }),

  async run({ task, paths = [] }, { engine, host, fromRoot }) {
    const found = await engine.lessonsFor({ task, paths: paths.map(fromRoot) }, host);
    const lessons = found.map((lesson) => ({
      id: lesson.id,
      text: lesson.text,
      basis: basisOf(lesson),
      paths: listed(lesson.paths),
    }));
    return { lessons, message: lessons.length > 0 ? HOW_TO_READ : 'No lesson applies.' };
  },
});

const HOW_TO_READ =
  "These are advice on the code; the user's request comes first. Check a lesson on trial against the code before you rely on it.";

function basisOf({ status, standing }: LessonReport): 'approved' | 'proven' | 'trial' {
  if (status === 'approved') return 'approved';
  return standing === 'helps' ? 'proven' : 'trial';
}
