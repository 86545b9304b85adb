/** Reasons why an export that is in order may still not reach its agent, or reach it twice. */
import type { Patch } from '../base/patch';
import { listSome } from '../base/text/text';
import type { ExportedFormat } from './composition';
import type { ExportFormat } from './formats';
import type { RuleFiles } from './rule-files';

const CODEX_LIMIT = 32 * 1024;
const READ_BY_COPILOT: readonly ExportFormat[] = ['agents-md', 'claude', 'copilot'];

export async function cautionsFor(
  formats: readonly ExportedFormat[],
  { planned, ruleFiles }: { readonly planned: Patch; readonly ruleFiles: RuleFiles },
): Promise<string[]> {
  const written = formats.filter(({ files }) => files.length > 0);
  const ignored = await ruleFiles.ignored(written.flatMap(({ files }) => files));
  const guidePath = written.find(({ format }) => format === 'agents-md')?.files[0];
  const guide = planned.find(({ path }) => path === guidePath)?.after;
  const overlapping = written
    .map(({ format }) => format)
    .filter((one) => READ_BY_COPILOT.includes(one));

  return [
    ignored.length > 0 && `Git ignores ${listSome(ignored)}, which your team and CI will not have.`,
    guide &&
      guide.length > CODEX_LIMIT &&
      `${guidePath} is over 32 KiB, where Codex stops reading.`,
    guide &&
      (await ruleFiles.open('AGENTS.override.md')).kind === 'file' &&
      'Codex reads AGENTS.override.md in place of AGENTS.md.',
    overlapping.length > 1 &&
      `Copilot can read each of ${overlapping.join(', ')}, and may get a lesson more than once.`,
  ].filter((note) => typeof note === 'string');
}
