/** Reads what an agent did from the files alone: it may have committed, or removed its `.git`. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect, unlessUnreachable } from '../../../../base/disk';
import { modeChange } from '../../../../base/patch';
import { count, listSome } from '../../../../base/text/text';
import type { Changes, LeftOut } from '../../../../models/agent';
import { runGit, splitRecords, tryGit, withWorkTree } from '../../../../workspace/git';
import type { SlotFolders } from '../../../../workspace/slots/slot-reset';
import type { Frozen } from '../../../../workspace/snapshot/frozen';
import { isExecutable, isRegular, storeGit } from '../../../../workspace/snapshot/object-store';
import { diskRefusal } from '../../../../workspace/snapshot/refusal';

const MOST_FILES = 300;
const MEGABYTE = 1024 ** 2;
const LARGEST_FILE = MEGABYTE;
const MOST_BYTES = 8 * MEGABYTE;

/** What agents and the tools that they run leave behind. It counts only for new files. */
export const SCRATCH_FILES = `
  .aider* .claude/ .codex/ .gemini/ .grpo/ *.traj.json
  node_modules .venv/ __pycache__/ *.pyc *.egg-info/ .tox/ .gradle/
  .pytest_cache/ .mypy_cache/ .ruff_cache/ .hypothesis/ .coverage .nyc_output/ .eslintcache
  *.orig *.rej *.swp nohup.out .DS_Store
`
  .trim()
  .split(/\s+/);

export interface Inspection {
  readonly frozen: Frozen;
  readonly slot: SlotFolders;
  /** In the form of `.gitignore`. */
  readonly ignored: readonly string[];
  readonly isOmitted: (path: string) => boolean;
}

export async function readChanges(inspection: Inspection): Promise<Changes> {
  const { prefix } = inspection.frozen.site;
  const paths = await changedPaths(inspection);
  if (paths.length > MOST_FILES) {
    const why = `${count(paths.length, 'file')} changed (${listSome(paths)}), and the limit is ${MOST_FILES}.`;
    return { kind: 'too-large', why };
  }

  const files = [];
  const leftOut: LeftOut[] = [];
  let bytes = 0;
  for (const full of paths) {
    const path = full.startsWith(prefix) ? full.slice(prefix.length) : full;
    const found = refusalOf(full, inspection) ?? contentOf(join(inspection.slot.tree, full));
    if (typeof found === 'string') {
      leftOut.push({ path, reason: `${found.charAt(0).toUpperCase()}${found.slice(1)}.` });
      continue;
    }

    const mode = modeChange({
      before: isExecutable(inspection.frozen.tree.get(full)),
      after: ((inspect(join(inspection.slot.tree, full))?.mode ?? 0) & 0o100) !== 0,
    });
    files.push({ path, after: found, ...(found && mode) });
    bytes += found?.length ?? 0;
    if (bytes > MOST_BYTES) {
      const why = `The changed files hold more than ${MOST_BYTES / MEGABYTE} MB, which is the limit.`;
      return { kind: 'too-large', why };
    }
  }
  return { kind: 'read', files, leftOut };
}

async function changedPaths({ frozen, slot, ignored }: Inspection): Promise<string[]> {
  const git = withWorkTree(storeGit(frozen.site), slot);
  // Afterwards a file that was only touched is no change.
  await tryGit(git, ['update-index', '-q', '--refresh']);

  const excluded = ignored.map((pattern) => `--exclude=${pattern}`);
  const [changed, added] = await Promise.all([
    runGit(git, ['diff-files', '--name-only', '-z']),
    runGit(git, ['ls-files', '-z', '--others', '--exclude-standard', ...excluded]),
  ]);
  // A link may have been pointed into the copy by us.
  const edited = splitRecords(changed).filter((path) => isRegular(frozen.tree.get(path)));
  return [...edited, ...splitRecords(added)].sort();
}

function refusalOf(path: string, { frozen, slot, isOmitted }: Inspection): string | undefined {
  if (!path.startsWith(frozen.site.prefix)) return 'it is outside the workspace';
  if (isOmitted(path)) return 'it configures an agent';
  if (path.endsWith('/')) return 'it is a repository of its own';
  return diskRefusal(slot.tree, path);
}

/** Its bytes, `null` if it is gone, or why it cannot be taken. */
function contentOf(file: string): Uint8Array | null | string {
  const stats = inspect(file);
  if (!stats) return null;
  if (stats.size > LARGEST_FILE) return `it is larger than ${LARGEST_FILE / MEGABYTE} MB`;
  return unlessUnreachable(() => readFileSync(file)) ?? 'it cannot be read';
}
