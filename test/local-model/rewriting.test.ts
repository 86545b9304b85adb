import assert from 'node:assert/strict';
import { createSyntax } from '../../src/code/syntax/syntax';
import { branchesFrom } from '../../src/local-model/candidate/alternatives';
import { normalize, withoutRestyling } from '../../src/local-model/candidate/normalize';
import { codeIn, proofreadingPrompt } from '../../src/local-model/candidate/prompt';
import { REWRITING } from '../../src/local-model/candidate/rewriting';
import { NO_USAGE } from '../../src/models/usage';
import { gatherContext } from '../../src/solve/context/gather';
import { memorySnapshot } from '../support/memory-snapshot';

const HEAD = 'def total(a, b):\n    """Adds.\n\n    At length.\n    """';
const BODY = '\n    return a - b';
const alternative = (written, instead, chance) => ({
  at: BODY.indexOf(written),
  written,
  instead,
  chance,
});
const ALTERNATIVES = [alternative(' -', ' *', 0.1), alternative(' -', ' +', 0.3)];
const FAILED = { failures: 'assert 0 == 2', withheld: [], recalled: '', fixedSome: false };

/** Two authors of one group. `finish` writes the rest of each started reply. */
async function groupOn(body: string, finish: (start: string) => string) {
  const [snapshot, syntax] = [memorySnapshot({ 'sums.py': `${HEAD}${body}\n` }), createSyntax()];
  const task = 'Fix total.';
  const gathering = { snapshot, syntax, task, targets: [], files: [], budgetTokens: 1000 };
  const context = await gatherContext(gathering);
  const prompts = [];
  const inputs = {
    statement: { task, context, failures: '', unlocked: [] },
    guidance: { lessons: [] },
    testbed: { snapshot },
    syntax,
    async ask(prompt, options) {
      prompts.push({ ...prompt, ...options });
      const text = prompt.draft ? '' : prompt.start + finish(prompt.start);
      return { text, cutOff: false, usage: NO_USAGE, alternatives: ALTERNATIVES };
    },
  };
  const openAuthor = REWRITING.openGroup();
  const [one, other] = [0, 1].map((index) => openAuthor({ ...inputs, index }));
  return { one, other, prompts };
}

const codeOf = ({ patch }) => String(patch[0].after);
const wrongOr = (start: string) => (start.endsWith('\n') ? '    return a / b' : ' b');

