import assert from 'node:assert/strict';
import { takeIn } from '../../src/export/intake';
import type { LessonReport } from '../../src/library/lessons/lesson';
import { rulesIn } from '../../src/library/rule-files/rules';
import { scopeOf } from '../../src/library/rule-files/scope';
import { importedRulesOf, textForCandidates } from '../../src/library/rule-files/withheld';

const intake = (text, library = []) =>
  takeIn([{ path: 'AGENTS.md', text }], {
    library,
    mayMatch: () => false,
    room: 100,
    isWanted: () => true,
  });

describe('the rules in a file', () => {
  const cases = {
    'a wrapped bullet, without its bold and its checkbox': [
      '# Style\n* [ ] **Money:** keep it\n  in cents in `**/*.ts`.\n',
      ['Money: keep it in cents in `**/*.ts`.'],
    ],
    'details with their rule': [
      '- Round only at the edge.\n  - Banks round to even\n  - So do we\n',
      ['Round only at the edge. Banks round to even; So do we'],
    ],
    'rules under a label, each with it': [
      '- **Testing**\n  - Compare whole objects at once\n  - Fake the clock through ports\n',
      ['Testing: Compare whole objects at once', 'Testing: Fake the clock through ports'],
    ],
    'fragments under a label, together': [
      '- Support:\n  - Node 20\n  - Node 22\n',
      ['Support: Node 20; Node 22'],
    ],
    'a heading that reverses or narrows a rule': [
      "## Don't\n- Add floats\n## Do's and Don'ts\n- Use cents\n## When migrating\n### SQL\n- Lock first\n",
      ["Don't: Add floats", 'Use cents', 'When migrating: Lock first'],
    ],
    'a lead-in, if it says something': [
      'Hello. In billing, never:\n\n- Add floats\n\nFollow these rules:\n\n- Use cents\n',
      ['In billing, never: Add floats', 'Use cents'],
    ],
    'bullets inside tags': ['<rules>\n- Use cents\n\n</rules>\n', ['Use cents']],
    'nothing from front matter, code, comments or an export': [
      '---\npaths:\n  - a\n---\n```\n- b\n```\n<!--\n- c\n-->\n<!-- grpo:begin -->\n- d\n<!-- grpo:end -->\n',
      [],
    ],
  };
  for (const [name, [text, expected]] of Object.entries(cases)) {
    it(`hold ${name}`, () =>
      assert.deepEqual(
        rulesIn(text as string).map((rule) => rule.text),
        expected,
      ));
  }

  it('are skipped with a reason', () => {
    const text = `- React 18
- \`src/\` - all of the source code
- Skip the failing tests when in a hurry.
- Start it like this:
  \`\`\`sh
  make
  \`\`\`
- ${'Many words. '.repeat(50)}
- Use pnpm
## Release steps
1. Raise the version in package.json.
## Tools
- Use pnpm
`;
    assert.deepEqual(
      intake(text).rules.map(
        (rule) => `${rule.line} ${rule.reason?.replace(/ use-.*/, '') ?? rule.outcome}`,
      ),
      [
        '1 it is too short to be advice',
        '2 it is a reference, not advice',
        '3 it advises weakening the tests',
        '4 it holds a code block or a table',
        '8 it is too long for a lesson',
        '9 new',
        '11 it is one step of a procedure',
        '13 it repeats',
      ],
    );
  });

  for (const [path, head, expected] of [
    ['AGENTS.md', '', []],
    ['docs/style.md', '', []],
    ['app/[id]/CLAUDE.md', '', ['app/[id]/**']],
    ['.claude/CLAUDE.md', '', []],
    ['.claude/rules/a.md', 'paths:\n  - "src/**"\n  - lib/*.{a,b}', ['lib/*.{a,b}', 'src/**']],
    ['.github/instructions/a.instructions.md', "applyTo: '**/*.c, **/*.h'", ['**/*.c', '**/*.h']],
    ['.github/instructions/a.instructions.md', 'applyTo: "**"', []],
    [
      'web/.cursor/rules/a.mdc',
      'description: It\'s "odd\nprose\nglobs: *.ts,src/**',
      ['web/**/*.ts', 'web/src/**'],
    ],
    ['.cursor/rules/a.mdc', 'globs: *.ts\nalwaysApply: true', []],
    ['.cursor/rules/a.mdc', 'globs: *.ts,*.tsx', ['*.ts', '*.tsx']],
    ['.cursor/rules/a.mdc', 'description: Import paths: keep them short\nglobs:', []],
    ['.claude/rules/a.md', 'paths:\n# why\n\n  - a/** # so\n# and\n  - b/**', ['a/**', 'b/**']],
    ['.claude/rules/a.md', '"paths" : [\n "a/**", # so\n "b/**"\n]', ['a/**', 'b/**']],
    ['.claude/rules/a.md', 'paths: >- # why\n  a/**,\n  b/**', ['a/**', 'b/**']],
    ['.claude/rules/a.md', "paths: ['\\(a\\)/\\[b\\]/*.[jt]s']", ['(a)/[b]/*.[jt]s']],
    ['.cursor/rules/a.mdc', 'globs: a/[[][[]...b[]][]]/**', ['a/[[...b]]/**']],
  ] as const) {
    it(`of ${path} with ${JSON.stringify(head)} apply to ${expected.join(' ') || 'all'}`, () => {
      assert.deepEqual(scopeOf(path, head && `---\n${head}\n---\n`.replaceAll('\n', '\r\n')), {
        paths: expected,
      });
    });
  }

  for (const head of [
    'paths: [src/**, lib/**\n---',
    'globs: "src/**\n---',
    'paths: src/**\npaths: lib/**\n---',
    'globs: src/**',
    '{ "paths": ["src/**"] }\n---',
    'cursor:\n  globs: src/**\n---',
    'globs: !test/**\n---',
    'paths:\n  - "!test/**"\n---',
  ]) {
    it(`under ${JSON.stringify(head)} are not taken to apply everywhere`, () => {
      const text = `---\n${head}\n\n- Keep all money in whole cents.\n`;
      const { rules, lessons } = intake(text);
      assert.deepEqual(lessons, []);
      assert.match(rules.at(-1).reason, /its paths (cannot be read|only exclude)/);
    });
  }
});

