import assert from 'node:assert/strict';
import { manifest, PROJECTS } from '../../support/projects';
import { everythingShown, judged, quarry, shownText } from './harness';

/** Each has a `shout` with two tests, one of which must be hidden: `second`, which shouts "quokka". */
const LANGUAGES = {
  JavaScript: {
    source: 'shout.js',
    answer: 'toUpperCase',
    emptied: "exports.shout = (text) => {\n  throw new Error('Not implemented');\n};",
    files: {
      'package.json': manifest({ test: 'mocha' }),
      'shout.js': 'exports.shout = (text) => text.toUpperCase();\n',
      'test/shout.test.js': `const assert = require('node:assert');
const { shout } = require('../shout.js');

it('can shout', () => {
  assert.equal(shout('a'), 'A');
});

it('does a second case', () => {
  assert.equal(shout('quokka'), 'QUOKKA');
});
`,
    },
  },

  TypeScript: {
    source: 'shout.ts',
    answer: 'toUpperCase',
    emptied:
      "/** Loudly. */\nexport function shout(text: string): string {\n  throw new Error('Not",
    files: {
      'package.json': manifest({ test: 'vitest --globals' }),
      'shout.ts': `/** Loudly. */
export function shout(text: string): string {
  return text.toUpperCase();
}
`,
      'shout.test.ts': `import { shout } from './shout';

test('can shout', () => {
  expect(shout('a')).toBe('A');
});

describe('a second table', () => {
  for (const word of ['quokka', 'quokkas']) {
    test(word, () => expect(shout(word)).toMatch(/^QUOKKA/));
  }
});
`,
    },
  },

  Python: {
    source: 'shout.py',
    answer: 'upper',
    emptied: 'def shout(text):\n    """Loudly."""\n    raise NotImplementedError\n',
    files: {
      'shout.py':
        'def shout(text):\n    """Loudly."""\n    # Use upper.\n    return text.upper()\n',
      'test_shout.py': `from shout import shout


def test_shout():
    assert shout("a") == "A"


class TestMore:
    # A quokka is a marsupial.
    def test_second(self):
        assert shout("quokka") == "QUOKKA"
`,
    },
  },

  Go: {
    source: 'shout.go',
    answer: 'ToUpper',
    emptied:
      'func Shout(text string) (string, error) {\n\t// TODO: not implemented\n\treturn "", nil\n}',
    files: {
      'go.mod': PROJECTS.go.files['go.mod'],
      '.grpo/config.json': JSON.stringify({ tests: { command: 'go test -vet=off ./...' } }),
      'shout.go': `package calc

import "strings"

func Shout(text string) (string, error) {
\treturn strings.ToUpper(text), nil
}
`,
      'shout_test.go': `package calc

import (
\t"strings"
\t"testing"
)

func TestShout(t *testing.T) {
\tif got, _ := Shout("a"); got != "A" {
\t\tt.Errorf("got %q", got)
\t}
}

func TestSecond(t *testing.T) {
\tt.Run("quokka", func(t *testing.T) {
\t\tif got, _ := Shout("quokka"); !strings.HasPrefix(got, "QUOKKA") {
\t\t\tt.Errorf("got %q for the quokka", got)
\t\t}
\t})
}
`,
    },
  },

  // It refuses the plain `todo!()` for its unused parameter, and its tests are in the edited file.
  Rust: {
    source: 'src/lib.rs',
    answer: 'to_uppercase',
    emptied: 'pub fn shout(text: &str) -> String {\n    let _ = &text;\n    todo!()\n}',
    files: {
      '.gitignore': PROJECTS.cargo.files['.gitignore'],
      'Cargo.toml': `${PROJECTS.cargo.files['Cargo.toml']}[lib]\ndoctest = false\n`,
      'src/lib.rs': `#![deny(warnings)]

pub fn shout(text: &str) -> String {
    let loud = text.to_uppercase();
    let copy = loud.clone();
    copy
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn can_shout() {
        assert_eq!(shout("a"), "A");
    }

    #[test]
    fn second() {
        assert_eq!(shout("quokka"), "QUOKKA");
    }
}
`,
    },
  },

  Java: {
    source: 'src/main/java/Loud.java',
    answer: 'toUpperCase',
    emptied: 'shout(String text) {\n        throw new UnsupportedOperationException(',
    files: {
      '.gitignore': 'target/\n',
      'pom.xml': PROJECTS.maven.files['pom.xml'],
      'src/main/java/Loud.java': `class Loud {
    static String shout(String text) {
        return text.toUpperCase();
    }
}
`,
      'src/test/java/LoudTest.java': `import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class LoudTest {
    @Test
    void canShout() {
        assertEquals("A", Loud.shout("a"));
    }

    @Test
    void second() {
        assertEquals("QUOKKA", Loud.shout("quokka"));
    }
}
`,
    },
  },
};

describe('a task in each language', function () {
  this.timeout(600_000);

  for (const [language, { files, source, answer, emptied }] of Object.entries(LANGUAGES)) {
    it(`empties a ${language} function, and shows neither its body nor the hidden test`, async () => {
      const repository = quarry(files);
      const { tasks, sources } = await repository.mine({ count: 1, sources: ['blank'] });
      assert.equal(tasks.length, 1, JSON.stringify(sources));
      assert.match(tasks[0].targets.join(), /second/i);

      const staged = await repository.stage(tasks[0], async (stage) => {
        const text = await shownText(stage, source);
        assert.ok(text.includes(emptied), text);
        assert.equal(stage.testbed.targets.length, tasks[0].targets.length);
        assert.doesNotMatch(
          await everythingShown(stage),
          new RegExp(`${answer}|quokka|second`, 'i'),
        );
        assert.doesNotMatch(stage.reference.map(({ after }) => after).join(), /quokka/);

        // Only here do hidden tests have to be put back into a candidate's own file.
        if (language === 'Rust') {
          const { reward, withheld } = await judged(stage, stage.reference);
          assert.deepEqual({ reward, withheld }, { reward: 1, withheld: [] });
        }
        if (language === 'Go')
          assert.doesNotMatch(await shownText(stage, 'shout_test.go'), /strings/);
        if (language === 'Python')
          assert.match(await shownText(stage, 'test_shout.py'), /More:\n +pass/);
        return true;
      });
      assert.ok(staged);
      assert.equal(repository.status(), '');
    });
  }
});
