/** The user behind an MCP client. The calling model neither sees a question nor can answer one. */
import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { RequestId } from '@modelcontextprotocol/sdk/types.js';
import { messageOf } from '../../base/fault';
import { grantingFlags } from '../../testing/access/access';
import type { AccessQuestion, Grantor } from '../../testing/access/grants';
import type { Host } from '../../training/ports';

const WAIT_MS = 600_000;

/** Gives each call its grantor. */
export function grantorsOf(server: McpServer['server']): (host: Host, call: RequestId) => Grantor {
  // An agent verifies again and again, and a dismissed question must not come back each time.
  const dismissed = new Set<string>();

  return ({ signal, emit }, relatedRequestId) => {
    async function ask({ detail, question }: AccessQuestion): Promise<boolean | null> {
      if (!server.getClientCapabilities()?.elicitation?.form || dismissed.has(detail)) return null;

      // A client that accepts forms unseen must not agree by doing so.
      const allow = { type: 'boolean', title: question, default: false } as const;
      const requestedSchema = {
        type: 'object' as const,
        properties: { allow },
        required: ['allow'],
      };
      const reply = await server
        .elicitInput(
          { message: `${detail}\n\n${question}`, requestedSchema },
          { signal, relatedRequestId, timeout: WAIT_MS },
        )
        .catch((error: unknown) => console.error(`The user was not asked: ${messageOf(error)}`));
      signal.throwIfAborted();

      if (reply?.action === 'accept' && reply.content?.allow === true) return true;
      // A client with nobody at it declines too, so this is not remembered as the user's no.
      dismissed.add(detail);
      return null;
    }

    return {
      ask,
      tell: (text) => emit({ type: 'notice', text }),
      howToGrant: (access) =>
        'Only the user can grant this: by running "grpo access grant" in a terminal, or by ' +
        `starting this server with ${grantingFlags(access)}`,
    };
  };
}
