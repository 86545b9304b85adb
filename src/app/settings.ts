import type { ModelSettings } from '../models/settings';
import type { AgentSettings } from '../solve/candidates/agent/settings';
import type { TestSettings } from '../workspace/slots/confinement';

/** What the user chose, by flag, environment or editor setting. A repository sets none of it. */
export interface Settings {
  readonly model: ModelSettings;
  readonly tests: TestSettings;
  readonly agent?: AgentSettings;
}
