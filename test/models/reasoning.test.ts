import assert from 'node:assert/strict';
import { withoutReasoning } from '../../src/models/reasoning';
import { block } from '../support/scripted-model';

const draft = block('a.js', 'old', 'draft');
const edit = block('a.js', 'old', 'new');
const editWithTags = block('a.xml', '<think>', '<think>\n</think>');

describe('leading reasoning', () => {
  const removed: [string, string, string][] = [
    ['between tags', `\n<think>\n${draft}</think>\n\n${edit}`, edit],
    ['on one line', '<thinking>Hm.</thinking>Done.', 'Done.'],
    ['with no opening tag', `Perhaps\n${draft}</think>\n${edit}`, edit],
    ['closed at the end of a sentence', `That will do.</think>\n${edit}`, edit],
    ['that abandons a draft', `a.js\n<<<<<<< SEARCH\nno, wait\n</think>\n${edit}`, edit],
    ['that leaves a fence open', `\`\`\`js\nno, wait\n</think>\n\`\`\`\nx\n\`\`\``, '```\nx\n```'],
    ['that mentions its own tag', `<think>Strip "</think>" here.\n${draft}</think>\n${edit}`, edit],
    ['that never ends', `<think>\n${draft}`, ''],
    ['before an edit that holds the tags', `<think>Hm.</think>\n${editWithTags}`, editWithTags],
    [
      'unopened, before an edit that holds the tags',
      `Hm.\n</think>\n${editWithTags}`,
      editWithTags,
    ],
  ];
  for (const [what, reply, answer] of removed) {
    it(`is removed ${what}`, () => assert.equal(withoutReasoning(reply), answer));
  }

  const kept = {
    'an edit block': block('a.xml', '</think>', '</think>\n<b>'),
    'a fence': 'a.xml\n```xml\n</think>\n```\n',
    'a diff': '--- a/a.xml\n+++ b/a.xml\n@@ -1,2 +1,2 @@\n-a\n+</think>\n b\n',
    'a string': 'const END = "</think>";\nuse(END);',
    'a lesson': 'LESSON: Split replies at </think>',
  };
  for (const [where, reply] of Object.entries(kept)) {
    it(`is not seen in a tag inside ${where}`, () => assert.equal(withoutReasoning(reply), reply));
  }
});
