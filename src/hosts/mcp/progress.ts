import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { ServerNotification, ServerRequest } from '@modelcontextprotocol/sdk/types.js';
import { count } from '../../base/text/text';
import type { Step } from '../../solve/host';
import type { EngineEvent } from '../../training/ports';

export type Request = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** A client may take silence for a hang, and one test run can take minutes. */
const HEARTBEAT_MS = 10_000;

const STEPS: Partial<Record<Step, string>> = {
  snapshot: 'Taking a snapshot',
  model: 'Connecting to the model',
  baseline: 'Running the tests before any change',
  context: 'Choosing the files to send',
  learning: 'Learning',
};

/** Sends nothing unless the client asked for progress. No total is known, so it only counts up. */
export function reportProgress(request: Request): {
  tell(event: EngineEvent): void;
  stop(): void;
} {
  const told = new Set<string>();
  let progressToken = request._meta?.progressToken;
  let progress = 0;
  let message = 'Starting';

  function send(): void {
    if (progressToken === undefined) return;
    const params = { progressToken, progress: ++progress, message };
    // The client may have gone, and then the call is being stopped.
    request.sendNotification({ method: 'notifications/progress', params }).catch(() => undefined);
  }
  const heartbeat = setInterval(send, HEARTBEAT_MS);

  return {
    tell(event) {
      const news = describe(event);
      if (news === undefined || told.has(news)) return;
      told.add((message = news));
      send();
    },
    stop() {
      clearInterval(heartbeat);
      progressToken = undefined;
    },
  };
}

function describe(event: EngineEvent): string | undefined {
  switch (event.type) {
    case 'step':
      return STEPS[event.step];
    case 'progress':
      return event.progress.what;
    case 'plan':
      return `${count(event.plan.targets.length, 'target')}, ${event.plan.passing} passing`;
    case 'candidate': {
      const { index, attempt, state, delay, reward } = event.candidate;
      if (state === 'waiting') return undefined;
      const news =
        state === 'done' && reward !== null ? `reward ${reward.toFixed(2)}` : (delay ?? state);
      return `Candidate ${index + 1}, attempt ${attempt}: ${news}`;
    }
    case 'verdict':
      return `Verdict: ${event.run.verdict}`;
    default:
      return undefined;
  }
}
