/** Remedies as the editor words them. */
import type { Problem, ProblemKind } from './problem';
import type { PlainAction } from './sidebar';
import type { PlainRemedy, Remedy } from './values';

export type RemedyButton = { readonly title: string } & (
  | { readonly action: PlainAction }
  | { readonly action: 'openSetting'; readonly setting: string }
  | { readonly action: 'openFile'; readonly file: string }
);

const chooseModel: RemedyButton = { title: 'Choose Model', action: 'chooseModel' };
const setKey: RemedyButton = { title: 'Set Key', action: 'setKey' };
const setTestCommand: RemedyButton = { title: 'Set Test Command', action: 'setTestCommand' };
const checkSetup: RemedyButton = { title: 'Check Setup', action: 'checkSetup' };
const allowNetwork: RemedyButton = { title: 'Allow Network', action: 'allowNetwork' };
const reviewAccess: RemedyButton = { title: 'Review Test Access', action: 'reviewAccess' };
const showLessons: RemedyButton = { title: 'Show Lessons', action: 'showLessons' };
const openSettings: RemedyButton = { title: 'Open Settings', action: 'openSettings' };
const showLog: RemedyButton = { title: 'Show Log', action: 'showLog' };

const BY_REMEDY: Record<PlainRemedy, RemedyButton> = {
  'choose-model': chooseModel,
  'set-endpoint': chooseModel,
  'set-key': setKey,
  'set-test-command': setTestCommand,
  'allow-network': allowNetwork,
  'run-unconfined': reviewAccess,
  'grant-access': reviewAccess,
  'check-setup': checkSetup,
  'list-lessons': showLessons,
  'approve-lessons': showLessons,
  'add-lesson': showLessons,
  share: { title: 'Share Evidence and Export', action: 'shareAndExport' },
  export: { title: 'Export Lessons', action: 'exportLessons' },
  'import-file': { title: 'Import a File', action: 'importFile' },
  mine: { title: 'Mine More Tasks', action: 'mineMore' },
  'restart-training': { title: 'Restart Practice', action: 'restartPractice' },
};

/** What helps with any problem of a kind. The likeliest step comes first. */
const BY_KIND: Record<ProblemKind, readonly RemedyButton[]> = {
  usage: [],
  workspace: [checkSetup],
  'no-test-command': [setTestCommand],
  tests: [setTestCommand, checkSetup],
  'needs-network': [allowNetwork],
  unconfined: [reviewAccess],
  'no-model': [chooseModel],
  key: [setKey, chooseModel],
  endpoint: [chooseModel, checkSetup],
  agent: [openSettings, checkSetup],
  budget: [openSettings],
  store: [checkSetup],
  conflict: [{ title: 'Show Changes', action: 'showSourceControl' }],
  'no-folder': [{ title: 'Open Folder', action: 'openFolder' }],
  untrusted: [{ title: 'Manage Trust', action: 'manageTrust' }],
  setting: [openSettings],
  declined: [setTestCommand],
  interrupted: [showLog],
  bug: [showLog],
};

/** The lesson's form shows these, since it holds what they would save. */
export const LESSON_EDIT_TITLES = { widen: 'Add My Paths to It', replace: 'Replace It with Mine' };

export function buttonsFor(remedies: readonly Remedy[]): RemedyButton[] {
  return distinct(remedies.map(buttonFor));
}

export function buttonsForProblem({ kind, remedies = [] }: Problem): RemedyButton[] {
  const namesSetting = remedies.some((remedy) => remedy.kind === 'setting');
  const usual = BY_KIND[kind].filter((button) => !(namesSetting && button === openSettings));
  return distinct([...remedies.map(buttonFor), ...usual]);
}

function buttonFor(remedy: Remedy): RemedyButton {
  switch (remedy.kind) {
    case 'setting':
      return { title: 'Open Setting', action: 'openSetting', setting: `grpo.${remedy.name}` };
    case 'allow':
      return { title: 'Open config.json', action: 'openFile', file: '.grpo/config.json' };
    case 'edit-lesson':
      return showLessons;
    default:
      return BY_REMEDY[remedy.kind];
  }
}

function distinct(buttons: readonly RemedyButton[]): RemedyButton[] {
  return [...new Map(buttons.map((button) => [button.title, button])).values()];
}
