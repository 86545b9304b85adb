/** One file for each idea that was tried, so that a crash loses at most the one under way. */
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { Fault } from '../../core/fault';
import { readSaved } from '../../core/saved-text';
import { OWN_TASKS_FILE, parseOwnTasks, type OwnTask } from '../../core/tasks/own-tasks';
import { SPLITS, TASK_SOURCES } from '../../core/tasks/task';
import type { TaskRecord, TaskStore } from '../../engine/tasks/port';
import { writeDurably } from './durable';
import { ensureLocalFolder, explainingDiskErrors, LOCAL } from './local-folder';
import { openFile, type Format } from './stored-file';
import { inspectFolder, openFolder } from './stored-folder';
import { versionedFormat, versionedJson } from './versioned';

const FOLDER = `${LOCAL}/tasks`;
const UNFINISHED = `${LOCAL}/mining-unfinished`;

const id = z.string().regex(/^[\w-]+$/);

/** Only we write these files, so this checks the outline and trusts the rest. */
const outline = z.union([
  z.object({ id, rejection: z.string(), tests: z.string() }),
  z.object({
    id,
    recipe: z.object({
      source: z.enum(TASK_SOURCES),
      split: z.enum(SPLITS),
      request: z.string(),
      targets: z.array(z.string()),
      subjects: z.array(z.string()),
      setup: z.array(z.object({ path: z.string(), find: z.string() })),
    }),
    trial: z.object({ tree: z.string() }),
  }),
]);

const RECORD = versionedFormat({
  maxBytes: 64 * 2 ** 20,
  read: ({ record }) => (outline.safeParse(record).success ? (record as TaskRecord) : undefined),
  damaged: 'This is no practice task. Delete it.',
});

const OWN: Format<OwnTask[]> = {
  maxBytes: 4 * 2 ** 20,
  parse: (bytes) => readSaved(bytes, parseOwnTasks),
};

export function openTaskStore({ root }: { root: string }): TaskStore {
  const folder = openFolder({
    root,
    folder: FOLDER,
    format: RECORD,
    extensions: ['.json'],
    maxFiles: 50_000,
  });
  const ownFile = openFile({ root, file: OWN_TASKS_FILE, format: OWN });

  return {
    async records() {
      const { files, problems } = await folder.read();
      // Passing over one would quietly change what is trained and measured on.
      const error = problems.find(({ severity }) => severity === 'error');
      if (error) throw new Fault('store', `${error.file} cannot be loaded.`, error.message);
      return files.map(({ value }) => value);
    },
    save: (record) =>
      explainingDiskErrors(() =>
        folder.file(`${FOLDER}/${record.id}.json`).write(versionedJson({ record })),
      ),
    async own() {
      if (inspectFolder(root, '.grpo') !== 'real') return { tasks: [], problems: [] };
      const { value: tasks = [], flaws } = await ownFile.read();
      return { tasks, problems: flaws.map((flaw) => ({ file: OWN_TASKS_FILE, ...flaw })) };
    },
    isUnfinished: () => Promise.resolve(existsSync(join(root, UNFINISHED))),
    setUnfinished: (unfinished) =>
      explainingDiskErrors(async () => {
        await ensureLocalFolder(root);
        const path = join(root, UNFINISHED);
        await (unfinished ? writeDurably(path, '') : rm(path, { force: true }));
      }),
  };
}
