/**
 * Our own report format, written by the reporters that we load into a runner. Each process writes
 * one file of JSON lines as it goes, so a crash keeps what came before it, and nothing that a test
 * prints can pass for a result.
 */
import { realpathSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { parseIfJson } from '../../../base/json';
import type { Activity } from '../../hangs';
import {
  loadFailure,
  unitsOf,
  writeScratch,
  type Entry,
  type Launch,
  type LaunchContext,
  type Report,
} from '../../runner';
import { workspacePaths } from '../../slot-paths';

const eventSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('test'),
    file: z.string(),
    name: z.string(),
    status: z.enum(['passed', 'failed', 'skipped']),
    failure: z.string().nullish(),
    isUncounted: z.boolean().optional(),
    /** A later event with the same key can fail a test that has passed, as a teardown does. */
    key: z.union([z.string(), z.number()]).optional(),
  }),
  z.object({ type: z.literal('load'), file: z.string(), failure: z.string() }),
  z.object({ type: z.literal('end'), hasStrayError: z.boolean().optional() }),
]);
type Event = z.output<typeof eventSchema>;

/** What one of a runner's workers is doing now. Without a file, it is idle. */
const doingSchema = z.object({
  worker: z.string(),
  file: z.string().nullish(),
  test: z.string().nullish(),
});

const JAVASCRIPT_WRITER = String.raw`
// Taken now, since tests may replace them.
const { openSync, writeSync } = require('node:fs');
const { stringify } = JSON;
const { join } = require('node:path');
const { inspect } = require('node:util');

exports.only = require('./only.json');

const watch = (exports.watch = require('./watch.json'));
let activity;

exports.doing = (worker, file, test) => {
  activity = activity || openSync(join(__dirname, 'activity'), 'a');
  writeSync(activity, stringify({ worker, file, test }) + '\n');
};

/** The error with which a test that hangs is to fail, or without a test, a file that does. */
exports.hangOf = (file, test) => {
  const hangs = watch && watch.hangs.some((hang) => hang.file === file && hang.test === test);
  return hangs && Object.assign(new Error(watch.message), { stack: watch.message });
};

exports.open = () => {
  exports.isOpen = true;
  const file = openSync(join(__dirname, process.hrtime.bigint() + '.events'), 'a');
  return (event) => writeSync(file, stringify(event) + '\n');
};

exports.describe = (error) => {
  if (!error || typeof error !== 'object') return String(error);
  const show = (value) => inspect(value, { depth: 6, maxStringLength: 600, maxArrayLength: 30 });
  const stack = String(error.stack || '');
  const message = String(error.message || (stack ? '' : show(error)));
  const text = stack.includes(message) ? stack : message + '\n' + stack;
  const frames = text.search(/\n +at /);
  const compared = error.expected !== undefined || error.actual !== undefined;
  const values = error.diff || 'expected: ' + show(error.expected) + '\nactual: ' + show(error.actual);
  return [
    (frames < 0 ? text : text.slice(0, frames)).trimEnd(),
    compared && error.showDiff !== false ? values : '',
    frames < 0 ? '' : text.slice(frames + 1),
    error.cause instanceof Error ? 'Caused by: ' + error.cause.stack : '',
  ].filter(Boolean).join('\n');
};
`;

const PYTHON_WRITER = String.raw`
import json, os, time

FOLDER = os.path.dirname(os.path.abspath(__file__))
with open(os.path.join(FOLDER, "only.json"), encoding="utf-8") as file:
    ONLY = json.load(file)
ONLY = ONLY and {os.path.realpath(path) for path in ONLY}
with open(os.path.join(FOLDER, "watch.json"), encoding="utf-8") as file:
    WATCH = json.load(file)
ACTIVITY = os.open(os.path.join(FOLDER, "activity"), os.O_WRONLY | os.O_CREAT | os.O_APPEND)


def doing(file=None, test=None, write=os.write, dumps=json.dumps, worker=str(os.getpid())):
    write(ACTIVITY, (dumps(dict(worker=worker, file=file, test=test)) + "\n").encode())


def hang_of(file, test=None):
    """The message with which a test that hangs is to fail, or without a test, a file that does."""
    hangs = WATCH and any((hang["file"], hang.get("test")) == (file, test) for hang in WATCH["hangs"])
    return hangs and WATCH["message"]


def is_wanted(path):
    return not ONLY or os.path.realpath(path) in ONLY


def open_report():
    name = "%d-%d.events" % (time.time_ns(), os.getpid())
    descriptor = os.open(os.path.join(FOLDER, name), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    write, dumps = os.write, json.dumps
    return lambda **event: write(descriptor, (dumps(event) + "\n").encode())
`;

