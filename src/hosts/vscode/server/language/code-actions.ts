import {
  CodeActionKind,
  CodeActionTriggerKind,
  DiagnosticSeverity,
  type CodeAction,
  type CodeActionParams,
  type Diagnostic,
} from 'vscode-languageserver/node';
import { clip } from '../../../../base/text/text';
import { editLesson, parseLesson } from '../../../../library/lessons/lesson-file';
import { SOLVE, SOLVE_SELECTION } from '../../protocol/language';
import { SOURCE, type OpenFile } from './open-file';

export const ACTION_KINDS = [CodeActionKind.QuickFix, CodeActionKind.RefactorRewrite];

const TITLE = 'Solve with Lessons';

/** A type error can run to pages. */
const LONGEST_MESSAGE = 1000;
const MOST_PROBLEMS = 5;

export function codeActions(file: OpenFile, { range, context }: CodeActionParams): CodeAction[] {
  if (!file.trusted) return [];
  if (file.kind === 'lesson') return retirement(file, context.diagnostics);
  if (file.kind !== 'source') return [];

  const problems = context.diagnostics.filter(
    ({ severity = DiagnosticSeverity.Error }) => severity <= DiagnosticSeverity.Warning,
  );
  // Offered unasked, it would light a bulb at every selection.
  const isAsked = context.triggerKind === CodeActionTriggerKind.Invoked;
  const isSelection = file.document.getText(range).trim() !== '';

  return [
    ...(problems.length > 0 ? [quickFix(file, problems)] : []),
    ...(isAsked && isSelection ? [ON_SELECTION] : []),
  ];
}

const ON_SELECTION: CodeAction = {
  title: `${TITLE}…`,
  kind: CodeActionKind.RefactorRewrite,
  command: { title: TITLE, command: SOLVE_SELECTION },
};

function quickFix({ path }: OpenFile, diagnostics: Diagnostic[]): CodeAction {
  const lines = diagnostics.slice(0, MOST_PROBLEMS).map(({ range, message, source, code }) => {
    const words = clip(typeof message === 'string' ? message : message.value, LONGEST_MESSAGE);
    const rule = [source, code].filter(Boolean).join(' ');
    return `${path}:${range.start.line + 1}: ${words}${rule && ` (${rule})`}`;
  });
  const task = `Fix ${lines.length === 1 ? 'this problem' : 'these problems'}:\n${lines.join('\n')}`;
  return {
    title: TITLE,
    kind: CodeActionKind.QuickFix,
    diagnostics,
    command: { title: TITLE, command: SOLVE, arguments: [{ task }] },
  };
}

/** An edit in the editor, so that it can be undone and loses nothing unsaved. */
function retirement({ document, text }: OpenFile, all: Diagnostic[]): CodeAction[] {
  const diagnostics = all.filter(({ source, code }) => source === SOURCE && RETIRABLE.has(code));
  const bytes = Buffer.from(text);
  if (diagnostics.length === 0 || !parseLesson(bytes).value) return [];

  const range = { start: document.positionAt(0), end: document.positionAt(text.length) };
  const newText = Buffer.from(editLesson(bytes, { status: 'retired' })).toString();
  const edit = { changes: { [document.uri]: [{ range, newText }] } };
  return [{ title: 'Retire this lesson', kind: CodeActionKind.QuickFix, diagnostics, edit }];
}

const RETIRABLE = new Set<Diagnostic['code']>(['duplicate', 'stale', 'hurts', 'unsafe']);
