/** Finds where the user corrected another agent in this workspace. Nothing else of a conversation is kept. */
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import picomatch from 'picomatch';
import * as z from 'zod';
import { firstOfEach } from '../../base/collections';
import { entriesOf, inspect } from '../../base/disk';
import { codeOf } from '../../base/fault';
import { shortHash } from '../../base/hash';
import { parseIfJson } from '../../base/json';
import { redactForCommit } from '../../base/secrets/random-strings';
import { openLocalRecord, type LocalRecord } from '../../base/store/local-record';
import { versionedFormat } from '../../base/store/versioned';
import { endOf, startOf, wordCount } from '../../base/text/text';
import { homeFolder, realPath } from '../../workspace/process/paths';
import { FORMATS, type ConversationFormat, type Turn } from './formats';

const correction = z.object({
  id: z.string(),
  agent: z.string(),
  /** The end of what the agent had said. */
  after: z.string(),
  /** The user's words. */
  text: z.string(),
});

/** Its secrets and the user's folders are masked. */
export type Correction = Readonly<z.output<typeof correction>>;

export interface Conversations {
  /** Those of the latest conversations first. */
  corrections(signal: AbortSignal): Promise<Correction[]>;
  /** Those that a model has read already. They stay in `.grpo/local/`. */
  readonly read: LocalRecord<{ readonly corrections: readonly Correction[] }>;
}

const CORRECTING =
  /^(no|nope|wait|stop|actually|wrong)\b|\b(don'?t|do not|never|always|instead|rather than|should(n'?t)?|must(n'?t)?|forgot|missed|not (how|what|like)|we (use|prefer|keep|put)|(is|are|it'?s|that'?s) (wrong|generated)|, not)\b/i;
/** Agents put reminders, commands and rule files into the user's turns. */
const INJECTED =
  /<([a-z][\w-]*[_-][\w-]+)>[^]*?<\/\1>|^# AGENTS\.md instructions[^]*|^\[Request interrupted.*/g;
const LONGEST = { text: 1000, after: 500 };

export function openConversations(options: {
  readonly root: string;
  readonly env: NodeJS.ProcessEnv;
}): Conversations {
  const stored = z.object({ corrections: z.array(correction) });
  const read = openLocalRecord<{ readonly corrections: readonly Correction[] }>({
    root: options.root,
    name: 'corrections',
    empty: { corrections: [] },
    format: versionedFormat({
      maxBytes: 64 * 2 ** 20,
      read: (file) => stored.safeParse(file).data,
      damaged: 'This is no list of corrections. Delete it.',
    }),
  });

  async function corrections(signal: AbortSignal): Promise<Correction[]> {
    const { env } = options;
    const [home, root] = [homeFolder(env), realPath(options.root) ?? options.root];
    const mask = (text: string): string =>
      redactForCommit(text.replaceAll(`${root}/`, '').replaceAll(home, '~'));
    const files = FORMATS.flatMap((format) =>
      filesIn(format.folder(home, env), format.files.split('/')).map((path) => {
        return { format, path, changedAt: inspect(path)?.mtimeMs ?? 0 };
      }),
    );

    const found = [];
    for (const { format, path } of files.sort((a, b) => b.changedAt - a.changedAt)) {
      signal.throwIfAborted();
      const turns = await turnsIn(path, { format, root });
      found.push(...correctionsIn(turns, { agent: format.agent, mask }));
    }
    return firstOfEach(found, ({ id }) => id);
  }

  return { corrections, read };
}

function filesIn(folder: string, [first = '', ...rest]: readonly string[]): string[] {
  const matches = picomatch(first, { dot: true });
  return entriesOf(folder)
    .filter((entry) => matches(entry.name) && (rest.length > 0 || entry.isFile()))
    .map(({ name }) => join(folder, name))
    .flatMap((path) => (rest.length > 0 ? filesIn(path, rest) : path));
}

/** None for a conversation held elsewhere, which is read only as far as the line that says so. */
async function turnsIn(
  path: string,
  { format, root }: { readonly format: ConversationFormat; readonly root: string },
): Promise<Turn[]> {
  const input = createReadStream(path);
  const turns: Turn[] = [];
  let isOurs: boolean | undefined;
  try {
    for await (const text of createInterface({ input })) {
      // A line may be half written.
      const line = parseIfJson(text);
      isOurs ??= format.isAbout(line, root);
      if (isOurs === false) break;
      turns.push(...format.turnsIn(line));
    }
  } catch (error) {
    // Its agent may have just removed it.
    if (codeOf(error) === undefined) throw error;
  } finally {
    input.destroy();
  }
  return isOurs ? turns : [];
}

/** The first turn is a task. A later one may be a correction, which a model then has to judge. */
function correctionsIn(
  turns: readonly Turn[],
  { agent, mask }: { readonly agent: string; readonly mask: (text: string) => string },
): Correction[] {
  const found: Correction[] = [];
  let said: string | undefined;
  for (const turn of turns) {
    const written = turn.text.replace(INJECTED, '').replaceAll('’', "'").trim();
    if (turn.role === 'agent') said = written || (said ?? '');
    else if (said !== undefined && wordCount(written) >= 4 && CORRECTING.test(written)) {
      // Masked before it is cut, since half a secret is not recognised.
      const text = startOf(mask(written), LONGEST.text);
      found.push({ id: shortHash(text, 12), agent, after: endOf(mask(said), LONGEST.after), text });
    }
  }
  return found;
}
