import { Fault } from '../../../base/fault';
import { shortHash } from '../../../base/hash';
import { Pending } from '../../../base/pending';
import { redactSecrets } from '../../../base/secrets/secrets';
import { isProductCode } from '../../../base/source-kinds';
import { startOf } from '../../../base/text/text';
import type { Model } from '../../../models/model';
import { canReflect } from '../../../models/reflector';
import type { PastCommit } from '../../../workspace/history';
import { confirmSpending } from '../../confirmation';
import { changesTests, pastCommits } from '../ideas/commits';
import { MOST_MISSES, paceOf, type Attempted, type Ending } from '../mining';
import type { TaskCall } from '../ports';
import type { TestedTree } from '../tested-tree';
import type { Rejection } from '../trial';
import { withCommit, type OpenCommit } from './commit';
import { noveltiesOf } from './fairness';
import { estimateOf, requestFromMessage, requestFromModel } from './request';
import { replayId, type Dropped, type HiddenTests } from './task';
import { tryCommit } from './trial';

const LIMITS = { depth: 2000, maxFiles: 12, maxLines: 400 };

const MOST_WRITING = 8;

/** Nobody asked for these: they take back, or finish, some other commit. */
const AFTERTHOUGHT = /^(revert|fixup!|squash!|wip\b)/i;
/** These follow from who wrote the request, and take no test run without a model. */
const OF_THE_REQUEST: readonly Rejection[] = ['unfair', 'vague', 'telling'];
/** Today's dependencies or test command may not suit an old tree. */
const OUTDATED: readonly Fault['kind'][] = ['tests', 'no-test-command', 'needs-network'];

interface Digging {
  readonly tested: TestedTree;
  /** How many tasks there are, and how many there should be. */
  readonly kept: number;
  readonly count: number;
  readonly attempts: Attempted[];
}

/**
 * Goes back through history, newest first. Each outcome is stored at once, so none is tried twice.
 * The next commits are tried while a model writes the requests of earlier ones.
 */
export async function mineReplays(call: TaskCall, digging: Digging): Promise<Ending> {
  const { ports, signal, budget } = call;
  const { tested, count, attempts } = digging;
  const records = new Map((await ports.tasks.records()).map((record) => [record.id, record]));
  const pace = paceOf(call, digging);
  const taken = new Set<string>();
  const writing = new Pending();
  let { kept } = digging;
  let misses = 0;
  let isConfirmed = false;
  let lastOutcomeAt = ports.now().getTime();

  const basisOf = (rejection: Rejection, writer: Model | undefined): string =>
    OF_THE_REQUEST.includes(rejection) ? (writer?.name ?? 'message') : tested.testsKey;

  async function store(
    commit: PastCommit,
    outcome: Sound | Dropped,
    writer?: Model,
  ): Promise<void> {
    const rejection = 'rejection' in outcome ? outcome.rejection : undefined;
    if ('rejection' in outcome) {
      await drop(call, { commit, outcome, basis: basisOf(outcome.rejection, writer) });
      if (!OF_THE_REQUEST.includes(outcome.rejection)) misses++;
    } else {
      await keep(call, { tested, commit, ...outcome });
      kept++;
      misses = 0;
    }
    const now = ports.now().getTime();
    attempts.push({ source: 'replay', rejection, ms: now - lastOutcomeAt });
    lastOutcomeAt = now;
  }

  async function dig(): Promise<Ending> {
    for await (const commit of pastCommits(call, { tree: tested, limits: LIMITS })) {
      const record = records.get(replayId(commit.id));
      if (!isReplayable(commit)) continue;
      const keys = changeKeys(commit);
      if (record && !('rejection' in record)) {
        for (const key of keys) taken.add(key);
        continue;
      }

      const writer = await writerFor(call);
      if (record && record.tests === basisOf(record.rejection, writer)) continue;
      await writing.until(() => kept + writing.size < count && writing.size < MOST_WRITING);
      if (kept >= count) return 'enough';
      if (misses >= MOST_MISSES) return 'fruitless';

      if (writer && !isConfirmed)
        await confirmSpending(call, estimateOf(count - kept, { writer, budget }));
      isConfirmed = true;
      pace(kept);
      const tried: Judgeable | Dropped = keys.some((key) => taken.has(key))
        ? { rejection: 'repeated' }
        : await withCommit(call, { tested, commit: commit.id }, (opened) =>
            examine(opened, { tested, message: commit.message, writer, signal }),
          ).catch(asOutdated);

      if ('rejection' in tried) await store(commit, tried, writer);
      else {
        for (const key of keys) taken.add(key);
        writing.add(tried.withRequest().then((outcome) => store(commit, outcome, writer)));
      }
    }
    return 'exhausted';
  }

  // Requests that have been paid for are stored, whatever ends the digging.
  const ending = await dig().finally(() => writing.settled());
  await writing.until(() => false);
  return kept >= count ? 'enough' : ending;
}

