import { lineTypes, Parser, type Result } from 'tap-parser';
import { clip } from '../../../base/text/text';
import type { TestStatus } from '../../test-run';

interface TapPoint {
  /** With the names of the subtests that enclose it. */
  name: string;
  status: TestStatus;
  failure: string;
  /** It only closes a group. The parser is node-tap's own, so the counts agree. */
  isUncounted?: boolean;
}

/** Its notes are the diagnostics and comments as printed, and grow until the next point. */
type ReadPoint = Omit<TapPoint, 'failure'> & { notes: string[] };

export interface TapReader {
  readonly onLine: (line: string) => void;
  readonly finish: () => { complete: boolean; points: TapPoint[] };
}

const RESULT = /^(?: {4})*(?:(?:not )?ok\b|Bail out!)/;
const PLAN_OR_YAML_END = /^\s*(?:1\.\.\d|\.\.\.$)/;

/** The parser keeps what it is given, so after each result it gets only so much other text. */
const MOST_NOTES = 20_000;

const DOUBT = 'The TAP output does not match its own plan, so this pass is in doubt.';

/** Reads TAP as it streams. A plan that the points do not match spoils every pass. */
export function tapReader(): TapReader {
  const streams: { parser: Parser; points: ReadPoint[] }[] = [];
  let isSound = true;
  let sinceResult = 0;

  function openStream(): Parser {
    const parser = new Parser();
    parser.on('assert', ({ id }: Result) => (isSound &&= id === 0 || id === parser.count));
    // The parser passes over results after a closing plan, which the tested code could have printed.
    parser.on('extra', (text: string) => (isSound &&= !RESULT.test(text)));
    let latest: ReadPoint | undefined;
    // Right after a point at any depth, unless it closes a group.
    parser.on('result', () => delete latest?.isUncounted);
    streams.push({ parser, points: pointsOf(parser, (point) => (latest = point)) });
    return parser;
  }

  let current = openStream();

  function onLine(printed: string): void {
    sinceResult = RESULT.test(printed) ? 0 : sinceResult + printed.length + 1;
    // The parser stalls at any other line break.
    const line = `${printed.replace(/[\r\u2028\u2029]/g, ' ')}\n`;
    const isSecondPlan = current.planStart !== -1 && lineTypes.plan.test(line);
    if (isSecondPlan || lineTypes.version.test(line)) current = openStream();
    if (sinceResult <= MOST_NOTES || PLAN_OR_YAML_END.test(printed)) current.write(line);
  }

  function finish(): ReturnType<TapReader['finish']> {
    const parsers = streams.map(({ parser }) => parser.end());
    const used = parsers.filter(({ syntheticPlan }) => !syntheticPlan);
    const complete =
      isSound &&
      used.length > 0 &&
      used.every(({ bailedOut, count, planEnd }) => !bailedOut && count === planEnd);
    const judge = ({ notes, ...point }: ReadPoint): TapPoint => {
      const { status } = point;
      if (status === 'passed' && !complete) return { ...point, status: 'failed', failure: DOUBT };
      return { ...point, failure: status === 'failed' ? clip(notes.join(''), MOST_NOTES) : '' };
    };
    return { complete, points: streams.flatMap(({ points }) => points).map(judge) };
  }

  return { onLine, finish };
}

/** A list that fills as the parser reads. */
function pointsOf(parser: Parser, onPoint: (point: ReadPoint) => void): ReadPoint[] {
  const points: ReadPoint[] = [];
  let inner: ReadPoint[] = [];
  let notes: string[] = [];

  parser.on('line', (line: string) => {
    if (lineTypes.testPoint.test(line)) notes = [];
    else if (/^[ #]/.test(line)) notes.push(line);
  });
  parser.on('child', (child: Parser) => {
    inner = pointsOf(child, onPoint);
    notes = [];
  });
  parser.on('assert', ({ name: title, ok, skip, todo }: Result) => {
    const name = title || `test ${parser.count}`;
    const status = skip || todo ? 'skipped' : ok ? 'passed' : 'failed';
    for (const point of inner) points.push({ ...point, name: `${name} > ${point.name}` });
    const point: ReadPoint = { name, status, notes, isUncounted: true };
    points.push(point);
    onPoint(point);
    inner = [];
  });
  return points;
}