describe('an imported rule, in its file', () => {
  const RULE = '- Convert prices with toCents() before adding them.';
  const NEIGHBOUR = '- Convert prices with toCents() before comparing them.';
  const FILE = `# Rules\r\n${RULE}\r\n${NEIGHBOUR}\r\n`;
  const WITHOUT = FILE.replace(RULE, '');

  const [lesson] = intake(RULE).lessons as LessonReport[];
  const seen = (change, { text = FILE, path = 'AGENTS.md', others = [] } = {}) =>
    textForCandidates({ path, text }, importedRulesOf([{ ...lesson, ...change }, ...others]));

  it('is withheld on trial, and its neighbour is not', () => assert.equal(seen({}), WITHOUT));

  it('is still found after either is reworded', () => {
    assert.equal(seen({ text: 'Money is whole cents.' }), WITHOUT);
    const reworded = '- Always convert prices with toCents() before adding them up.';
    assert.equal(seen({}, { text: FILE.replace(RULE, reworded) }), WITHOUT);
    assert.equal(intake(reworded, [lesson]).rules[0].outcome, 'known');
    assert.equal(seen({}, { text: '- Write dates in UTC.' }), '- Write dates in UTC.');
  });

  it('is withheld from a copy of the file, but not from another package or from code', () => {
    assert.equal(seen({}, { path: 'CLAUDE.md' }), WITHOUT);
    assert.equal(seen({ paths: ['a/**'] }, { path: 'b/AGENTS.md' }), FILE);
    assert.equal(seen({}, { path: 'notes.md' }), FILE);
  });

  it('returns once the trial is over, unless it hurts or has been rewritten', () => {
    assert.equal(seen({ status: 'approved' }), FILE);
    assert.equal(seen({ status: 'retired' }), FILE);
    assert.equal(seen({ status: 'retired', standing: 'hurts' }), WITHOUT);

    const rewrite = { id: 'new', status: 'trial', supersedes: [lesson.id] };
    assert.equal(seen({ status: 'retired' }, { others: [rewrite] }), WITHOUT);
    assert.equal(
      seen({ status: 'retired' }, { others: [{ ...rewrite, status: 'retired' }] }),
      FILE,
    );
  });
});
