import { redactedDiff, type Patch } from '../../base/patch';
import { redactSecrets } from '../../base/secrets/secrets';
import { clip, estimateTokens } from '../../base/text/text';
import { fenced } from '../../code/fence';
import type { Prompt } from '../../models/chat';
import type { ContextFile } from '../../solve/context/context';
import { openChecking } from './checking';
import type { Version } from './contrast';
import { parseReflection, reflectionPrompt, secondTryMessage } from './prompt';
import { complete, type ReflectionRequest, type Reflector, type Shown } from './reflector';

/** A diff of more characters is summarised. */
const LONG_DIFF = 8000;

/** It sees the versions, the code and the related lessons, and chooses its own operations. */
export async function fullReflector(
  request: ReflectionRequest,
  { lessons, related }: Shown,
): Promise<Reflector> {
  const { statement, contrast, reference, config } = request;
  const { window } = request.reflector.profile;
  const versionRoom = Math.min(LONG_DIFF, (0.5 * window) / (contrast.versions.length + 1));

  async function show(patch: Patch): Promise<string> {
    // The edited file may be too large to show, so the diff brings its surroundings where they fit.
    const wide = redactedDiff(patch, { context: 15 });
    const diff = wide.length <= versionRoom / 2 ? wide : redactedDiff(patch);
    if (diff.length <= versionRoom) return diff && fenced(diff, 'diff');
    return (await complete(request, summaryPrompt(statement.task, clip(diff, window)))).text;
  }
  const describe = async (version: Version): Promise<Version & { change: string }> => ({
    ...version,
    change: await show(version.patch),
    trajectory: version.trajectory && clip(version.trajectory, versionRoom),
    objection: version.objection && clip(version.objection, versionRoom / 2),
    failures: clip(version.failures, versionRoom / 4),
  });
  const active = lessons.filter(({ status }) => status !== 'retired');

  const prompt = reflectionPrompt({
    task: statement.task,
    failures: clip(statement.failures, versionRoom / 4),
    files: firstWithin(statement.context.files, Math.min(4000, window / 8)),
    given: statement,
    // A contrast with a fix has the reference as its first version.
    reference: reference && contrast.kind !== 'fix' ? await show(reference.patch) : undefined,
    judgedBy: reference?.tests,
    kind: contrast.kind,
    versions: await Promise.all(contrast.versions.map(describe)),
    related: related.map((lesson) => ({ ...lesson, text: clip(redactSecrets(lesson.text), 500) })),
    domains: [...new Set(active.flatMap(({ domain }) => domain ?? []))].sort(),
    config,
  });

  const answer = openChecking(request, prompt);
  return {
    names: [],
    async ask(objections) {
      const told = objections.length > 0 ? secondTryMessage(objections) : undefined;
      const { text, cutOff } = await answer(told);
      return cutOff ? undefined : parseReflection(text);
    },
  };
}

function firstWithin(files: readonly ContextFile[], tokens: number): ContextFile[] {
  let left = tokens;
  return files.filter(({ text }) => {
    const fits = estimateTokens(text) <= left;
    if (fits) left -= estimateTokens(text);
    return fits;
  });
}

/** Shortens a long diff for the reflector. The reply is used as it comes. */
function summaryPrompt(task: string, diff: string): Prompt {
  const rules =
    'Summarise what this diff changes, in at most 120 words. Name the files, functions and helpers that it touches or uses, and its approach. Do not judge it.';
  return {
    messages: [
      { role: 'system', content: rules },
      { role: 'user', content: `Task: ${task}\n\n${fenced(diff, 'diff')}` },
    ],
    maxTokens: 400,
  };
}
