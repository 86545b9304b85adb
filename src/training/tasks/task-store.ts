import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { Fault } from '../../base/fault';
import type { FileProblem } from '../../base/file-problem';
import { writeDurably } from '../../base/store/durable';
import { ensureLocalFolder, explainingDiskErrors, LOCAL } from '../../base/store/local-folder';
import { openFile, type Format } from '../../base/store/stored-file';
import { inspectFolder, openFolder } from '../../base/store/stored-folder';
import { versionedFormat, versionedJson } from '../../base/store/versioned';
import { readSaved } from '../../base/text/saved-text';
import { OWN_TASKS_FILE, parseOwnTasks, type OwnTask } from './own-tasks';
import type { Dropped, ReplayTask, ReplayTrial } from './replay/task';
import { SPLITS, TASK_SOURCES, type Recipe } from './task';
import type { Trial } from './trial';

/** What came of trying one idea. */
type TaskRecord =
  | { readonly id: string; readonly recipe: Recipe; readonly trial: Trial }
  | ReplayRecord
  | RejectionRecord;

export interface ReplayRecord {
  readonly id: string;
  readonly replay: ReplayTask;
  readonly trial: ReplayTrial;
}

export interface RejectionRecord extends Dropped {
  readonly id: string;
  /** Stands for the tests that there were, or for who wrote the request. With others, it gets another try. */
  readonly tests: string;
  /** For a commit that made no replay task. */
  readonly about?: { readonly commit: string; readonly date: string; readonly subject: string };
}

/** Reading creates no file, and any number of processes may write at once. */
export interface TaskStore {
  /** Sorted by id. */
  records(): Promise<TaskRecord[]>;
  /** Durably, in place of any with the same id. */
  save(record: TaskRecord): Promise<void>;
  /** What the user wrote. A line with a problem is left out. */
  own(): Promise<{ tasks: readonly OwnTask[]; problems: readonly FileProblem[] }>;
  /** Whether mining that training or an evaluation began was cut short. */
  isUnfinished(): Promise<boolean>;
  setUnfinished(unfinished: boolean): Promise<void>;
}

const FOLDER = `${LOCAL}/tasks`;
const UNFINISHED = `${LOCAL}/mining-unfinished`;

const id = z.string().regex(/^[\w-]+$/);

/** Only we write these files, so this checks the outline and trusts the rest. */
const outline = z.union([
  z.object({ id, rejection: z.string(), tests: z.string() }),
  z.object({
    id,
    replay: z.object({
      request: z.string(),
      targets: z.array(z.string()),
      commit: z.string().regex(/^[0-9a-f]{40,64}$/),
      date: z.string(),
    }),
    trial: z.object({ tree: z.string() }),
  }),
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
