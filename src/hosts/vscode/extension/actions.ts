import * as vscode from 'vscode';
import { buttonsForProblem, type RemedyButton } from '../protocol/buttons';
import { REVIEW_AUDIT } from '../protocol/language';
import type { Problem } from '../protocol/problem';
import { reviewAccess } from './access';
import type { App } from './app';
import { apply, undo } from './apply';
import { audit } from './audit';
import { openFile } from './editors';
import type { Replies } from './folders';
import type { Handlers, Perform } from './handlers';
import { changeInstruction, evolve, saveInstruction } from './instructions';
import { deleteLesson, editLesson, saveLesson, share } from './lessons';
import { chooseModel, setKey } from './model/choose-model';
import { withoutLinks } from './plain-text';
import { measure, mineMore, openReport, practice, saveReport } from './practice';
import { problemOf } from './problems';
import { openComparison, openDiff, openText } from './review';
import { listRuns, showRun } from './runs';
import { seedFromConversations, seedFromHistory } from './seeding';
import { checkSetup, learnFromFix, solve, solveAgain } from './solve';
import { allowNetwork, setTestCommand } from './test-settings';

export function createPerform(app: App): Perform {
  const handlers = createHandlers(app);

  const perform: Perform = async (work) => {
    try {
      return await work(handlers);
    } catch (error) {
      const problem = problemOf(error, app.log);
      if (problem) void offerRemedies(problem);
      return undefined;
    }
  };

  async function offerRemedies(problem: Problem): Promise<void> {
    const buttons = buttonsForProblem(problem);
    const pressed = await vscode.window.showErrorMessage(withoutLinks(problem.message), ...buttons);
    if (pressed) await press(pressed, perform);
  }

  return perform;
}

export function press(button: RemedyButton, perform: Perform): Promise<void> {
  return perform(async (actions) => {
    if (button.action === 'openSetting') await actions.openSetting(button.setting);
    else if (button.action === 'openFile') await actions.openFile({ file: button.file });
    else await actions[button.action]();
  });
}

function createHandlers(app: App): Handlers {
  const { current: folder, pick } = app.folders;
  const run = (command: string, ...args: unknown[]): Thenable<void> =>
    vscode.commands.executeCommand(command, ...args);
  const replies = async (): Promise<Replies> => (await folder()).controls?.replies() ?? {};

  return {
    solve: async (task) => solve(app, await folder(), task),
    solveAgain: async (retry) => solveAgain(app, await folder(), retry),
    chooseTargets: async (targets) => (await replies()).chooseTargets?.(targets),
    answerOffer: async (accepted) => (await replies()).answerOffer?.(accepted),
    openDraft: async (path) => (await replies()).openDraft?.(path),
    approveDraft: async () => (await replies()).approveDraft?.(),
    declineDraft: async () => (await replies()).declineDraft?.(),
    acceptEstimate: async () => (await replies()).acceptEstimate?.(),
    confirm: async (choice) => (await replies()).confirm?.(choice),
    cancel: async () => (await folder()).controls?.cancel(),
    learnFromFix: async () => learnFromFix(app, await folder()),
    checkSetup: async () => checkSetup(app, await folder()),
    dismiss: async () => (await folder()).update({ outcome: null }),

    listRuns: async (limit) => listRuns(app, await folder(), limit),
    showRun: async (id) => showRun(app, await folder(), id),
    openDiff: async (choice) => openDiff(app, await folder(), choice),
    compare: async (choice) => openComparison(app, await folder(), choice),
    openTestOutput: async (choice) => openText(await folder(), choice, 'output'),
    openTranscript: async (choice) => openText(await folder(), choice, 'transcript'),
    apply: async (choice) => apply(app, await folder(), choice),
    undo: async () => undo(app, await folder()),

    saveLesson: async (change) => saveLesson(app, await folder(), change),
    editLesson: async (change) => editLesson(app, await folder(), change),
    deleteLesson: async (id) => deleteLesson(app, await folder(), id),
    seedFromHistory: async () => seedFromHistory(app, await folder()),
    seedFromConversations: async () => seedFromConversations(app, await folder()),
    saveInstruction: async (change) => saveInstruction(app, await folder(), change),
    evolve: async () => evolve(app, await folder(), {}),
    evolveFrom: async (parent) => evolve(app, await folder(), { parent }),
    changeInstruction: async (request) => changeInstruction(app, await folder(), request),
    openFile: async (place) => openFile((await folder()).workspace, place),

    practice: async () => practice(app, await folder()),
    restartPractice: async () => practice(app, await folder(), { restart: true }),
    measure: async () => measure(app, await folder()),
    audit: async () => audit(app, await folder()),
    auditFile: async (file) => audit(app, await folder(), file),
    reviewAudit: () => run(REVIEW_AUDIT),
    mineMore: async () => mineMore(app, await folder()),
    openReport: async () => openReport(app, await folder()),
    saveReport: async () => saveReport(app, await folder()),

    showLessons: () => Promise.resolve(app.sidebar.show('lessons')),
    async shareAndExport() {
      await share(app, await folder());
      await run('grpo.export');
    },
    exportLessons: () => run('grpo.export'),
    importFile: () => run('grpo.import', { chooseFile: true }),

    chooseModel: () => chooseModel(app),
    setKey: () => setKey(app),
    setTestCommand: async () => setTestCommand(await folder()),
    allowNetwork: async () => allowNetwork(app, await folder()),
    reviewAccess: async () => reviewAccess(app, await folder()),
    chooseFolder: async () => void (await pick()),
    openFolder: () => run('vscode.openFolder'),
    manageTrust: () => run('workbench.trust.manage'),
    openSettings: () => run('workbench.action.openSettings', `@ext:${app.context.extension.id}`),
    openSetting: (name) => run('workbench.action.openSettings', name),
    showSourceControl: () => run('workbench.view.scm'),
    showLog: () => Promise.resolve(app.log.show()),
  };
}
