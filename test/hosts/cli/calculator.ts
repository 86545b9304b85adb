import { PROJECTS } from '../../support/projects';
import { block } from '../../support/scripted-model';

export const { files, source, test, target, passing } = PROJECTS.node;

export const RIGHT = block(source, '  return a - b;', '  return a + b;');
export const RIGHT_BUT_LONG = block(
  source,
  '  return a - b;',
  '  const sum = a + b;\n  return sum;',
);
export const WRONG = block(source, '  return a - b;', '  return a * b;');
export const REPAIR = block(source, '  return a * b;', '  return a + b;');
export const BREAKING = RIGHT + block(source, '  return n * 2;', '  return n * 3;');

export const LESSON =
  'When combining two amounts in src/calc.js, check which operator the caller expects.';

export const operations = (...list) => JSON.stringify({ operations: list });
export const ADDS_LESSON = operations({ op: 'add', text: LESSON, domain: 'Arithmetic' });
