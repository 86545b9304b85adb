import { unifiedDiff } from '../../base/patch';
import { redactSecrets } from '../../base/secrets/secrets';
import { clip, estimateTokens } from '../../base/text/text';
import { fenced } from '../../code/fence';
import type { Prompt } from '../../models/chat';
import type { ContextFile } from '../../solve/context/context';
import type { Version } from './contrast';
import { parseReflection, reflectionPrompt, secondTryMessage } from './prompt';
import { complete, type ReflectionRequest, type Reflector, type Shown } from './reflector';

/** A diff of more characters is summarised. */
const LONG_DIFF = 3000;

/** It sees the versions, the code and the related lessons, and chooses its own operations. */
export async function fullReflector(
  request: ReflectionRequest,
  { lessons, related }: Shown,
): Promise<Reflector> {
  const { statement, contrast, config } = request;
  const { window } = request.reflector.profile;
  const versionRoom = Math.min(LONG_DIFF, (0.6 * window) / contrast.versions.length);

  const describe = async (version: Version): Promise<Version & { change: string }> => {
    // The edited file may be too large to show, so the diff brings its surroundings where they fit.
    const wide = unifiedDiff(version.patch, { context: 15 });
    const diff = redactSecrets(wide.length <= versionRoom ? wide : unifiedDiff(version.patch));
    const change =
      diff.length <= versionRoom
        ? diff && fenced(diff, 'diff')
        : (await complete(request, summaryPrompt(statement.task, clip(diff, window)))).text;
    const objection = version.objection && clip(version.objection, versionRoom);
    return { ...version, change, objection, failures: clip(version.failures, versionRoom / 2) };
  };
  const active = lessons.filter(({ status }) => status !== 'retired');

  let prompt = reflectionPrompt({
    task: statement.task,
    failures: clip(statement.failures, versionRoom / 2),
    files: firstWithin(statement.context.files, Math.min(4000, window / 8)),
    kind: contrast.kind,
    versions: await Promise.all(contrast.versions.map(describe)),
    related: related.map((lesson) => ({ ...lesson, text: clip(redactSecrets(lesson.text), 500) })),
    domains: [...new Set(active.flatMap(({ domain }) => domain ?? []))].sort(),
    config,
  });

  let lastReply = '';
  return {
    names: [],
    async ask(objections) {
      if (objections.length > 0) {
        const said = { role: 'assistant', content: lastReply || '(no reply)' } as const;
        const told = { role: 'user', content: secondTryMessage(objections) } as const;
        prompt = { ...prompt, messages: [...prompt.messages, said, told] };
      }
      const { text, cutOff } = await complete(request, prompt);
      lastReply = text.trim();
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
