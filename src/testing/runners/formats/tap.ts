import { clip } from '../../../base/text/text';
import type { TestStatus } from '../../test-run';

interface TapPoint {
  /** With the names of the subtests that enclose it. */
  name: string;
  status: TestStatus;
  failure: string;
}

interface Level {
  points: TapPoint[];
  count: number;
  planned?: number;
}

const POINT = /^(not )?ok\b(?: +(\d+))?(?: +-)?(.*?)(?:(?<!\\)#\s*(skip|todo)\S*(?:\s.*)?)?$/i;

const DOUBT = 'The TAP output does not match its own plan, so this pass is in doubt.';

export interface TapReader {
  readonly onLine: (line: string) => void;
  readonly finish: () => { complete: boolean; points: TapPoint[] };
}

/** Reads TAP 12 to 14 as it streams. A plan that the points do not match spoils every pass. */
export function tapReader(): TapReader {
  const levels: Level[] = [];
  const levelAt = (depth: number): Level => (levels[depth] ??= { points: [], count: 0 });
  const finished: TapPoint[] = [];
  let last: TapPoint | undefined;
  let yamlEnd: string | undefined;
  let afterPoint = false;
  let isSound = true;
  let plans = 0;

  function closeStream(): void {
    const { points, count, planned } = levelAt(0);
    if (count !== (planned ?? 0)) isSound = false;
    finished.push(...points);
    levels.length = 0;
  }

  function readPoint([, not, number, title = '', directive]: string[], depth: number): void {
    const level = levelAt(depth);
    level.count += 1;
    if (number && Number(number) !== level.count) isSound = false;

    const name = title.replace(/ # time=.*/, '').trim() || `test ${level.count}`;
    const inner = levels.splice(depth + 1).flatMap(({ points }) => points);
    last = { name, status: directive ? 'skipped' : not ? 'failed' : 'passed', failure: '' };
    for (const point of inner) point.name = `${name} > ${point.name}`;
    level.points.push(...inner, last);
  }

  function onLine(line: string): void {
    const text = line.trim();
    const indent = line.length - line.trimStart().length;
    const point = indent % 4 === 0 ? POINT.exec(text) : null;
    const plan = /^1\.\.(\d+)/.exec(line);
    const opensYaml = afterPoint && text === '---';
    afterPoint = false;

    if (opensYaml) {
      yamlEnd = line.replace('---', '...');
    } else if (line === yamlEnd) {
      yamlEnd = undefined;
    } else if (yamlEnd !== undefined || text.startsWith('#')) {
      if (last?.status === 'failed') last.failure = clip(`${last.failure}${line}\n`, 20_000);
    } else if (point) {
      readPoint([...point], indent / 4);
      afterPoint = true;
    } else if (plan) {
      if (levelAt(0).planned !== undefined) closeStream();
      levelAt(0).planned = Number(plan[1]);
      plans += 1;
    } else if (line.startsWith('TAP version')) {
      closeStream();
    } else if (text.startsWith('Bail out!')) {
      isSound = false;
    }
  }

  function finish(): ReturnType<TapReader['finish']> {
    const { points, count, planned = 0 } = levelAt(0);
    const complete = isSound && plans > 0 && count === planned;
    const inDoubt = (point: TapPoint): TapPoint =>
      complete || point.status !== 'passed'
        ? point
        : { ...point, status: 'failed', failure: DOUBT };
    return { complete, points: [...finished, ...points].map(inDoubt) };
  }

  return { onLine, finish };
}
