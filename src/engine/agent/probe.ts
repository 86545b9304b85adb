import { totalTokens } from '../../core/usage';
import { clip, count } from '../../core/text';
import { PROBE_FILE, PROBE_PROMPT } from '../../prompts/agent';
import type { Finding } from '../api';
import type { Call } from '../call';
import type { Agent } from './port';

/** Has the agent write one file in a working copy, which takes its login and its leave to edit. */
export async function probeAgent(
  { ports, host, signal, keep }: Call,
  { name, agent }: { readonly name: string; readonly agent: Agent },
): Promise<Finding> {
  host.emit({ type: 'progress', progress: { what: `Trying ${name}` } });
  const snapshot = keep(await ports.workspace.snapshot({ signal, disposable: true }));
  const job = { prompt: PROBE_PROMPT, snapshot, base: [] };
  const { changes, output, usage } = await agent.work(job, { signal });

  if (changes.kind === 'read' && changes.files.some(({ path }) => path.endsWith(PROBE_FILE))) {
    const spent = agent.reports.tokens
      ? `That took ${count(totalTokens(usage), 'token')}.`
      : 'It does not report its tokens.';
    return { subject: 'agent', status: 'ok', message: `${name} wrote a file in a copy. ${spent}` };
  }
  const said = output.trim() ? ` It said:\n${clip(output.trim(), 600)}` : '';
  return {
    subject: 'agent',
    status: 'warning',
    message: `${name} ran, but did not write the file that it was asked for. Check that it may edit without asking.${said}`,
  };
}
