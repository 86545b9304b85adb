import type { LibraryPorts } from '../library/ports';
import type { RuleFiles } from './rule-files';

export interface ExportPorts extends LibraryPorts {
  readonly ruleFiles: RuleFiles;
}
