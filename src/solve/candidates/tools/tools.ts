import * as z from 'zod';
import { clip } from '../../../base/text/text';
import { Refusal } from '../../../code/edits/edit';
import type { ToolCall, ToolDefinition } from '../../../models/chat';
import { bash } from './bash';
import { edit } from './edit';
import { read } from './read';
import { runTests } from './run-tests';
import { search } from './search';
import type { Tool } from './tool';
import { write } from './write';

export const TOOLS: readonly Tool[] = [bash, read, search, edit, write, runTests];

export function definitionOf({ name, description, input }: Tool): ToolDefinition {
  const { properties, required = [] } = z.toJSONSchema(input, { io: 'input' });
  return { name, description, parameters: { type: 'object', properties, required } };
}

/** Refuses a call that names no tool of these, or whose arguments do not fit. */
export function parseCall<Known extends Tool>(
  call: ToolCall,
  tools: readonly Known[],
): { tool: Known; input: unknown } {
  const tool = tools.find(({ name }) => name === call.name);
  if (!tool) {
    const names = tools.map(({ name }) => name).join(', ');
    throw new Refusal(`There is no tool ${clip(call.name, 80)}. The tools are ${names}.`);
  }

  const parsed = tool.input.safeParse(argumentsOf(call));
  if (parsed.success) return { tool, input: parsed.data };
  const names = Object.keys(definitionOf(tool).parameters.properties ?? {}).join(', ');
  throw new Refusal(`${z.prettifyError(parsed.error)}\nThe arguments are ${names}.`);
}

/** Models write `null` for an argument that they mean to leave out. */
function argumentsOf(call: ToolCall): unknown {
  try {
    return JSON.parse(call.arguments.trim() || '{}', (_, value: unknown) => value ?? undefined);
  } catch {
    throw new Refusal('The arguments are not valid JSON. Send the call again.');
  }
}
