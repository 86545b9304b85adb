/** However a solve ends, its run is on disk and says how it ended. */
import { Fault } from '../base/fault';
import type { Remedy } from '../base/remedy';
import type { Meter } from '../models/meter';
import { withCall, type Call } from './call';
import { carryDraftOver } from './drafting/review';
import type { SolveHost } from './host';
import type { SolvePorts } from './ports';
import { checkRequest, type SolveRequest } from './request';
import { blankRun, emptyRecord, failedRun } from './result';
import { createRecorder, type Recorder } from './runs/recorder';
import type { Run } from './runs/run';
import { Interruption, stoppedEarly } from './runs/run-status';

export async function recordRun<Ports extends SolvePorts>(
  options: { readonly ports: Ports; readonly request: SolveRequest; readonly host: SolveHost },
  work: (call: Call<Ports>, recorder: Recorder) => Promise<Run>,
): Promise<Run> {
  const { ports, request } = options;
  const { task, targets = [], unlocked = [], budget, seed } = request;
  const { host, notices, remedies } = keepingNotices(options.host);
  const named = { targets, unlocked };
  const recorder = createRecorder({
    runs: ports.runs,
    record: emptyRecord({ ...blankRun(task, ports.now()), named, notices, remedies }),
    onNotice: (text) => host.emit({ type: 'notice', text }),
  });

  let meter: Meter | undefined;
  try {
    // A folder's first run begins a little later, so that a solve in the wrong folder leaves no `.grpo/`.
    if ((await ports.runs.runIds()).length > 0) await recorder.begin();
    await carryDraftOver(ports.drafts, request);
    checkRequest(request);
    return await withCall({ ports, host, budget, seed }, (call) => {
      meter = call.meter;
      return work(call, recorder);
    });
  } catch (error) {
    const soFar = recorder.record().run;
    const run = endedBy(error, { ...soFar, usage: meter?.usage() ?? soFar.usage }, host.signal);
    await recorder.update({ run });
    if (run.status !== 'finished') host.emit({ type: 'stopped', run });
    if (run.status !== 'finished' || !(error instanceof Fault)) throw error;
    host.emit({ type: 'verdict', run });
    return run;
  } finally {
    await recorder.close();
  }
}

/** The same host, told each notice once. The lists grow as notices come. */
function keepingNotices(listener: SolveHost): {
  host: SolveHost;
  notices: string[];
  remedies: Remedy[];
} {
  const notices: string[] = [];
  const remedies: Remedy[] = [];
  const emit: SolveHost['emit'] = (event) => {
    if (event.type === 'notice') {
      if (notices.includes(event.text)) return;
      notices.push(event.text);
      remedies.push(...(event.remedies ?? []));
    }
    listener.emit(event);
  };
  return { host: { ...listener, emit }, notices, remedies };
}

function endedBy(error: unknown, run: Run, signal: AbortSignal): Run {
  if (run.status !== 'running') return run;
  if (signal.aborted) {
    return stoppedEarly(run, signal.reason instanceof Interruption ? 'interrupted' : 'cancelled');
  }
  // A bug of ours must not cost the candidates that had been scored.
  return run.candidates.length > 0 ? stoppedEarly(run, 'interrupted') : failedRun(run, error);
}
