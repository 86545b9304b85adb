import { explainCacheError, locateSite, type WorkspaceOptions } from '../site';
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

/** These override `.grpo/config.json`, and grant access whether or not it asks for any. */
export interface TestSettings {
  readonly command?: string;
  readonly timeoutSeconds?: number;
  readonly network?: boolean;
  readonly environment?: readonly string[];
  readonly ignoredFiles?: readonly string[];
  /** `false` runs tests unconfined, without asking, even where confinement works. */
  readonly confine?: boolean;
  /** Gives candidates a shell, without asking, where it cannot be confined or `confine` is off. */
  readonly unconfinedShell?: boolean;
}
