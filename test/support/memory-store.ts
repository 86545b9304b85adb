import { configSchema } from '../../src/library/config';
import { catalogueOf } from '../../src/library/episodes/catalogue';
import { instructionId } from '../../src/library/instructions/instruction';
import { lessonId } from '../../src/library/lessons/lesson-file';
import type { Library } from '../../src/library/library';

/** The stores of one repository, held in memory. Episodes are not kept. */
export function memoryStores(settings: object) {
  const config = configSchema.parse(settings);
  let library: Library = {
    lessons: [],
    instructions: [],
    evidence: [],
    waiting: new Set(),
    problems: [],
  };
  let buffer = { failures: [], tasks: [] };

  const adding = (known, added) => {
    const fresh = added.filter(({ id }) => !known.some((item) => item.id === id));
    return fresh.length > 0 ? [...known, ...fresh] : known;
  };

  return {
    store: {
      config: async () => config,
      library: async () => library,
      leftOut: async () => [],
      async change(decide) {
        const { addLessons = [], addInstructions = [], events = [] } = decide(library);
        library = {
          ...library,
          lessons: adding(
            library.lessons,
            addLessons.map((one) => ({ ...one, id: lessonId(one), file: '' })),
          ),
          instructions: adding(
            library.instructions,
            addInstructions.map((one) => ({ ...one, id: instructionId(one) })),
          ),
          evidence: [...library.evidence, ...events],
        };
      },
    },
    runs: {
      holdRun: async () => ({ release() {} }),
      saveRun: async () => {},
      runIds: async () => [],
      loadRun: async () => undefined,
    },
    drafts: { draftFor: async () => undefined, keepDraft: async () => {} },
    replay: {
      read: async () => buffer,
      update: async (change) => void (buffer = change(buffer)),
    },
    episodes: {
      load: async () => ({ catalogue: catalogueOf([]), problems: [] }),
      change: async () => {},
      vectors: async () => new Map(),
      saveVectors: async () => {},
    },
  };
}
