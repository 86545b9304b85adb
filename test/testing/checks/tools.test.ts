import assert from 'node:assert/strict';
import { delimiter, resolve } from 'node:path';
import { readGitHubAnnotations } from '../../../src/testing/checks/readers';
import { checked } from './project';

const OLD_PYTHON = 'import os\n\nold: int = "a"\n';
const OLD_GO = 'package shop\n\nimport "fmt"\n\nfunc Old() { fmt.Printf("%d", "a") }\n';
const OLD_RUST = 'pub async fn old() -> u8 {\n    return 1;\n}\n';

/** Each file has findings already, which the edit moves down before it adds its own. */
const LANGUAGES = {
  Python: {
    files: {
      'pyproject.toml':
        '[tool.ruff.lint]\nselect = ["F"]\n[tool.ruff.format]\n[tool.black]\n[tool.mypy]\npretty = true\n[tool.pyright]\n',
      'setup.cfg': '[flake8]\nselect = F\n',
      'a shop.py': OLD_PYTHON,
    },
    edit: { 'a shop.py': `import sys\n${OLD_PYTHON}new: str = ( 1 )\n` },
    expected: [
      /^ruff: a shop.py:1: F401 .*`sys`/,
      /^ruff format: a shop.py:5: Not formatted. Expected: new: str = 1$/,
      /^black: a shop.py:5: Not formatted/,
      /^flake8: a shop.py:1: F401 'sys'/,
      /^mypy: a shop.py:5: error: Incompatible types/,
      /^pyright: a shop.py:5: .*\(reportAssignmentType\)$/,
    ],
  },
  JavaScript: {
    files: {
      'web/package.json': '{ "prettier": { "singleQuote": true } }',
      'web/eslint.config.mjs': "export default [{ rules: { 'no-var': 'error' } }];\n",
      'web/tsconfig.json': '{ "files": [], "references": [{ "path": "./tsconfig.app.json" }] }',
      'web/tsconfig.app.json':
        '{ "compilerOptions": { "checkJs": true, "lib": ["es5"], "types": [], "skipLibCheck": true } }',
      'web/shop.js': "export var old = 'a';\n",
      'web/use.js': "import { old } from './shop.js';\nold.trim();\n",
    },
    edit: { 'web/shop.js': 'var added = "b";\nexport var old = added.length;' },
    expected: [
      /^eslint: web\/shop.js:\d: .*\(no-var\)$/,
      /^prettier: web\/shop.js:1: Not formatted. Expected: var added = 'b';/,
      /^tsc: web\/use.js:2: TS2339/,
    ],
  },
  Go: {
    files: { 'go.mod': 'module example.test/m\n\ngo 1.21\n', 'shop/old.go': OLD_GO },
    edit: { 'shop/new.go': OLD_GO.replace('Old() {', 'New()  {').replace('"%d", "a"', '"%s", 1') },
    expected: [/^gofmt: shop\/new.go:5: Not formatted/, /^go vet: shop\/new.go:5: .*%s/],
  },
  Rust: {
    files: {
      'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      '.github/workflows/ci.yml':
        'jobs:\n  lint:\n    steps:\n      - uses: a/b\n      - run: |\n          cargo fmt --check\n          cargo clippy -- -D warnings\n',
      'src/lib.rs': OLD_RUST,
    },
    edit: { 'src/lib.rs': `pub fn new(a:&[u8]) -> bool {\n    a.len() == 0\n}\n\n${OLD_RUST}` },
    expected: [/^rustfmt: src\/lib.rs:1: Not formatted/, /^clippy: src\/lib.rs:2: .*length/],
  },
};

describe('the real linters, formatters and type checkers', () => {
  const { PATH } = process.env;
  before(() => (process.env.PATH = [resolve('node_modules/.bin'), PATH].join(delimiter)));
  after(() => (process.env.PATH = PATH));

  for (const [language, { files, edit, expected }] of Object.entries(LANGUAGES)) {
    it(`find only what a patch adds, in ${language}`, async () => {
      const findings = await (await checked(files)).findings(edit);
      assert.equal(findings.length, expected.length, findings.join('\n'));
      expected.forEach((pattern, index) => assert.match(findings[index], pattern));
    });
  }

  it("are read from Biome's annotations too", () => {
    const stdout =
      '::error title=lint/suspicious/noDoubleEquals,file=/shop/a%2Cb.js,line=3,endLine=3,col=7,endColumn=9::Using == may be unsafe.';
    assert.deepEqual(readGitHubAnnotations({ stdout, stderr: '' }), [
      {
        path: '/shop/a,b.js',
        line: 3,
        message: 'Using == may be unsafe. (lint/suspicious/noDoubleEquals)',
      },
    ]);
  });
});
