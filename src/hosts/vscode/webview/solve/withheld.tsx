import type { VNode } from 'preact';
import { Note } from '../callouts';
import { Link } from '../controls';
import { useTaskForm } from '../job/form-state';

export function WithheldNote({
  path,
  reason,
  folder,
}: {
  path: string;
  reason: string;
  folder: string;
}): VNode {
  const { unlocked, setUnlockedText } = useTaskForm(folder);
  const unlockable = !unlocked.includes(path) && !path.startsWith('.grpo/');
  return (
    <Note tone="warning" icon="lock">
      Its change to {path} was withheld: {reason}.{' '}
      {unlockable && (
        <Link
          title="Unlock it for the next task"
          onClick={() => setUnlockedText([...unlocked, path].join(', '))}
        >
          Unlock
        </Link>
      )}
    </Note>
  );
}
