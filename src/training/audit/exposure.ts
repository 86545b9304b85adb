/** The one way by which the file under audit reaches a candidate. */
import { redactSecrets } from '../../base/secrets/secrets';
import { withoutBlocks } from '../../library/rule-files/markers';
import type { Model } from '../../models/model';
import type { PreparedTask } from '../../solve/candidates/prepared-task';
import type { Testbed } from '../../solve/scoring/testbed';
import { prepareTask } from '../../solve/unattended';
import { isRuleFile } from '../../workspace/export-paths';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import type { TrainingCall } from '../ports';
import { overlay } from '../tasks/overlay';
import { withoutPassages } from './passages';
import type { Subject } from './subject';

interface Exposure {
  readonly subject: Subject;
  readonly rules: readonly string[];
  readonly testbed: Testbed;
  readonly task: string;
  readonly model: Model;
}

/**
 * The task in a tree where the file holds just these rules. The prompt, the tools and the copy are
 * all made from that tree, so an agent that loads the file for itself finds the same.
 */
export async function prepareWithRules(
  call: TrainingCall,
  { subject, rules, testbed, task, model }: Exposure,
): Promise<PreparedTask> {
  const text = textWith(subject, rules);
  const snapshot = await showing(testbed.snapshot, { subject, text });
  // A rule that is also on trial as a lesson would otherwise be taken out of the file.
  const config = { ...call.config, lessons: { ...call.config.lessons, enabled: false } };
  const prepared = await prepareTask(
    { ...call, config },
    { testbed: { ...testbed, snapshot }, task, model },
  );

  // Whatever its name and length, every candidate that is assigned a rule is told it, and once.
  const { statement } = prepared;
  const isOther = ({ path }: { path: string }): boolean => !subject.places.includes(path);
  const own = text === undefined ? [] : [{ path: subject.places[0], text: redactSecrets(text) }];
  const guides = [...own, ...statement.context.guides.filter(isOther)];
  const context = { ...statement.context, guides, files: statement.context.files.filter(isOther) };
  return { ...prepared, statement: { ...statement, context } };
}

/** `undefined` for no file at all. */
function textWith({ text, passages }: Subject, rules: readonly string[]): string | undefined {
  if (rules.length === 0) return undefined;
  const others = passages.map(({ id }) => id).filter((id) => !rules.includes(id));
  return `${withoutPassages(withoutBlocks(text), new Set(others)).trimEnd()}\n`;
}

/** Every other rule file goes too: it may be a copy of this one, or its older self under another name. */
async function showing(
  snapshot: Snapshot,
  { subject, text }: { readonly subject: Subject; readonly text: string | undefined },
): Promise<Snapshot> {
  const { places } = subject;
  const linked = await Promise.all(places.map((place) => snapshot.follow(place)));
  const hidden = new Set([
    subject.path,
    ...places,
    ...linked.flatMap((file) => file?.path ?? []),
    ...snapshot.files.filter(isRuleFile),
  ]);
  const bytes = text === undefined ? null : Buffer.from(text);
  const patch = await Promise.all(
    [...hidden].map(async (path) => ({
      path,
      before: (await snapshot.read(path)) ?? null,
      after: places.includes(path) ? bytes : null,
    })),
  );

  const shown = overlay(snapshot, patch);
  return {
    ...snapshot,
    ...shown,
    base: snapshot.base ?? shown.base,
    // Guides are also followed to the disk, where the ones that git ignores lie.
    async follow(path) {
      if (places.includes(path)) return bytes ? { path, bytes } : undefined;
      const found = await shown.follow(path);
      return found && [path, found.path].some(isRuleFile) ? undefined : found;
    },
  };
}
