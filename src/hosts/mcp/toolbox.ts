/** Carries calls from the SDK to the tools, and results, faults and progress back. */
import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { createEngine } from '../../app/compose';
import type { Settings } from '../../app/settings';
import { Fault, messageOf } from '../../base/fault';
import { redactSecrets } from '../../base/secrets/secrets';
import { Pending } from '../../base/pending';
import { clip } from '../../base/text/text';
import type { Host } from '../../training/ports';
import { withCommands } from '../terminal-remedies';
import { bounded, LONGEST_MESSAGE } from './fields';
import { grantorsOf } from './grantor';
import { reportProgress, type Request } from './progress';
import type { Invocation, SolveDefaults, Tool } from './tool';
import { findWorkspace, pathFromRoot } from './workspace';

/** All that the user chose. No tool call can change any of it. */
export interface ServeOptions {
  /** Found for each call when absent. */
  readonly root?: string;
  readonly settings: Settings;
  readonly defaults: SolveDefaults;
  readonly signal: AbortSignal;
}

export interface Toolbox {
  add<Input extends z.ZodObject, Output extends z.ZodObject>(tool: Tool<Input, Output>): void;
  /** Resolves once no call, and no learning after one, is under way. */
  idle(): Promise<void>;
}

/** Several clients give up on a call after a minute. */
const LEARNING_WAIT_MS = 15_000;

const IN_EVERY_RESULT = {
  workspace: z.string().describe('The folder that this call was about.'),
  notices: z.array(z.string()),
};

export function createToolbox(server: McpServer, options: ServeOptions): Toolbox {
  const underWay = new Pending();
  const grantorFor = grantorsOf(server.server);

  function track<Value>(work: Promise<Value>): Promise<Value> {
    underWay.add(Promise.allSettled([work]));
    return work;
  }

  const briefly: Invocation['briefly'] = (learning) =>
    Promise.race([track(learning), sleep(LEARNING_WAIT_MS, undefined, { ref: false })]);

  async function call(
    run: (invocation: Invocation) => Promise<Record<string, unknown>>,
    request: Request,
  ): Promise<CallToolResult> {
    const signal = AbortSignal.any([options.signal, request.signal]);
    const progress = reportProgress(request);
    const notices = new Set<string>();
    const host: Host = {
      signal,
      emit(event) {
        if (event.type === 'notice')
          notices.add(withCommands(clip(event.text, LONGEST_MESSAGE / 4), event.remedies));
        progress.tell(event);
      },
      // Gigabytes are not an agent's to spend.
      confirmDownload: () => Promise.resolve(false),
    };

    try {
      const root = options.root ?? (await findWorkspace(server.server, signal));
      const grantor = grantorFor(host, request.requestId);
      const result = await run({
        engine: createEngine({ root, settings: options.settings, grantor }),
        host,
        defaults: options.defaults,
        client: server.server.getClientVersion()?.name ?? 'agent',
        fromRoot: (path) => pathFromRoot(root, path),
        briefly,
      });
      const structuredContent = { ...result, workspace: root, notices: bounded([...notices]) };
      const text = JSON.stringify(structuredContent);
      return { content: [{ type: 'text', text }], structuredContent };
    } catch (error) {
      // A notice may hold the cause, as when the tests were not granted what they need.
      const text = signal.aborted
        ? 'Cancelled.'
        : [explain(error), ...bounded([...notices])].join('\n');
      return { content: [{ type: 'text', text }], isError: true };
    } finally {
      progress.stop();
    }
  }

  return {
    add(tool) {
      const { name, title, annotations } = tool;
      // With a server for each of several folders, nothing else tells their tools apart.
      const description = tool.description + (options.root ? ` Workspace: ${options.root}` : '');
      const inputSchema: z.ZodObject = tool.input;
      const outputSchema = tool.output.extend(IN_EVERY_RESULT);
      server.registerTool(
        name,
        { title, description, annotations, inputSchema, outputSchema },
        (input, request) =>
          track(call((invocation) => tool.run(tool.input.parse(input), invocation), request)),
      );
    },
    idle: () => underWay.settled(),
  };
}

function explain(error: unknown): string {
  if (error instanceof Fault)
    return withCommands(clip(redactSecrets(error.message), LONGEST_MESSAGE), error.remedies);
  // Clients keep standard error as the server's log.
  console.error(error);
  return `This is a bug in GRPO Lessons: ${clip(messageOf(error), LONGEST_MESSAGE)}`;
}
