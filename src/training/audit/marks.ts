/** The latest audit, laid on a file's text as the editor has it. */
import { withLineFeeds } from '../../base/text/saved-text';
import type { TrainingPorts } from '../ports';
import type { Audit, AuditedRule } from './audit';
import { auditOf } from './findings';
import { passagesIn } from './passages';

/** `undefined` for any file but the one that was audited last. */
export async function auditOfFile(
  { practice, ruleFiles }: TrainingPorts,
  path: string,
): Promise<Audit | undefined> {
  const record = await practice.readResult('audit');
  const isIt = record && (await ruleFiles.open(path)).path === record.ruleFile;
  return isIt ? auditOf(record) : undefined;
}

/** The rules with the lines that they are on now. One that has been reworded has lost its verdict. */
export function markRules({ rules }: Audit, text: string): AuditedRule[] {
  return passagesIn(withLineFeeds(text)).flatMap(({ id, line, lastLine }) => {
    const rule = rules.find((one) => one.id === id);
    return rule ? [{ ...rule, line, lastLine }] : [];
  });
}
