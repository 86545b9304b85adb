/**
 * Our own report format, written by the reporters that we load into a runner. Each process writes
 * one file of JSON lines as it goes, so a crash keeps what came before it, and nothing that a test
 * prints can pass for a result.
 */
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { parseIfJson } from '../../json';
import { loadFailure, unitsOf, writeScratch } from '../runner';
import type { Entry, LaunchContext, Report } from '../runner';
import { workspacePaths } from '../slot-paths';

const eventSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('test'),
    file: z.string(),
    name: z.string(),
    status: z.enum(['passed', 'failed', 'skipped']),
    failure: z.string().nullish(),
    /** A later event with the same key can fail a test that has passed, as a teardown does. */
    key: z.union([z.string(), z.number()]).optional(),
  }),
  z.object({ type: z.literal('load'), file: z.string(), failure: z.string() }),
  z.object({ type: z.literal('end'), hasStrayError: z.boolean().optional() }),
]);
type Event = z.output<typeof eventSchema>;

const JAVASCRIPT_WRITER = String.raw`
// Taken now, since tests may replace them.
const { openSync, writeSync } = require('node:fs');
const { stringify } = JSON;
const { join } = require('node:path');
const { inspect } = require('node:util');

exports.only = require('./only.json');

exports.open = () => {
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


def is_wanted(path):
    return not ONLY or os.path.realpath(path) in ONLY


def open_report():
    name = "%d-%d.events" % (time.time_ns(), os.getpid())
    descriptor = os.open(os.path.join(FOLDER, name), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    write, dumps = os.write, json.dumps
    return lambda **event: write(descriptor, (dumps(event) + "\n").encode())
`;

/** Writes what a reporter in the scratch folder imports: `report.cjs` or `grpo_report`. */
export async function prepareEvents({ scratch, slot, only }: LaunchContext): Promise<void> {
  const files = only ? unitsOf(only).map((unit) => join(slot.visibleRoot, unit)) : null;
  await writeScratch(scratch, 'only.json', JSON.stringify(files));
  await writeScratch(scratch, 'report.cjs', JAVASCRIPT_WRITER);
  await writeScratch(scratch, 'grpo_report.py', PYTHON_WRITER);
}

export async function readEvents({ scratch, slot }: LaunchContext): Promise<Report> {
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
      const { name, status, failure } = event;
      entries.set(key, { kind: 'test', unit: file, file, name, status, failure: failure ?? '' });
    }
  }
  return [...entries.values()];
}
