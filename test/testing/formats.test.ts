import assert from 'node:assert/strict';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { diskCache } from '../../src/testing/cache';
import { parseJUnit } from '../../src/testing/runners/formats/junit';
import { tapReader } from '../../src/testing/runners/formats/tap';
import { temporaryFolder } from '../support/repository';

function readTap(...lines: string[]) {
  const reader = tapReader();
  lines.forEach(reader.onLine);
  const { complete, points } = reader.finish();
  return { complete, points: points.map(({ name, status }) => `${name}: ${status}`) };
}

describe('TAP', () => {
  it('names subtests after their parent, and reads directives', () => {
    const lines = ['TAP version 14', '    ok 1 - inner', '    1..1', 'ok 1 - outer # time=3ms'];
    assert.deepEqual(readTap(...lines, 'not ok 2 later # TODO soon', 'ok 3 # skip', '1..3'), {
      complete: true,
      points: ['outer > inner: passed', 'outer: passed', 'later: skipped', 'test 3: skipped'],
    });
  });

  it('counts as node-tap does, which takes a group for a test when its name has an escape', () => {
    const group = (name, id) => [
      `# Subtest: ${name}`,
      '    ok 1 - a',
      '    1..1',
      `ok ${id} - ${name}`,
    ];
    const reader = tapReader();
    [...group('plain', 1), ...group('back \\\\', 2), '1..2'].forEach(reader.onLine);
    const uncounted = reader.finish().points.filter(({ isUncounted }) => isUncounted);
    assert.deepEqual(
      uncounted.map(({ name }) => name),
      ['plain'],
    );
  });

  it('does not read results out of a diagnostic block', () => {
    const block = ['  ---', '  message: |', '    ok 1 - quoted', '  ...'];
    assert.deepEqual(readTap('1..1', 'not ok 1 - real', ...block).points, ['real: failed']);
  });

  it('reads one stream after another', () => {
    assert.equal(readTap('1..1', 'ok 1 a', '1..1', 'ok 1 b').complete, true);
  });

  it('reads escaped names, and subtests in braces', () => {
    const lines = ['ok 1 - file # time=3ms {', '    ok 1 - issue \\#7', '    1..1', '}', '1..1'];
    assert.deepEqual(readTap(...lines), {
      complete: true,
      points: ['file > issue #7: passed', 'file: passed'],
    });
  });

  it('gives a failure its diagnostics as printed, even those that are not YAML', () => {
    const notes = ['  ---', '  actual: a: [', '  ...', '# at test/a.js:3'];
    const reader = tapReader();
    ['1..2', 'not ok 1 a', ...notes, 'a log line', 'ok 2 b'].forEach(reader.onLine);
    assert.equal(reader.finish().points[0].failure, `${notes.join('\n')}\n`);
  });

  it('reads on past a progress bar and a flood of diagnostics', () => {
    const flood = ['  ---', ...Array(10_000).fill('  - more'), '  ...'];
    const subtest = ['    ok 1 inner', '    1..1', 'ok 2 b'];
    assert.deepEqual(readTap('not ok 1 a', ...flood, ...subtest, '10%\r20%', '1..2'), {
      complete: true,
      points: ['a: failed', 'b > inner: passed', 'b: passed'],
    });
  });

  const unsound = {
    'a point after its closing plan': ['ok 1 a', '1..1', 'not ok 1 a'],
    'points out of order': ['1..2', 'ok 2 a', 'ok 1 b'],
    'no plan': ['ok 1 a'],
    'too few points': ['1..2', 'ok 1 a'],
    'a point too many': ['ok 1 a', 'ok 1 a', '1..1'],
    'a bail out': ['1..1', 'ok 1 a', 'Bail out! no database'],
  };
  for (const [name, lines] of Object.entries(unsound)) {
    it(`trusts no pass in a stream with ${name}`, () => {
      const { complete, points } = readTap(...lines);
      assert.equal(complete, false);
      assert.equal(points[0], 'a: failed');
    });
  }
});

describe('JUnit XML', () => {
  it('takes the tries of a failing test for one, and a pass on a rerun for a failure', () => {
    const cases = [
      ['retried', '<failure message="no"/>'],
      ['twin', '<failure message="one"/>'],
      ['retried', '<failure message="no"/>'],
      ['twin', '<failure message="another"/>'],
      ['twin', ''],
      ['lucky', '<flakyFailure message="no"/>'],
    ].map(([name, inside]) => `<testcase name="${name}">${inside}</testcase>`);
    assert.deepEqual(
      parseJUnit(`<testsuite>${cases.join('')}</testsuite>`)?.map(
        (one) => `${one.name} ${one.status}`,
      ),
      ['retried failed', 'twin failed', 'twin failed', 'twin passed', 'lucky failed'],
    );
  });

  it('reads nested suites, errors, skips and escaped text', () => {
    const cases = parseJUnit(`<?xml version="1.0"?><testsuites><testsuite name="a" file="a.rb">
      <testsuite name="b"><testcase name="1 &lt; 2" classname="B"/></testsuite>
      <testcase name="007"><error message="one&#10;two"><![CDATA[at <here>]]></error></testcase>
      <testcase name="off"><skipped/></testcase>
      <testcase name="loud"><system-out>&lt;failure/&gt;</system-out></testcase>
    </testsuite></testsuites>`)!;

    assert.deepEqual(
      cases.map(({ suites, name, file, status }) => [suites.join('.'), name, file, status]),
      [
        ['a.b', '1 < 2', 'a.rb', 'passed'],
        ['a', '007', 'a.rb', 'failed'],
        ['a', 'off', 'a.rb', 'skipped'],
        ['a', 'loud', 'a.rb', 'passed'],
      ],
    );
    assert.equal(cases[1].failure, 'one\ntwo\nat <here>');
  });

  it('reads a report with thousands of escapes', () => {
    const cases = '<testcase name="a &amp; b"/>'.repeat(3000);
    assert.equal(parseJUnit(`<testsuite>${cases}</testsuite>`)?.at(-1)?.name, 'a & b');
  });

  it('refuses a report that is cut short', () => {
    assert.equal(parseJUnit('<testsuite><testcase name="a">'), undefined);
  });
});

describe('the cache of results', () => {
  it('is bounded, and takes a damaged file for a miss', async () => {
    const folder = temporaryFolder();
    const cache = diskCache(folder, z.number());
    for (let index = 0; index < 45; index++) await cache.set(`key${index}`, index);

    assert.equal(readdirSync(folder).length, 40);
    assert.equal(await cache.get('key44'), 44);
    writeFileSync(join(folder, 'key44.json'), '"four');
    assert.equal(await cache.get('key44'), undefined);
  });
});
