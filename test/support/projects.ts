import { join } from 'node:path';
import { NODE_MODULES } from './toolchains';

/** A tiny project whose `add` subtracts. Its runners come from `runnerEnvironment()`. */
export interface BuggyProject {
  files: Record<string, string>;
  /** The file with the bug, the text of the bug, and what should stand in its place. */
  source: string;
  buggy: string;
  fixed: string;
  /** The file of the tests. */
  test: string;
  /** The ids of the test that fails, and of one that passes. */
  target: string;
  passing: string | undefined;
  /** What `tests` in .grpo/config.json must hold, where detection cannot tell. */
  config?: { command?: string; runner?: string; report?: string };
}

const bug = { buggy: 'a - b', fixed: 'a + b' };

export function manifest(scripts: Record<string, string>, more: object = {}) {
  return `${JSON.stringify({ name: 'calc', version: '1.0.0', scripts, ...more }, undefined, 2)}\n`;
}

function javascript(script: string, tests: string, test = 'test/calc.test.js'): BuggyProject {
  return {
    ...bug,
    source: 'src/calc.js',
    test,
    target: `${test} > adds`,
    passing: `${test} > doubles`,
    files: {
      '.gitignore': 'node_modules/\nreports/\n',
      'package.json': manifest({ test: script }),
      'src/calc.js': `function add(a, b) {
  return a - b;
}

function double(n) {
  return n * 2;
}

module.exports = { add, double };
`,
      [test]: tests,
    },
  };
}

const REQUIRES = `const assert = require('node:assert/strict');
const { add, double } = require('../src/calc.js');
`;

const ASSERTS = `
it('adds', () => {
  assert.equal(add(2, 3), 5);
});

it('doubles', () => {
  assert.equal(double(4), 8);
});
`;

const EXPECTS = ASSERTS.replace(/assert\.equal\((.*), (\d)\)/g, 'expect($1).toBe($2)');

const AVA_TESTS = `const it = require(${JSON.stringify(join(NODE_MODULES, 'ava/entrypoints/main.cjs'))});
const { add, double } = require('../src/calc.js');
${ASSERTS.replaceAll('() =>', '(t) =>').replaceAll('assert.equal', 't.is')}`;

const CASES = `${REQUIRES}
const cases = [
  ['adds', add(2, 3), 5],
  ['doubles', double(4), 8],
];
process.exitCode = cases.every(([, actual, expected]) => actual === expected) ? 0 : 1;
`;

const PRINTS_TAP = `${CASES}
console.log('1..' + cases.length);
for (const [index, [name, actual, expected]] of cases.entries()) {
  console.log(actual === expected ? 'ok' : 'not ok', index + 1, '-', name);
  console.log('# test/run.js:5 expected', expected, 'but got', actual);
}
`;

const WRITES_JUNIT = `${CASES}
const elements = cases.map(([name, actual, expected]) => {
  const failure = \`<failure message="test/run.js:5 expected \${expected} but got \${actual}"/>\`;
  return \`<testcase name="\${name}">\${actual === expected ? '' : failure}</testcase>\`;
});
const fs = require('node:fs');
fs.mkdirSync('reports', { recursive: true });
fs.writeFileSync('reports/calc.xml', \`<testsuite file="test/run.js">\${elements.join('')}</testsuite>\`);
`;

const python = {
  ...bug,
  source: 'calc.py',
  test: 'tests/test_calc.py',
  files: {
    '.gitignore': '__pycache__/\n.venv/\n',
    'calc.py': 'def add(a, b):\n    return a - b\n\n\ndef double(n):\n    return n * 2\n',
    'tests/__init__.py': '',
  },
};

const POM = `<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>calc</artifactId>
  <version>1.0</version>
  <properties>
    <maven.compiler.release>11</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>
  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.10.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
  <build>
    <plugins>
      <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin>
      <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version></plugin>
    </plugins>
  </build>
</project>
`;

