import assert from 'node:assert/strict';
import fc from 'fast-check';
import { exercisedIn, pathsIn } from '../../../src/training/audit/names';
import { passagesIn, withoutPassages } from '../../../src/training/audit/passages';

const GUIDE = `---
paths: [src/**]
---
# Shop

@docs/style.md

Prices are in cents,
and never in floats.

## Testing

Run one test with:

\`\`\`sh
npm test -- -g NAME
\`\`\`

## Style

Never:

- Use var.
- Nest ternaries
  more than once.

## Releasing

1. Bump the version.
2. Tag it.

## Layout

- Modules:
  - Keep one job in each file.
  - Name each file for its job.

Answer briefly.
Ask before you delete a file.

<!-- grpo:begin version=1 -->
- An exported lesson.
<!-- grpo:end -->
`;

function without(text: string, ...words: string[]) {
  const cut = passagesIn(text).filter((one) => words.some((word) => one.text.includes(word)));
  return withoutPassages(text, new Set(cut.map(({ id }) => id)));
}

describe('the rules of a file', () => {
  it('are its bullets, procedures and paragraphs, each with what it needs to be understood', () => {
    assert.deepEqual(
      passagesIn(GUIDE).map(({ line, lastLine, text }) => `${line}-${lastLine} ${text}`),
      [
        '8-9 Prices are in cents, and never in floats.',
        '13-17 Run one test with: ```sh npm test -- -g NAME ```',
        '23-23 Never: Use var.',
        '24-25 Never: Nest ternaries more than once.',
        '29-30 1. Bump the version. 2. Tag it.',
        '35-35 Modules: Keep one job in each file.',
        '36-36 Modules: Name each file for its job.',
        '38-38 Answer briefly.',
        '39-39 Ask before you delete a file.',
      ],
    );
  });

  it('take a heading, lead-in or label with them only when it heads nothing else', () => {
    assert.equal(without(GUIDE, 'Use var'), GUIDE.replace('- Use var.\n', ''));
    assert.equal(without(GUIDE, 'Never:'), GUIDE.replace(/## Style[^]*(?=## Releasing)/, ''));
    assert.equal(without(GUIDE, 'Modules'), GUIDE.replace(/- Modules[^]*(?=Answer)/, ''));
    assert.equal(without('# A\r\n\r\n- One.\r\n\r\n- Two.\r\n', 'Two'), '# A\r\n\r\n- One.\r\n');
  });

  it('can be taken out in any combination, and leave the others as they were', () => {
    const all = passagesIn(GUIDE);
    fc.assert(
      fc.property(fc.subarray(all), (cut) => {
        const left = withoutPassages(GUIDE, new Set(cut.map(({ id }) => id)));
        assert.deepEqual(
          passagesIn(left).map(({ id }) => id),
          all.filter((one) => !cut.includes(one)).map(({ id }) => id),
        );
        assert.match(left, /^---\npaths[^]*- An exported lesson/);
      }),
    );
  });

  it('name paths, which addresses and globs are not', () => {
    const text =
      'Run ./scripts/gen.sh, then `src/api/`. See https://a.io/b.html and `src/*.ts`, or setup.cfg.';
    assert.deepEqual(pathsIn(text), ['scripts/gen.sh', 'src/api', 'setup.cfg']);
  });

  it('are exercised by work that holds their code, their files or most of their words', () => {
    const rules = passagesIn(`- Wrap each amount in \`toCents\`.
- Keep src/cart.js free of I/O.
- Round discounts down.
- Check with \`npm run audit\` afterwards.
- Write dates in universal time.
- Run \`npm test\` before each release.`);
    const work = 'Fix the rounding of discounts\nsrc/cart.js\n+ toCents(total)\nnpm test';
    assert.deepEqual(
      exercisedIn(work, rules).map(({ line }) => line),
      [1, 2, 3],
    );
  });
});
