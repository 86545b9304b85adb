import type { Command } from 'commander';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import * as z from 'zod';
import { createProgram } from '../../src/hosts/cli/program';
import { configSchema } from '../../src/library/config';
import { developer } from '../support/cli';
import { agentOf, closeAgents } from './mcp/agent';

const OLD = JSON.parse(readFileSync('test/fixtures/94f9d13/names.json', 'utf8'));
const { contributes } = JSON.parse(readFileSync('package.json', 'utf8'));

function assertKept(old: string[], today: string[], where?: string) {
  const lost = old.filter((name) => !today.includes(name));
  assert.deepEqual({ where, lost }, { where, lost: [] });
}

function commandsUnder(command: Command, name = command.name()): [string, Command][] {
  const inner = command.commands.flatMap((one) => commandsUnder(one, `${name} ${one.name()}`));
  return [[name, command], ...inner];
}

function dottedKeys({ properties = {} }): string[] {
  return Object.entries(properties).flatMap(([key, inner]) => [
    key,
    ...dottedKeys(inner).map((rest) => `${key}.${rest}`),
  ]);
}

describe('the names that commit 94f9d13 offered', () => {
  afterEach(closeAgents);

  it('are all still commands and flags', () => {
    const commands = new Map(commandsUnder(createProgram()));
    assertKept(Object.keys(OLD.commands), [...commands.keys()]);
    for (const [name, flags] of Object.entries<string>(OLD.commands)) {
      const today = commands.get(name).options.flatMap(({ short, long }) => [short, long]);
      assertKept(flags.match(/\S+/g) ?? [], today, name);
    }
  });

  it('are all still keys of config.json', () => {
    assertKept(OLD.configKeys, dottedKeys(z.toJSONSchema(configSchema, { io: 'input' })));
  });

  it("are all still the editor's settings and command ids", () => {
    const sections = [contributes.configuration].flat();
    const settings = sections.flatMap(({ properties }) => Object.keys(properties));
    const commandIds = contributes.commands.map(({ command }) => command);
    assertKept(OLD.settings, settings);
    assertKept(OLD.commandIds, commandIds);
  });

  it('are all still MCP tools, with their arguments and results', async () => {
    const { tools } = await agentOf(await developer({}));
    for (const { name, input, output } of OLD.tools) {
      const tool = tools.find((one) => one.name === name);
      assert.ok(tool, `${name} is gone.`);
      assertKept(input, Object.keys(tool.inputSchema.properties), name);
      assertKept(output, Object.keys(tool.outputSchema.properties), name);
    }
  });
});
