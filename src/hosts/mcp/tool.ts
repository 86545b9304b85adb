import type { ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import type * as z from 'zod';
import type { Engine } from '../../app/engine';
import type { SolveRequest } from '../../solve/request';
import type { Host } from '../../training/ports';

/** What the user chose for every solve when they started the server. */
export type SolveDefaults = Pick<SolveRequest, 'candidates' | 'repairs' | 'first' | 'budget'>;

/** What one call of a tool works with. */
export interface Invocation {
  readonly engine: Engine;
  readonly host: Host;
  readonly defaults: SolveDefaults;
  /** What the client calls itself. */
  readonly client: string;
  /** A path as the agent wrote it, from the workspace's root. A `Fault` if it lies outside. */
  readonly fromRoot: (path: string) => string;
  /**
   * Waits a little for the learning that follows a verdict. After that it gives `undefined` and
   * the learning goes on alone, so that a client's timeout cannot cost the verdict.
   */
  readonly briefly: <Value>(learning: Promise<Value>) => Promise<Value | undefined>;
}

export interface Tool<Input extends z.ZodObject, Output extends z.ZodObject> {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly annotations: ToolAnnotations;
  /** Strict, so that a made-up argument such as a test command is refused and not ignored. */
  readonly input: Input;
  readonly output: Output;
  run(input: z.output<Input>, invocation: Invocation): Promise<z.output<Output>>;
}

export function defineTool<Input extends z.ZodObject, Output extends z.ZodObject>(
  tool: Tool<Input, Output>,
): Tool<Input, Output> {
  return tool;
}
