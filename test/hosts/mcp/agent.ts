import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ElicitRequestSchema, ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { CLI, closeModels } from '../../support/cli';

const open = [];

/** For `afterEach`. It fails if a server wrote anything but protocol to standard output. */
export async function closeAgents() {
  const agents = open.splice(0);
  await Promise.all(agents.map(({ client }) => client.close()));
  await closeModels();
  const garbled = agents.flatMap(({ errors }) => errors.filter((e) => e instanceof SyntaxError));
  assert.deepEqual(garbled, []);
}

interface AgentOptions {
  flags?: string[];
  env?: Record<string, string>;
  cwd?: string;
  /** A list that the test may change. */
  roots?: string[];
  cli?: string;
  /** Plays the user at the client's form. */
  elicit?: (form: { message: string }) => object;
}

/** For a server that has no model to call. */
export const NO_MODEL = { GRPO_MODEL: '' };

/** The SDK's client on `grpo mcp`, in a developer's repository. */
export async function agentOf(user, options: AgentOptions = {}) {
  const { flags = [], env, cwd = user.root, roots, cli = CLI, elicit } = options;
  const capabilities = { ...(roots && { roots: {} }), ...(elicit && { elicitation: {} }) };
  const client = new Client({ name: 'test-agent', version: '1' }, { capabilities });
  if (roots) {
    client.setRequestHandler(ListRootsRequestSchema, () => ({
      roots: roots.map((path) => ({ uri: pathToFileURL(path).href })),
    }));
  }
  if (elicit) client.setRequestHandler(ElicitRequestSchema, ({ params }) => elicit(params));
  const errors = [];
  client.onerror = (error) => errors.push(error);
  open.push({ client, errors });

  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [cli, 'mcp', ...flags],
    env: { ...user.environment, ...env },
    stderr: 'ignore',
    cwd,
  });
  await client.connect(transport);
  // From this the client learns the output schemas, against which it checks every result.
  const { tools } = await client.listTools();

  const send = (name, input, more = {}) =>
    client.callTool({ name, arguments: input }, undefined, { timeout: 300_000, ...more });

  return {
    client,
    tools,
    async call(name, input, more = {}) {
      const { isError, content, structuredContent } = await send(name, input, more);
      assert.ok(!isError, content[0].text);
      assert.deepEqual(JSON.parse(content[0].text), structuredContent);
      return structuredContent;
    },
    async refusal(name, input) {
      const { isError, content } = await send(name, input);
      assert.equal(isError, true, content[0].text);
      return content[0].text;
    },
  };
}

/** The lessons that a call added. On a busy machine they are learned after it has answered. */
export async function lessonsLearned(user, { learned, message }) {
  let lessons = learned;
  while (lessons.length === 0 && message.includes('in the background')) {
    await sleep(200);
    lessons = await user.json('lessons', 'list');
  }
  return lessons.map(({ text }) => text);
}