function isReplayable(commit: PastCommit): boolean {
  const changesCode = commit.files.some(({ path }) => isProductCode(path));
  return changesCode && changesTests(commit) && !AFTERTHOUGHT.test(commit.message);
}

/**
 * A commit shares one of these with its copies, which could otherwise fall into two splits.
 * A backport that was adapted to its branch changes other lines, but keeps its date and subject.
 */
function changeKeys(commit: PastCommit): string[] {
  const code = commit.files.filter(({ path }) => isProductCode(path));
  const lines = code.flatMap(({ diff }) => diff.match(/^[+-].*/gm) ?? []);
  return [shortHash(lines.join('\n')), `${commit.authoredAt.getTime()} ${subjectLine(commit)}`];
}

function subjectLine({ message }: PastCommit): string {
  return message.split('\n')[0] ?? '';
}

/** A small model cannot tell what from how, and does worse than the commit's message. */
async function writerFor({ connect }: TaskCall): Promise<Model | undefined> {
  try {
    const models = await connect();
    return canReflect(models) && !models.reflector.profile.small ? models.reflector : undefined;
  } catch (error) {
    if (error instanceof Fault && error.kind === 'no-model') return undefined;
    throw error;
  }
}

interface Sound {
  readonly request: string;
  readonly hidden: HiddenTests;
}

/** A commit whose tests can judge. Writing its request needs none of its files. */
interface Judgeable {
  withRequest(): Promise<Sound | Dropped>;
}

/** What costs least comes first: reading the message, then running tests, then asking a model. */
async function examine(
  commit: OpenCommit,
  options: {
    readonly tested: TestedTree;
    readonly message: string;
    readonly writer: Model | undefined;
    readonly signal: AbortSignal;
  },
): Promise<Judgeable | Dropped> {
  const { tested, message, writer, signal } = options;
  if (!commit.reference.some(({ path }) => isProductCode(path)))
    return { rejection: 'unjudgeable' };
  const subject = { ...commit, message, novelties: await noveltiesOf(commit) };
  const own = writer ? '' : requestFromMessage(subject);
  if (typeof own !== 'string') return own;

  const hidden = await tryCommit(commit, { tested, whole: false, signal });
  if ('rejection' in hidden) return hidden;
  return {
    async withRequest() {
      const request = writer ? await requestFromModel(subject, { model: writer, signal }) : own;
      return typeof request === 'string' ? { request, hidden } : request;
    },
  };
}

function asOutdated(error: unknown): Dropped {
  if (!(error instanceof Fault && OUTDATED.includes(error.kind))) throw error;
  return { rejection: 'outdated', detail: startOf(error.reason, 200) };
}

async function drop(
  { ports }: TaskCall,
  { commit, outcome, basis }: { commit: PastCommit; outcome: Dropped; basis: string },
): Promise<void> {
  const subject = startOf(redactSecrets(subjectLine(commit)), 200);
  const about = { commit: commit.id, date: commit.at.toISOString(), subject };
  await ports.tasks.save({ id: replayId(commit.id), ...outcome, about, tests: basis });
}

async function keep(
  { ports, signal }: TaskCall,
  { tested, commit, request, hidden }: Sound & { tested: TestedTree; commit: PastCommit },
): Promise<void> {
  const id = replayId(commit.id);
  const replay = {
    id,
    source: 'replay' as const,
    request,
    targets: Object.values(hidden.targets).flat().sort(),
    commit: commit.id,
    date: commit.at.toISOString(),
    depth: (await ports.history.ancestors(commit.id, signal)).size,
  };
  await ports.tasks.save({ id, replay, trial: { tree: tested.treeKey, ...hidden } });
}
