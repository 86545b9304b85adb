import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { configJsonSchema } from '../../../src/hosts/vscode/server/config-schema';
import { DEFAULT_CONFIG } from '../../../src/library/config';

const { contributes, icon } = JSON.parse(readFileSync('package.json', 'utf8'));

describe("the extension's manifest", () => {
  const commands = contributes.commands.map(({ command }) => command);

  it('links and lists only commands that it has', () => {
    const named = JSON.stringify(contributes).matchAll(/(?:command:|"command":")(grpo\.\w+)/g);
    const unknown = [...named].map(([, id]) => id).filter((id) => !commands.includes(id));
    assert.deepEqual(unknown, []);
  });

  it('has every command in the manual', () => {
    const manual = readFileSync('docs/reference.md', 'utf8');
    assert.deepEqual(
      commands.filter((id) => !manual.includes(`\`${id}\``)),
      [],
    );
  });

  it('has a page for each step of the walkthrough', () => {
    const pages = contributes.walkthroughs[0].steps.map(({ media }) => media.markdown);
    assert.deepEqual(pages.filter(existsSync), pages);
  });

  it('has an icon that the Marketplace takes: a PNG of at least 128 pixels a side', () => {
    const bytes = readFileSync(icon);
    assert.equal(bytes.toString('latin1', 1, 4), 'PNG');
    assert.ok(Math.min(bytes.readUInt32BE(16), bytes.readUInt32BE(20)) >= 128);
  });
});

describe('the JSON schema of .grpo/config.json', () => {
  const keysOf = (shape, path = []) =>
    Object.entries((shape.additionalProperties ?? shape).properties ?? {}).flatMap(
      ([key, inner]) => [[[...path, key].join('.'), inner], ...keysOf(inner, [...path, key])],
    );
  const keys = Object.fromEntries(keysOf(configJsonSchema()));

  it('describes every key, at every depth', () => {
    assert.match(keys['tests.packages.build'].description, /before the tests/);
    assert.deepEqual(
      Object.keys(keys).filter((name) => !keys[name].description),
      [],
    );
  });

  it("has the engine's defaults and limits, and requires nothing", () => {
    assert.equal(keys['practice.epochs'].default, DEFAULT_CONFIG.practice.epochs);
    assert.equal(keys.candidates.maximum, 16);
    assert.doesNotMatch(JSON.stringify(configJsonSchema()), /"required"/);
  });
});
