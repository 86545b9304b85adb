import { changedLines, type Patch } from '../../base/patch';
import { redactSecrets } from '../../base/secrets/secrets';
import { identifiersIn } from '../../base/text/identifiers';
import { similarity } from '../../base/text/similarity';
import { clip } from '../../base/text/text';
import { tellingNames } from '../../learning/reflection/grounding';
import type { Operation } from '../../learning/reflection/operations';
import type { Reflection } from '../../learning/reflection/prompt';
import {
  complete,
  type ReflectionRequest,
  type Reflector,
  type Shown,
} from '../../learning/reflection/reflector';
import type { LessonReport } from '../../library/lessons/lesson';
import { rewriteOf } from '../../solve/context/function-text';
import { isPlaceholder } from '../../solve/context/placeholder';
import { failureMessage } from '../../testing/failures';
import { conventionAmong } from './conventions';
import { parseSmallReflection, smallReflectionPrompt } from './prompt';

/**
 * A small model cannot judge whether there is anything to learn. It is asked only when the better
 * version follows a convention that a worse one missed, and no lesson has it yet, or the
 * lesson that has it was given in vain.
 */
export async function smallReflector(
  request: ReflectionRequest,
  { lessons }: Shown,
): Promise<Reflector> {
  const { statement, contrast, snapshot } = request;
  const best = contrast.kind === 'failure' ? undefined : contrast.versions[0];
  const worse = contrast.versions.filter(({ reward }) => !best || reward < best.reward);
  const tested = worse.find(({ patch }) => patch.length > 0);
  const diagnosis = tested && !best ? failureMessage(tested.failures) : undefined;
  const passed = best && linesOf(best.patch, 'added');

  // The function under repair turns up in its own messages, and is no rule for other tasks.
  const own = identifiersIn(
    `${statement.task} ${statement.context.likelyFunctions[0]?.definition.name}`,
  );
  const naming = (name: string): LessonReport[] =>
    lessons.filter(({ text }) => identifiersIn(text).has(name));
  const likelyFunction = statement.context.likelyFunctions[0];
  const rewrite = likelyFunction && (await rewriteOf(likelyFunction, snapshot));
  // Left as it was, a placeholder shows no habit to correct.
  const misses = worse.filter(
    ({ patch }) => patch.length > 0 || !rewrite || !isPlaceholder(rewrite.body),
  );
  // The nearest miss shows most plainly what the convention replaces.
  const nearness = (patch: Patch): number =>
    patch.length === 0 ? -1 : similarity(linesOf(patch, 'added'), passed ?? '');

  for (const version of misses.toSorted((a, b) => nearness(b.patch) - nearness(a.patch))) {
    const telling = tellingNames(contrast, version.patch);
    const ignored = (name: string): string[] =>
      naming(name).flatMap(({ id }) => (version.lessons.includes(id) ? id : []));
    const found = await conventionAmong(telling, {
      isFresh: (name) =>
        !own.has(name) && (naming(name).length === 0 || ignored(name).length === 1),
      passed: version.reward > 0 ? passed : undefined,
      snapshot,
    });
    if (!found) continue;

    const isUnchanged = version.patch.length === 0;
    const prompt = smallReflectionPrompt({
      failed: isUnchanged ? linesOf(best?.patch ?? [], 'removed') : linesOf(version.patch, 'added'),
      failure: failureMessage(isUnchanged ? statement.failures : version.failures),
      passed,
      name: qualified(found.name, passed ?? version.failures),
    });
    const ask = async (): Promise<Reflection | undefined> => {
      const { text, cutOff } = await complete(request, prompt);
      const draft = { text: parseSmallReflection(text), domain: found.file, paths: [] };
      const ids = ignored(found.name);
      const operation: Operation =
        ids.length > 0 ? { op: 'modify', ids, draft } : { op: 'add', draft };
      return cutOff ? undefined : { diagnosis, operations: [operation] };
    };
    return { names: [found.name], ask };
  }
  return { names: [], ask: () => Promise.resolve({ diagnosis, operations: [] }) };
}

/** The name as the text writes it, with its module or object in front. */
function qualified(name: string, text: string): string {
  return new RegExp(String.raw`(?:new )?(?:\w+\.)*\b${name}\b`).exec(text)?.[0] ?? name;
}

function linesOf(patch: Patch, side: 'added' | 'removed'): string {
  const lines = patch.flatMap((change) => changedLines(change)[side]).filter((line) => line.trim());
  return clip(redactSecrets(lines.join('\n')), 600);
}
