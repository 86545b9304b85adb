import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { source } from '../../hosts/cli/calculator';
import { temporaryFolder } from '../../support/repository';

/** A scripted agent outside the repository. It tests plumbing only. Returns its path. */
export function agentProgram(script: string, name = 'robot') {
  const path = join(temporaryFolder('agent'), name);
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return path;
}

export const edit = (from: string, to: string) => `sed -i 's/${from}/${to}/' ${source}`;
export const FIX = edit('a - b', 'a + b');