export const PROJECTS: Record<string, BuggyProject> = {
  node: javascript('node --test', `const { it } = require('node:test');\n${REQUIRES}${ASSERTS}`),
  mocha: javascript('mocha', REQUIRES + ASSERTS),
  jest: javascript('jest', `const { add, double } = require('../src/calc.js');\n${EXPECTS}`),
  vitest: javascript(
    'vitest --globals',
    `import { add, double } from '../src/calc.js';\n${EXPECTS}`,
  ),
  ava: javascript('ava --fail-fast --serial', AVA_TESTS),
  bun: javascript('bun test', `import { add, double } from '../src/calc.js';\n${EXPECTS}`),

  pytest: {
    ...python,
    target: 'tests/test_calc.py > test_adds',
    passing: 'tests/test_calc.py > test_doubles',
    files: {
      ...python.files,
      'tests/test_calc.py': `from calc import add, double


def test_adds():
    assert add(2, 3) == 5


def test_doubles():
    assert double(4) == 8
`,
    },
  },

  unittest: {
    ...python,
    config: { command: 'python -m unittest' },
    target: 'tests/test_calc.py > CalcTest > test_adds',
    passing: 'tests/test_calc.py > CalcTest > test_doubles',
    files: {
      ...python.files,
      'tests/test_calc.py': `import unittest

from calc import add, double


class CalcTest(unittest.TestCase):
    def test_adds(self):
        self.assertEqual(add(2, 3), 5)

    def test_doubles(self):
        self.assertEqual(double(4), 8)
`,
    },
  },

  go: {
    ...bug,
    source: 'calc.go',
    test: 'calc_test.go',
    target: 'calc_test.go > TestAdds',
    passing: 'calc_test.go > TestDoubles',
    files: {
      'go.mod': 'module example.test/calc\n\ngo 1.21\n',
      'calc.go': `package calc

func Add(a, b int) int {
\treturn a - b
}

func Double(n int) int {
\treturn n * 2
}
`,
      'calc_test.go': `package calc

import "testing"

func TestAdds(t *testing.T) {
\tif got := Add(2, 3); got != 5 {
\t\tt.Errorf("got %d, want 5", got)
\t}
}

func TestDoubles(t *testing.T) {
\tif got := Double(4); got != 8 {
\t\tt.Errorf("got %d, want 8", got)
\t}
}
`,
    },
  },

  cargo: {
    ...bug,
    source: 'src/lib.rs',
    test: 'src/lib.rs',
    target: 'src/lib.rs > tests::adds',
    passing: 'src/lib.rs > tests::doubles',
    files: {
      '.gitignore': 'target/\nCargo.lock\n',
      'Cargo.toml': '[package]\nname = "calc"\nversion = "1.0.0"\nedition = "2021"\n',
      'src/lib.rs': `pub fn add(a: i32, b: i32) -> i32 {
    a - b
}

pub fn double(n: i32) -> i32 {
    n * 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adds() {
        assert_eq!(add(2, 3), 5);
    }

    #[test]
    fn doubles() {
        assert_eq!(double(4), 8);
    }
}
`,
    },
  },

  maven: {
    ...bug,
    source: 'src/main/java/example/Calc.java',
    test: 'src/test/java/example/CalcTest.java',
    target: 'src/test/java/example/CalcTest.java > CalcTest > adds',
    passing: 'src/test/java/example/CalcTest.java > CalcTest > doubles',
    files: {
      '.gitignore': 'target/\n',
      'pom.xml': POM,
      'src/main/java/example/Calc.java': `package example;

public class Calc {
    public static int add(int a, int b) {
        return a - b;
    }

    public static int twice(int n) {
        return n * 2;
    }
}
`,
      'src/test/java/example/CalcTest.java': `package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class CalcTest {
    @Test
    void adds() {
        assertEquals(5, Calc.add(2, 3));
    }

    @Test
    void doubles() {
        assertEquals(8, Calc.twice(4));
    }
}
`,
    },
  },

  junit: {
    ...javascript('node test/run.js', WRITES_JUNIT, 'test/run.js'),
    config: { report: 'reports/*.xml' },
  },

  tap: {
    ...javascript('node test/run.js', PRINTS_TAP, 'test/run.js'),
    config: { runner: 'tap' },
    target: 'adds',
    passing: 'doubles',
  },

  'exit-code': {
    ...javascript('node test/run.js', `${REQUIRES}\nassert.equal(add(2, 3), 5);\n`, 'test/run.js'),
    target: 'node test/run.js',
    passing: undefined,
  },
};
