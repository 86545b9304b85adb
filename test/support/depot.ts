import { manifest } from './projects';

/** A project of like functions under one convention, for practice. Each has two tests. */
export function depot(numbers: number[]) {
  const files = {
    'package.json': manifest({ test: 'node --test' }),
    'src/label.js': 'exports.labelled = (amount) => `${amount} crates`;\n',
    'test/depot.test.js': `const assert = require('node:assert/strict');\nconst { it } = require('node:test');\n`,
  };
  for (const n of numbers) {
    files[`src/bay${n}.js`] = `const { labelled } = require('./label.js');

/** The load of bay ${n}. */
function loadOfBay${n}(pallets) {
${answerFor(n)}
}

module.exports = { loadOfBay${n} };
`;
    files['test/depot.test.js'] += ['light', 'heavy']
      .map(
        (load, index) => `
it('bay ${n} takes a ${load} load', () => {
  assert.equal(require('../src/bay${n}.js').loadOfBay${n}(${index + 2}), '${(index + 2) * (n + 100)} crates');
});
`,
      )
      .join('');
  }
  return files;
}

function answerFor(bay: number) {
  return `  const cratesInBay = pallets * ${bay + 100};\n  return labelled(cratesInBay);`;
}

/** Which function a prompt asks for. */
export function bayIn(prompt: string) {
  return Number(/loadOfBay(\d+)/.exec(prompt.slice(prompt.lastIndexOf('# Task')))[1]);
}

/** A rewrite of the function, under the convention or against it. */
export function attemptAt(bay: number, { right }: { right: boolean }) {
  const body = `  const total = ${bay + 100} * pallets;\n  return ${right ? 'labelled(total)' : 'total'};`;
  return `src/bay${bay}.js\n\`\`\`js\nfunction loadOfBay${bay}(pallets) {\n${body}\n}\n\`\`\`\n`;
}
