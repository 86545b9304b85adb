import type { Command } from 'commander';
import { count } from '../../../base/text/text';
import type { Correction } from '../../../learning/seeding/conversations';
import { NO_CORRECTIONS } from '../../../learning/seeding/seed';
import type { LessonEdit, LessonReport } from '../../../library/lessons/lesson';
import { describeEffect, describeLesson, describeWithSeverity } from '../describe/library';
import { repeated } from '../flag-values';
import { withModelFlags } from '../flags';
import { handle } from '../invocation';
import { oneLine, styled, type Result } from '../output';

interface LessonFlags {
  readonly text?: string;
  readonly domain?: string;
  readonly path?: readonly string[];
  readonly trial?: boolean;
}

const STATUS_COMMANDS = [
  { name: 'approve', status: 'approved', description: 'give a lesson to every candidate' },
  {
    name: 'retire',
    status: 'retired',
    description: 'stop using a lesson, and never learn it again',
  },
  {
    name: 'trial',
    status: 'trial',
    description: 'give a lesson to half of each group, to measure it',
  },
] as const;

export function addLessonCommands(program: Command): void {
  const lessons = program.command('lessons').description('the library');
  const scoped = (command: Command): Command =>
    command
      .option('--domain <name>', 'its topic')
      .option('--path <glob>', 'where it applies; repeatable (default: everywhere)', repeated);

  const list = lessons
    .command('list', { isDefault: true })
    .description('every lesson, with its evidence');
  handle(list, async ({ engine }) => {
    const library = await engine.library({ findStale: true });
    for (const problem of library.problems)
      process.stderr.write(`${describeWithSeverity(problem)}\n`);
    const { json, text } = listing(
      library.lessons,
      library.problems.some(({ severity }) => severity === 'error')
        ? 'No lesson could be read.'
        : 'No lessons yet. Solve a task, find some in history with "grpo lessons seed", or write one with: grpo lessons add "When …"',
    );
    return { json, text: library.effect ? `${text}\n\n${describeEffect(library.effect)}` : text };
  });

  const search = lessons.command('search').description('best match first').argument('<words...>');
  handle(search, async ({ engine, args }) =>
    listing(await engine.searchLessons(args.join(' ')), 'No lesson matches.'),
  );

  const add = scoped(
    lessons.command('add').description('write a lesson').argument('<text...>'),
  ).option('--trial', 'put it on trial instead of approving it');
  handle<LessonFlags>(add, async ({ engine, args, flags }) => {
    const status = flags.trial ? 'trial' : 'approved';
    const lesson = await engine.addLesson({ ...editOf(flags), text: args.join(' '), status });
    const note = lesson.known ? 'The library has this lesson already. Nothing was changed.\n' : '';
    return { json: lesson, text: note + describeLesson(lesson) };
  });

  const seed = lessons
    .command('seed')
    .description('put lessons on trial about files that change together in history')
    .option('--conversations', 'or from your corrections to other agents, which a model then reads')
    .option('--list', 'only show those corrections, and send nothing');
  handle<{ conversations?: boolean; list?: boolean }>(
    withModelFlags(seed),
    async ({ engine, host, flags, budget }) => {
      if (flags.list) return listCorrections(await engine.newCorrections(host.signal));
      const from = flags.conversations ? 'conversations' : 'history';
      const seeded = await engine.seedLessons({ from, budget }, host);
      const text = [...seeded.lessons.map(describeLesson), seeded.message].join('\n\n');
      return { json: seeded, text };
    },
  );

  const edit = scoped(
    lessons.command('edit').description('change a lesson').argument('<id>'),
  ).option('--text <text>', 'its new wording, whose evidence starts afresh');
  handle<LessonFlags>(edit, async ({ engine, args: [id = ''], flags }) =>
    single(await engine.editLesson(id, editOf(flags))),
  );

  for (const { name, status, description } of STATUS_COMMANDS) {
    const command = lessons
      .command(name)
      .description(description)
      .argument('<id>', 'or the start of it');
    handle(command, async ({ engine, args: [id = ''] }) =>
      single(await engine.editLesson(id, { status })),
    );
  }

  const remove = lessons
    .command('delete')
    .description("remove a lesson's file; unlike a retired one, it can be learned again")
    .argument('<id>', 'the whole of it');
  handle(remove, async ({ engine, args: [id = ''] }) => {
    const lesson = await engine.deleteLesson(id);
    return { json: lesson, text: `Deleted ${oneLine(lesson.file)}:\n  ${oneLine(lesson.text)}` };
  });

  const share = program.command('share').description('write out waiting evidence, to be committed');
  handle(share, async ({ engine }) => {
    const events = await engine.share();
    const text = `Wrote ${count(events, 'event')} to .grpo/evidence/. Commit the .grpo folder to share.`;
    return { json: { shared: events }, text: events > 0 ? text : 'No evidence is waiting.' };
  });
}

function editOf({ text, domain, path }: LessonFlags): LessonEdit {
  return {
    ...(text !== undefined && { text }),
    ...(domain !== undefined && { domain }),
    ...(path && { paths: path.filter(Boolean) }),
  };
}

function listCorrections(corrections: readonly Correction[]): Result {
  const shown = corrections.map(
    ({ agent, after, text }) =>
      `${styled('dim', `${agent}: ${oneLine(after)}`)}\n  ${oneLine(text)}`,
  );
  return { json: corrections, text: shown.join('\n\n') || NO_CORRECTIONS };
}

function single(lesson: LessonReport): Result {
  return { json: lesson, text: describeLesson(lesson) };
}

function listing(lessons: readonly LessonReport[], ifNone: string): Result {
  return { json: lessons, text: lessons.map(describeLesson).join('\n\n') || ifNone };
}