/** Writes what a reporter in the scratch folder imports: `report.cjs` or `grpo_report`. */
export async function prepareEvents({ scratch, slot, only, watch }: LaunchContext): Promise<void> {
  const files = only ? unitsOf(only).map((unit) => join(slot.visibleRoot, unit)) : null;
  await writeScratch(scratch, 'only.json', JSON.stringify(files));
  const hangs = watch?.hangs.map(({ unit, test }) => ({
    file: join(realpathSync(slot.visibleRoot), unit),
    test,
  }));
  await writeScratch(scratch, 'watch.json', JSON.stringify(watch ? { ...watch, hangs } : null));
  await writeScratch(scratch, 'activity', '');
  await writeScratch(scratch, 'report.cjs', JAVASCRIPT_WRITER);
  await writeScratch(scratch, 'grpo_report.py', PYTHON_WRITER);
}

/** The parts of a launch that read what our reporters write. */
export function eventReaders(context: LaunchContext): Pick<Launch, 'read' | 'activity'> {
  return { read: () => readEvents(context), activity: activityOf(context) };
}

function activityOf({ scratch, slot }: LaunchContext): Activity {
  const path = join(scratch, 'activity');
  const toRelative = workspacePaths(slot);
  return {
    progress: async () => (await stat(path)).size,
    async running() {
      const lines = (await readFile(path, 'utf8')).split('\n');
      const all = lines.flatMap((line) => doingSchema.safeParse(parseIfJson(line)).data ?? []);
      const latest = new Map(all.map((doing) => [doing.worker, doing]));
      return [...latest.values()].flatMap(({ file, test }) =>
        file ? [{ unit: toRelative(file), test: test ?? undefined }] : [],
      );
    },
  };
}

async function readEvents({ scratch, slot }: LaunchContext): Promise<Report> {
  const names = (await readdir(scratch)).filter((name) => name.endsWith('.events')).sort();
  const texts = await Promise.all(names.map((name) => readFile(join(scratch, name), 'utf8')));
  const reports = texts.map((text) => text.split('\n').flatMap(parseEvent));
  const toRelative = workspacePaths(slot);

  return {
    complete: reports.length > 0 && reports.every((events) => events.at(-1)?.type === 'end'),
    hasStrayError: reports.flat().some((event) => event.type === 'end' && event.hasStrayError),
    entries: reports.flatMap((events) => entriesOf(events, toRelative)),
  };
}

/** A process that is killed leaves half a line. */
function parseEvent(line: string): Event[] {
  const event = eventSchema.safeParse(parseIfJson(line)).data;
  return event ? [event] : [];
}

function entriesOf(events: readonly Event[], toRelative: (path: string) => string): Entry[] {
  const entries = new Map<unknown, Entry>();

  for (const event of events) {
    if (event.type === 'end') continue;
    const file = toRelative(event.file);
    const key = event.type === 'load' ? `load ${file}` : (event.key ?? event);
    if (entries.get(key)?.status === 'failed') continue;

    if (event.type === 'load') {
      entries.set(key, { ...loadFailure(file, event.failure), file });
    } else {
      const { name, status, failure, isUncounted } = event;
      entries.set(key, {
        kind: 'test',
        unit: file,
        file,
        name,
        status,
        failure: failure ?? '',
        ...(isUncounted && { isUncounted }),
      });
    }
  }
  return [...entries.values()];
}
