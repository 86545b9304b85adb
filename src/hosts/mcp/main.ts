/** The engine as a Model Context Protocol server on standard input and output. */
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { Console } from 'node:console';
import { once } from 'node:events';
import { version } from '../../../package.json';
import { Interruption } from '../../solve/runs/run-status';
import { createToolbox, type ServeOptions } from './toolbox';
import { getLessons } from './tools/get-lessons';
import { proposeLesson } from './tools/propose-lesson';
import { solveWithLessons } from './tools/solve-with-lessons';
import { verifyChange } from './tools/verify-change';

const INSTRUCTIONS = `GRPO Lessons keeps short lessons about this repository, learned from what its tests accepted and refused, and judges changes by those tests.
1. Before you edit code, call get_lessons with the task and the files that you expect to change.
2. Before you call a change done, save it and call verify_change. Pass its verdict on to the user as it is.
3. If you learned a rule of this repository that a capable newcomer would not guess, call propose_lesson. Most tasks teach none, and every lesson lands in a pull request.
solve_with_lessons has the user's own model try several solutions. It spends their tokens, so use it when they ask for it.`;

/** Resolves once the client has gone or the signal has aborted, and all work has wound down. */
export async function serve(options: ServeOptions): Promise<void> {
  // One stray line from a library would break the protocol.
  globalThis.console = new Console(process.stderr);

  // An agent that plays a candidate has its lessons by assignment, or no comparison would hold.
  const isCandidate = process.env.GRPO_SLOT !== undefined;
  const server = new McpServer(
    { name: 'grpo', title: 'GRPO Lessons', version },
    isCandidate ? { capabilities: { tools: {} } } : { instructions: INSTRUCTIONS },
  );

  const gone = new AbortController();
  const signal = AbortSignal.any([options.signal, gone.signal]);
  const toolbox = createToolbox(server, { ...options, signal });
  if (!isCandidate) {
    toolbox.add(getLessons);
    toolbox.add(proposeLesson);
    toolbox.add(verifyChange);
    toolbox.add(solveWithLessons);
  }

  const leave = (): void => gone.abort(new Interruption('The client has gone.'));
  process.stdin.once('end', leave).once('error', leave);
  process.stdout.once('error', leave);
  server.server.onclose = leave;
  server.server.onerror = (error) => console.error(`A message was not handled: ${error.message}`);

  await server.connect(new StdioServerTransport());
  if (!signal.aborted) await once(signal, 'abort');
  await toolbox.idle();
  await server.close();
}
