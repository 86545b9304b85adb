/** Where other agents keep their conversations. The formats may change, so what is unknown is skipped. */
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import * as z from 'zod';
import { isWithin, realPath } from '../../workspace/process/paths';

export interface Turn {
  readonly role: 'user' | 'agent';
  readonly text: string;
}

/** One JSON value a line. */
export interface ConversationFormat {
  readonly agent: string;
  readonly folder: (home: string, env: NodeJS.ProcessEnv) => string;
  /** A glob in that folder. */
  readonly files: string;
  /** Whether the conversation was held in the workspace, if this line tells. */
  readonly isAbout: (line: unknown, root: string) => boolean | undefined;
  readonly turnsIn: (line: unknown) => Turn[];
}

const part = z.looseObject({ text: z.string().optional(), content: z.unknown().optional() });
const content = z.union([z.string(), z.array(part)]);

function textOf(written: z.output<typeof content>): string {
  return typeof written === 'string' ? written : written.map(({ text = '' }) => text).join('\n');
}

function heldIn(folder: string | undefined, root: string): boolean | undefined {
  return folder === undefined ? undefined : isWithin(realPath(folder) ?? folder, root);
}

const withFolder = z.object({ cwd: z.string() });

const claudeMessage = z.object({
  type: z.enum(['user', 'assistant']),
  message: z.object({ content }),
  isMeta: z.literal(false).optional(),
  isSidechain: z.literal(false).optional(),
  isCompactSummary: z.literal(false).optional(),
});

/** What a person types on refusing a tool call comes back as that call's result. */
const REFUSED_CALL = /^The user doesn't want to proceed[^]*? the user said:\s*([^]+)/;

const claude: ConversationFormat = {
  agent: 'Claude Code',
  folder: (home, env) => join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'projects'),
  files: '*/*.jsonl',
  isAbout: (line, root) => heldIn(withFolder.safeParse(line).data?.cwd, root),
  turnsIn(line) {
    const { type, message } = claudeMessage.safeParse(line).data ?? {};
    if (!message) return [];
    const parts = typeof message.content === 'string' ? [] : message.content;
    const refusals = parts.flatMap(
      ({ content: result }) => (typeof result === 'string' && REFUSED_CALL.exec(result)?.[1]) || [],
    );
    const role = type === 'user' ? 'user' : 'agent';
    return [textOf(message.content), ...refusals].map((text) => ({ role, text }));
  },
};

const codexStart = z.object({ type: z.literal('session_meta'), payload: withFolder });
const codexMessage = z.object({
  type: z.literal('response_item'),
  payload: z.object({ role: z.enum(['user', 'assistant']), content }),
});

const codex: ConversationFormat = {
  agent: 'Codex',
  folder: (home, env) => join(env.CODEX_HOME || join(home, '.codex'), 'sessions'),
  files: '*/*/*/rollout-*.jsonl',
  isAbout: (line, root) => heldIn(codexStart.safeParse(line).data?.payload.cwd, root),
  turnsIn(line) {
    const { payload } = codexMessage.safeParse(line).data ?? {};
    if (!payload) return [];
    return [{ role: payload.role === 'user' ? 'user' : 'agent', text: textOf(payload.content) }];
  },
};

const geminiStart = z.object({ projectHash: z.string() });
const geminiMessage = z.object({ type: z.enum(['user', 'gemini']), content });

const gemini: ConversationFormat = {
  agent: 'Gemini CLI',
  folder: (home) => join(home, '.gemini', 'tmp'),
  files: '*/chats/*.jsonl',
  isAbout(line, root) {
    const { data } = geminiStart.safeParse(line);
    return data && data.projectHash === createHash('sha256').update(root).digest('hex');
  },
  turnsIn(line) {
    const { data } = geminiMessage.safeParse(line);
    return data
      ? [{ role: data.type === 'user' ? 'user' : 'agent', text: textOf(data.content) }]
      : [];
  },
};

const copilotStart = z.object({
  type: z.literal('session.start'),
  data: z.object({ context: withFolder }),
});
const copilotMessage = z.object({
  type: z.enum(['user.message', 'assistant.message']),
  data: z.object({ content }),
});

const copilot: ConversationFormat = {
  agent: 'Copilot CLI',
  folder: (home) => join(home, '.copilot', 'session-state'),
  files: '*/events.jsonl',
  isAbout: (line, root) => heldIn(copilotStart.safeParse(line).data?.data.context.cwd, root),
  turnsIn(line) {
    const { type, data } = copilotMessage.safeParse(line).data ?? {};
    if (!data) return [];
    return [{ role: type === 'user.message' ? 'user' : 'agent', text: textOf(data.content) }];
  },
};

export const FORMATS: readonly ConversationFormat[] = [claude, codex, gemini, copilot];
