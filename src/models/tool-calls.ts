import * as z from 'zod';
import { parseIfJson } from '../base/json';
import type { ToolCall } from './chat';

const Arguments = z.record(z.string(), z.unknown()).catch({});

/** For replaying a call where only an object will do, whatever the model wrote. */
export function argumentsOf(call: ToolCall): Record<string, unknown> {
  return Arguments.parse(parseIfJson(call.arguments));
}
