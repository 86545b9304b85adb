import type { ContextFile } from '../../core/context';
import type { Version } from '../../core/lessons/contrast';
import { unifiedDiff } from '../../core/patch';
import { redactSecrets } from '../../core/secrets';
import { clip, estimateTokens } from '../../core/text';
import { fenced } from '../../prompts/fence';
import { parseReflection, reflectionPrompt, secondTryMessage } from '../../prompts/reflection';
import { summaryPrompt } from '../../prompts/summary';
import { complete, type Reflector, type Shown, type Study } from './study';

/** A diff of more characters is summarised. */
const LONG_DIFF = 3000;

/** It sees the versions, the code and the related lessons, and chooses its own operations. */
export async function fullReflector(study: Study, { lessons, related }: Shown): Promise<Reflector> {
  const { brief, contrast, config } = study;
  const { window } = study.reflector.profile;
  const versionRoom = Math.min(LONG_DIFF, (0.6 * window) / contrast.versions.length);

  const describe = async (version: Version): Promise<Version & { change: string }> => {
    // The edited file may be too large to show, so the diff brings its surroundings where they fit.
    const wide = unifiedDiff(version.patch, { context: 15 });
    const diff = redactSecrets(wide.length <= versionRoom ? wide : unifiedDiff(version.patch));
    const change =
      diff.length <= versionRoom
        ? diff && fenced(diff, 'diff')
        : (await complete(study, summaryPrompt(brief.task, clip(diff, window)))).text;
    return { ...version, change, failures: clip(version.failures, versionRoom / 2) };
  };
  const active = lessons.filter(({ status }) => status !== 'retired');

  let prompt = reflectionPrompt({
    task: brief.task,
    failures: clip(brief.failures, versionRoom / 2),
    files: firstWithin(brief.context.files, Math.min(4000, window / 8)),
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
      const { text, cutOff } = await complete(study, prompt);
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