describe('the author for a small model', () => {
  it("starts the reply with a docstring's first line, and keeps all of it in the file", async () => {
    const { one, prompts } = await groupOn(BODY, wrongOr);
    assert.equal(codeOf(await one.write([])), `${HEAD}\n    return a / b\n`);
    assert.equal(prompts[0].start, '```python\ndef total(a, b):\n    """Adds."""\n');
  });

  it("shares out the model's doubts among repairs, and proofreads once for the group", async () => {
    const { one, other, prompts } = await groupOn(BODY, wrongOr);
    const repaired = [];
    for (const author of [one, other]) {
      const { patch } = await author.write([]);
      repaired.push(codeOf(await author.write(patch, FAILED)));
    }
    assert.deepEqual(repaired, [`${HEAD}\n    return a + b\n`, `${HEAD}\n    return a * b\n`]);
    assert.equal(prompts.filter(({ draft }) => draft === `${BODY}\n`).length, 1);
    assert.equal(prompts.at(-1).hottest, 0);
  });

  it('proofreads a documented function with its code out of sight, and no other', () => {
    const isShown = (head: string) => {
      const files = [{ path: 'sums.py', text: head + BODY, role: 'source', extent: 'whole' }];
      const statement = {
        task: 'Fix.',
        failures: '',
        context: { guides: [], likelyFunctions: [], files },
      };
      const rewrite = { path: 'sums.py', name: 'total', comment: '', head, body: BODY };
      return proofreadingPrompt(statement, rewrite).messages[1].content.includes('a - b');
    };
    assert.deepEqual([isShown(HEAD), isShown('def total(a, b):')], [false, true]);
  });

  for (const [what, body, fixedSome] of [
    ['a version that fixed a target', BODY, true],
    ['a function that had no code', '\n    raise NotImplementedError', false],
  ]) {
    it(`mends ${what} by its failure, and does not test it again`, async () => {
      const { one, prompts } = await groupOn(body, wrongOr);
      const { patch } = await one.write([]);
      assert.match((await one.write(patch, { ...FAILED, fixedSome })).why, /repeats one/);
      assert.match(prompts.at(-1).messages[1].content, /is wrong:[^]*a \/ b[^]*assert 0 == 2/);
      assert.ok(prompts.every(({ draft }) => draft === undefined));
    });
  }

  it('describes a function that is not written, and does not show its placeholder', async () => {
    const { one, prompts } = await groupOn('\n    raise NotImplementedError', wrongOr);
    await one.write([]);
    assert.match(prompts[0].messages[1].content, /It begins:\n```python\ndef total[^]*At length/);
    assert.doesNotMatch(prompts[0].messages[1].content, /NotImplemented/);
  });

  it('keeps the semicolon after an assigned function', () => {
    const rewrite = { path: 'a.js', head: 'exports.f = function f() {', body: '\n  old();\n};' };
    const reply = `\`\`\`javascript\n${rewrite.head}\n  fresh();\n}`;
    assert.equal(codeIn(reply, rewrite), `${rewrite.head}\n  fresh();\n};`);
  });

  it('leaves the lines that it only restyled as they were', async () => {
    const body = "\n    log('sum')  # For the audit.\n    return a - b";
    const { one } = await groupOn(body, () => '    log("sum")\n    return a + b');
    assert.equal(codeOf(await one.write([])), `${HEAD}${body.replace('-', '+')}\n`);
  });

  it('takes code that only gained a comment as unchanged', async () => {
    const { one } = await groupOn(BODY, () => '    return a - b  # Fixed.');
    assert.match((await one.write([])).why, /as it was/);
  });
});

describe('departuresFrom', () => {
  it('passes over layout, comments and other splits of the same text', () => {
    const idle = ['  -', ' #', ' - b', ' '].map((instead) => alternative(' -', instead, 0.9));
    assert.deepEqual(branchesFrom(BODY, idle, 'a.py'), []);
  });

  it('takes two slashes for an operator in Python alone', () => {
    const from = (path) => branchesFrom(BODY, [alternative(' -', ' //', 0.9)], path);
    assert.deepEqual([from('a.py'), from('a.js')], [['\n    return a //'], []]);
  });

  it('leaves room for a second place, and can end a line early', () => {
    const crowded = [...ALTERNATIVES, alternative(' -', ' /', 0.05), alternative(' b', '\n', 0.01)];
    assert.deepEqual(branchesFrom(BODY, crowded, 'a.py'), [
      '\n    return a +',
      '\n    return a *',
      '\n    return a -\n',
    ]);
  });
});

describe('gistOf', () => {
  for (const [path, one, other] of [
    ['a.py', "join(' ')", "join('')"],
    ['a.py', "say('a # b')", "say('a # c')"],
    ['a.py', 'n = n // 2', 'n = n // 10'],
    ['a.py', `c == '"'`, `c == "'"`],
    ['a.js', 'if (done);', 'if (done)'],
  ]) {
    it(`tells ${one} from ${other}`, () =>
      assert.notEqual(normalize(one, path), normalize(other, path)));
  }
});

describe('withoutRestyling', () => {
  it('takes back semicolons, but not one that keeps two statements apart', () => {
    const original = 'let a = 1\nlet b = 2\nreturn a';
    const rewritten = 'let a = 1;\nlet b = 2;\n\n[a, b] = [b, a];\nreturn a;';
    assert.equal(
      withoutRestyling(original, rewritten, 'swap.js'),
      'let a = 1\nlet b = 2;\n\n[a, b] = [b, a];\nreturn a',
    );
  });

  it('does not end a statement that the model carried on', () => {
    const rewritten = 'return a\n  + b;';
    assert.equal(withoutRestyling('return a;', rewritten, 'a.js'), rewritten);
  });

  it('keeps a new indent, and a semicolon in Rust', () => {
    assert.equal(withoutRestyling('a\n  b', 'a\nb', 'a.py'), 'a\nb');
    assert.equal(withoutRestyling('f()', 'f();\ng()', 'a.rs'), 'f();\ng()');
  });
});
