import assert from 'node:assert/strict';
import { chmodSync, existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { closeModels, developer } from '../../support/cli';
import { block } from '../../support/scripted-model';
import { files, RIGHT, source, test } from './calculator';

const ONE = ['--candidates', '1', '--repairs', '0', '--no-learn'];

const MODES = `diff --git a/new.sh b/new.sh
new file mode 100755
--- /dev/null
+++ b/new.sh
@@ -0,0 +1 @@
+exit 0
diff --git a/plain.sh b/plain.sh
old mode 100644
new mode 100755
diff --git a/tool.sh b/moved.sh
rename from tool.sh
rename to moved.sh
diff --git a/data.txt b/data.txt
old mode 100755
new mode 100644
`;

describe('what is applied is what was tested', () => {
  afterEach(closeModels);

  it('carries file modes through the tests, the diff, apply and undo', async () => {
    const runs = `require('node:test').it('runs', () => {
      require('node:child_process').execSync('./new.sh && ./plain.sh && ./moved.sh && test ! -x data.txt');
    });`;
    const scripts = { 'plain.sh': 'exit 0\n', 'tool.sh': 'true\n', 'data.txt': 'data\n' };
    const user = await developer({ ...files, ...scripts, [test]: runs }, { candidates: [MODES] });
    const modes = (...paths) => paths.map((path) => statSync(join(user.root, path)).mode & 0o777);
    chmodSync(join(user.root, 'plain.sh'), 0o640);
    chmodSync(join(user.root, 'tool.sh'), 0o755);
    chmodSync(join(user.root, 'data.txt'), 0o744);

    const run = await user.solve(...ONE);
    assert.equal(run.verdict, 'solved', run.message);
    user.write({ '.git/shown.diff': run.candidates[0].diff });
    const summary = user.git('apply', '--check', '--summary', '.git/shown.diff');
    assert.match(summary, /create mode 100755 new.sh\n mode change 100644 => 100755 plain.sh/);

    await user.grpo('apply');
    assert.deepEqual(modes('plain.sh', 'data.txt'), [0o750, 0o644]);
    assert.ok(modes('new.sh', 'moved.sh').every((mode) => mode & 0o100));
    await user.grpo('undo');
    assert.deepEqual(modes('plain.sh', 'tool.sh', 'data.txt'), [0o640, 0o755, 0o744]);
    assert.equal(existsSync(join(user.root, 'new.sh')), false);
  });

  it('gives a new file the line endings of .gitattributes, and keeps Windows-1252', async () => {
    const reads = `require('node:test').it('reads', () => {
      require('node:assert').equal(require('node:fs').readFileSync('run.bat', 'utf8'), 'a\\r\\nb\\r\\n');
    });`;
    const user = await developer({
      ...files,
      [test]: reads,
      '.gitattributes': '*.bat eol=crlf\nraw.bat -text\n',
      'price.txt': Buffer.from('5 \x80\n\x81\n', 'latin1'),
    });
    const created = ['run.bat', 'raw.bat'].map((path) => block(path, '', 'a\nb')).join('');
    user.recast({ candidates: [created + block('price.txt', '5 €', '6 € – net')] });

    const run = await user.solve(...ONE, '--apply');
    assert.equal(run.verdict, 'solved', run.message);
    assert.deepEqual([user.read('run.bat'), user.read('raw.bat')], ['a\r\nb\r\n', 'a\nb\n']);
    assert.equal(readFileSync(join(user.root, 'price.txt'), 'latin1'), '6 \x80 \x96 net\n\x81\n');
  });

  it('refuses a right fix that elides an untested body, or breaks a notebook', async () => {
    const untested = 'function tax(n) {\n  const rate = 0.2;\n  return n * rate;\n}\n';
    const whole = untested + files[source];
    const lazy = whole
      .replace(/const rate[^}]*/, '// All other lines of this function remain the same\n')
      .replace('a - b', 'a + b');
    const user = await developer({
      ...files,
      [source]: whole,
      'demo.ipynb': '{\n "cells": []\n}\n',
    });

    for (const [reply, objection] of [
      [`${source}\n\`\`\`\n${lazy}\`\`\`\n`, /stands in for code/],
      [RIGHT + block('demo.ipynb', ' "cells": []', ' "cells": [],'), /no longer parses: line 3/],
    ]) {
      user.recast({ candidates: [[reply, RIGHT]] });
      const run = await user.solve(...ONE);
      assert.match(user.attempts()[1].text, objection);
      assert.deepEqual(run.candidates[0].size, { files: 1, added: 1, removed: 1 });
    }
  });

  it('sends no half of an emoji', async () => {
    const loud = `require('node:test').it('adds', () => {
      if (require('../${source}').add(2, 3) !== 5) throw new Error('😀x'.repeat(9000) + '😀'.repeat(9000));
    });`;
    const user = await developer({ ...files, [test]: loud }, { candidates: [RIGHT] });

    assert.equal((await user.solve(...ONE)).verdict, 'solved');
    assert.match(user.attempts()[0].text, /😀x😀/);
    assert.doesNotMatch(user.attempts()[0].text, /[\p{Surrogate}\uFFFD]/u);
  });
});
