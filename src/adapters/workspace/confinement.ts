import type { TestSettings } from '../../core/settings';
import { explainCacheError, locateSite, type WorkspaceOptions } from './site';
import { probeFor } from './slots';

/** Tries confinement out before there are slots. `undefined` if tests would be confined. */
export async function whyUnconfined(
  workspace: WorkspaceOptions,
  { confine = true }: Pick<TestSettings, 'confine'>,
): Promise<string | undefined> {
  const site = await locateSite(workspace).catch(explainCacheError);
  const probe = await probeFor(site, { confine }).catch(explainCacheError);
  return probe.kind === 'works' ? undefined : probe.reason;
}
