import { firstOfEach } from '../base/collections';
import { Fault } from '../base/fault';
import type { FileProblem } from '../base/file-problem';
import { openCache } from '../base/store/cache';
import { explainingDiskErrors, inspectFolder } from '../base/store/local-folder';
import { withLock } from '../base/store/lock';
import { openFile } from '../base/store/stored-file';
import { rememberLast } from '../base/store/stored-folder';
import { DEFAULT_CONFIG, type Config } from './config';
import { CONFIG_FILE, CONFIG_FORMAT } from './config-file';
import { evidenceEventSchema } from './evidence/evidence';
import { openEvidence, type Evidence } from './evidence/evidence-store';
import { rememberFolds } from './folds';
import {
  formatInstruction,
  instructionId,
  parseInstruction,
  type InstructionContent,
} from './instructions/instruction';
import type { LessonContent, LessonEdit } from './lessons/lesson';
import { editLesson, formatLesson, lessonId, parseLesson } from './lessons/lesson-file';
import type { Library, LibraryChange } from './library';
import { idOf, openPages, type Pages, type PlannedWrite } from './pages';
import { leftOutOfCheckout } from './sparse';

/** Reading creates no file, but for a large library's cache. Any number of processes may write at once. */
export interface Store {
  /** The defaults when there is no file. Throws a `Fault` with file and line when it is broken. */
  config(): Promise<Config>;
  /** Returns the same `lessons` and `evidence` arrays for as long as they are unchanged on disk. */
  library(): Promise<Library>;
  /** An error if a sparse checkout leaves out any of the folder. It runs git, as `change` does. */
  leftOut(): Promise<FileProblem[]>;
  /**
   * Decides on a change from the library as it is under the lock, and makes it durable. Events
   * wait in `local/` until a lesson or instruction file changes, and then go out as one file.
   */
  change(decide: (library: Library) => LibraryChange): Promise<void>;
}

interface Configuration {
  readonly config: Config;
  readonly problems: readonly FileProblem[];
}

interface Contents {
  readonly library: Library;
  readonly lessons: Pages<LessonContent>;
  readonly instructions: Pages<InstructionContent>;
  readonly evidence: Evidence;
}

export function openStore({ root }: { root: string }): Store {
  const configFile = openFile({ root, file: CONFIG_FILE, format: CONFIG_FORMAT });
  const lessonFolder = openPages({ root, folder: '.grpo/lessons', parse: parseLesson });
  const instructionFolder = openPages({
    root,
    folder: '.grpo/instructions',
    parse: parseInstruction,
  });
  const evidenceFolders = openEvidence(root);
  const tieToFolds = rememberFolds();
  const withoutFiles = rememberLast((items: Pages<InstructionContent>['items']) =>
    items.map(({ id, text, parent }) => ({ id, text, ...(parent && { parent }) })),
  );

  async function readConfig(): Promise<Configuration> {
    const state = inspectFolder(root, '.grpo');
    if (typeof state === 'object') return { config: DEFAULT_CONFIG, problems: [state] };

    const { value: config = DEFAULT_CONFIG, flaws } = await configFile.read();
    return { config, problems: flaws.map((flaw) => ({ file: CONFIG_FILE, ...flaw })) };
  }

  async function readContents(): Promise<Contents> {
    const config = await readConfig();
    const lessons = await lessonFolder.read();
    const instructions = await instructionFolder.read();
    const evidence = await evidenceFolders.read();

    const problems = [config, lessons, instructions, evidence].flatMap((part) => part.problems);
    const library = {
      lessons: lessons.items,
      instructions: withoutFiles(instructions.items),
      get evidence() {
        return evidence.events();
      },
      waiting: new Set(evidence.waiting.map(({ id }) => id)),
      // Each folder reports it when `.grpo` itself is at fault.
      problems: firstOfEach(problems, (one) => JSON.stringify(one)),
    };
    const isNeeded = lessons.isLarge || evidence.isLarge;
    tieToFolds(library, {
      content: [lessons, instructions, evidence].map(({ content }) => content).join(),
      cache: await openCache(root, { name: 'folds', isNeeded }),
    });
    return { library, lessons, instructions, evidence };
  }

  async function planPages(known: Contents, change: LibraryChange): Promise<PlannedWrite[]> {
    const { addLessons = [], addInstructions = [], editLessons = [] } = change;
    const writes = [
      ...lessonFolder.planAdding(
        known.lessons,
        new Map(addLessons.map((lesson) => [lessonId(lesson), formatLesson(lesson)])),
      ),
      ...instructionFolder.planAdding(
        known.instructions,
        new Map(addInstructions.map((one) => [instructionId(one), formatInstruction(one)])),
      ),
    ];

    for (const id of new Set(editLessons.map((one) => one.id))) {
      const edits = editLessons.filter((one) => one.id === id).map(({ edit }) => edit);
      const edit = edits.reduce<LessonEdit>((all, next) => ({ ...all, ...next }), {});
      const file = lessonFile(known.lessons, id);
      writes.push(...(await lessonFolder.planRewriting(file, (bytes) => editLesson(bytes, edit))));
    }
    for (const id of change.deleteLessons ?? []) {
      writes.push(lessonFolder.planDeleting(lessonFile(known.lessons, id)));
    }
    return writes;
  }

  /** Events come first, so that wherever a kill falls no lesson is left without its origin. */
  async function change(decide: (library: Library) => LibraryChange): Promise<void> {
    const known = await readContents();
    const decided = decide(known.library);
    const { events = [] } = decided;

    for (const event of events) evidenceEventSchema.parse(event);
    const writes = await planPages(known, decided);

    const recorded = await evidenceFolders.record(known.evidence, events);
    for (const write of writes) await write();
    if (decided.share || writes.length > 0) await evidenceFolders.share(known.evidence, recorded);
  }

  return {
    async config() {
      const { config, problems } = await readConfig();
      const error = problems.find(({ severity }) => severity === 'error');
      if (error) throw faultOf(error);
      return config;
    },
    library: async () => (await readContents()).library,
    leftOut: () => leftOutOfCheckout(root),
    async change(decide) {
      const [leftOut] = await leftOutOfCheckout(root);
      if (leftOut) throw new Fault('store', 'Nothing was saved.', leftOut.message);
      return explainingDiskErrors(() => withLock({ root, name: 'library' }, () => change(decide)));
    },
  };
}

function lessonFile({ items, problems }: Pages<LessonContent>, id: string): string {
  const lesson = items.find((item) => item.id === id);
  if (lesson) return lesson.file;

  const broken = problems.find(({ file, severity }) => severity === 'error' && idOf(file) === id);
  if (broken) throw faultOf(broken);
  const reason = `No lesson has the id ${JSON.stringify(id)}.`;
  throw new Fault('usage', reason, 'It may have been deleted.', [{ kind: 'list-lessons' }]);
}

function faultOf({ file, line, message }: FileProblem): Fault {
  return new Fault('store', `${file}:${line} cannot be used.`, message);
}

/** For calls that report a broken config among the library's problems, and so go on without it. */
export function configOrDefaults(store: Store): Promise<Config> {
  return store.config().catch((error: unknown) => {
    if (error instanceof Fault) return DEFAULT_CONFIG;
    throw error;
  });
}
