import { Fault } from '../../base/fault';
import { redactForCommit } from '../../base/secrets/random-strings';
import { symbolsIn } from '../../base/text/identifiers';
import { similarity } from '../../base/text/similarity';
import { groundingOf, objectionTo } from '../../learning/reflection/grounding';
import { revise, type Draft } from '../../learning/reflection/operations';
import type { Config } from '../../library/config';
import type { LessonReport } from '../../library/lessons/lesson';
import { lessonId } from '../../library/lessons/lesson-file';
import { lessonIndexOf } from '../../library/lessons/lesson-index';
import { symbolsPresent } from '../../library/lessons/lost-names';
import { matchesAny } from '../../library/lessons/paths';
import { repositoryFiles } from '../../library/lessons/repository-files';
import { record } from '../../library/record';
import { withCall } from '../../solve/call';
import type { SolveHost } from '../../solve/host';
import { blankRun } from '../../solve/result';
import type { Ports } from '../ports';
import type { Recovery } from './check-store';
import { recentRecovery } from './recovery';

export interface Proposal extends Draft {
  /** What the agent calls itself. */
  readonly author: string;
}

export interface Proposed {
  /** `known`: nothing was added, and `lesson` is the one that says the same. */
  readonly outcome: 'added' | 'known';
  readonly lesson: LessonReport;
}

/** Puts an agent's lesson on trial. A `Fault` says which of the reflector's rules it breaks. */
export function proposeLesson(
  ports: Ports,
  proposal: Proposal,
  host: SolveHost,
): Promise<Proposed> {
  return withCall({ ports, host }, async (call) => {
    const config = call.config.lessons;
    if (!config.enabled) {
      const reason = 'Lessons are switched off in .grpo/config.json.';
      throw new Fault('usage', reason, 'Only the user should switch them on.');
    }
    const snapshot = call.keep(
      await ports.workspace.snapshot({ signal: call.signal, disposable: true }),
    );
    const { files } = await repositoryFiles(snapshot);
    checkPaths(proposal.paths, files);
    const recovery = await recentRecovery(ports);

    const admit = (lessons: readonly LessonReport[]): ReturnType<typeof revise>['add'] => {
      const { add, refused } = revise([{ op: 'add', draft: proposal }], {
        lessons,
        shown: [],
        config,
        files,
        objection: (text) => recovery && objectionFrom(recovery, text),
      });
      const flaw = refused.find(({ mendable }) => mendable);
      if (flaw) throw new Fault('usage', redactForCommit(flaw.why), 'Reword it, or let it go.');
      if (add.length > 0) checkRoom(lessons, config);
      return add;
    };

    // Tried first without the lock, so that a refusal leaves no `.grpo/` behind.
    let added = admit(lessonIndexOf(await ports.store.library()).lessons);
    if (added.length > 0) {
      const symbols = [...(await symbolsPresent(symbolsIn(proposal.text), snapshot))];
      const origin = {
        run: recovery?.id ?? blankRun('', ports.now()).run,
        task: recovery?.taskKey ?? '',
        // It will be committed, and any client can call itself anything.
        model: redactForCommit(proposal.author)
          .replace(/[^\w .-]/g, '')
          .slice(0, 60),
        commit: snapshot.commit,
        contrast: 'proposal' as const,
        symbols,
      };
      await record(ports, (library) => {
        added = admit(lessonIndexOf(library).lessons);
        return {
          addLessons: added,
          events: added.map((one) => ({
            type: 'lesson-learned',
            lesson: lessonId(one),
            ...origin,
          })),
        };
      });
    }

    const { lessons } = lessonIndexOf(await ports.store.library());
    const [id] = added.map(lessonId);
    const likeness = (one: LessonReport): number =>
      one.id === id ? Infinity : similarity(one.text, proposal.text);
    const lesson = lessons.reduce((best, one) => (likeness(one) > likeness(best) ? one : best));
    return { outcome: id === undefined ? 'known' : 'added', lesson };
  });
}

/** Dropping such a path, as is done for the reflector, would send the lesson everywhere. */
function checkPaths(globs: readonly string[], files: readonly string[]): void {
  const idle = globs.find((glob) => !matchesAny([glob], files));
  if (idle === undefined) return;
  throw new Fault(
    'usage',
    `No file matches the path "${idle}".`,
    "Give a file, a folder or a glob from the workspace's root, or leave the paths out.",
  );
}

/** Pruning retires only lessons that have been tried, so it could not keep up with an agent. */
function checkRoom(lessons: readonly LessonReport[], { maxActive }: Config['lessons']): void {
  if (lessons.filter(({ status }) => status !== 'retired').length < maxActive) return;
  throw new Fault(
    'usage',
    `The library is full: its limit is ${maxActive} lessons.`,
    'The user can retire some, or raise lessons.maxActive in .grpo/config.json.',
  );
}

/** A lesson that follows a red and a green check must not give that task's answer away. */
function objectionFrom({ statement, contrast }: Recovery, text: string): string | undefined {
  return objectionTo(text, groundingOf(statement, { contrast, names: [] }));
}
