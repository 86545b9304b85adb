/** How a command inside the slot asks us what to do. Files are all that cross confinement. */
import { mkdtemp, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { quote } from '../shell';

const POLL_MS = 10;

/** Its answer is a shell script, which has the command in `"$@"` and may `ask` again. */
const WRAPPER = String.raw`
set +eu
ask() {
  grpo_file=$(command -p mktemp "$grpo_folder/XXXXXXXX") || exit
  printf '%s\0' "$@" >"$grpo_file"
  command -p mv "$grpo_file" "$grpo_file.question"
  until [ -e "$grpo_file.answer" ]; do command -p sleep 0.01; done
  grpo_answer=$grpo_file.answer
}
ask start "$(pwd -P)" "$@"
shift 2
. "$grpo_answer"
`;

export interface Channel {
  /** `wrapper SITE LABEL COMMAND...` asks `start FOLDER SITE LABEL COMMAND...`. */
  readonly wrapper: string;
  /** Throws what answering a question threw. */
  close(): Promise<void>;
}

export async function openChannel(
  scratch: string,
  answer: (question: string[]) => Promise<string>,
): Promise<Channel> {
  const folder = await mkdtemp(join(scratch, 'questions-'));
  // Make treats a shell of any other name as foreign.
  const wrapper = join(folder, 'sh');
  await writeFile(wrapper, `#!/bin/sh\ngrpo_folder=${quote(folder)}${WRAPPER}`, { mode: 0o755 });
  const errors: unknown[] = [];
  const closing = new AbortController();

  async function reply(path: string): Promise<void> {
    const question = (await readFile(`${path}.question`, 'utf8')).split('\0').slice(0, -1);
    await rm(`${path}.question`);
    const script = await answer(question).catch((error: unknown) => {
      errors.push(error);
      return 'exit 1';
    });
    await writeFile(`${path}.draft`, script, { flag: 'wx' });
    await rename(`${path}.draft`, `${path}.answer`);
  }

  async function serve(): Promise<void> {
    while (!closing.signal.aborted) {
      const questions = (await readdir(folder)).filter((name) => name.endsWith('.question'));
      for (const name of questions) await reply(join(folder, name.replace('.question', '')));
      await sleep(POLL_MS);
    }
  }

  const serving = serve().catch((error: unknown) => void errors.push(error));
  return {
    wrapper,
    async close() {
      closing.abort();
      await serving;
      if (errors.length > 0) throw errors[0];
    },
  };
}
