import type { Config } from '../../core/config';
import { Fault } from '../../core/fault';
import { symbolsIn } from '../../core/identifiers';
import type { LessonReport } from '../../core/lesson';
import { lessonId } from '../../core/lesson-file';
import { groundOf, objectionTo } from '../../core/lessons/grounding';
import { revise } from '../../core/lessons/operations';
import { matchesAny } from '../../core/lessons/paths';
import { redactForCommit } from '../../core/random-strings';
import { similarity } from '../../core/similarity';
import type { Host } from '../api';
import { withCall } from '../call';
import { symbolsPresent } from '../learning/lost-names';
import { record } from '../learning/record';
import { shelfOf } from '../learning/shelf';
import type { Ports } from '../ports';
import { repositoryFiles } from '../repository';
import { blankRun } from '../solve/result';
import type { Proposal, Proposed } from './api';
import type { Recovery } from './port';
import { recentRecovery } from './recovery';

export function proposeLesson(ports: Ports, proposal: Proposal, host: Host): Promise<Proposed> {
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
    let added = admit(shelfOf(await ports.store.library()).lessons);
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
        added = admit(shelfOf(library).lessons);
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

    const { lessons } = shelfOf(await ports.store.library());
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
function objectionFrom({ brief, contrast }: Recovery, text: string): string | undefined {
  return objectionTo(text, groundOf(brief, { contrast, names: [] }));
}
