/** What a terminal, the editor and an MCP client all put to the user. */
import { describeAccess, type Access } from './access';
import type { AccessQuestion } from './grants';

export function requestQuestion(
  access: Access,
  { workspace, hasChanged }: { readonly workspace: string; readonly hasChanged: boolean },
): AccessQuestion {
  const opening = hasChanged
    ? `The request in .grpo/config.json has changed. The tests of ${workspace} now ask for:`
    : `In .grpo/config.json, the tests of ${workspace} ask for:`;
  return {
    kind: 'request',
    detail: [
      opening,
      ...describeAccess(access).map((thing) => `  • ${thing}`),
      '',
      "The repository's code, and code that a model writes, could use all of it. If you refuse, " +
        'the tests run without it. Your answer holds until they ask for more.',
    ].join('\n'),
    question: 'Grant the tests this access?',
  };
}

export function unconfinedQuestion(reason: string, workspace: string): AccessQuestion {
  return {
    kind: 'unconfined',
    detail: [
      `The tests of ${workspace} cannot be confined. ${reason}`,
      '',
      "Unconfined, the repository's code, and code that a model writes, runs with your rights: it " +
        'can read your home folder, use the network and change your files. A yes is remembered ' +
        'for this repository.',
    ].join('\n'),
    question: 'Run the tests unconfined?',
  };
}

export function shellQuestion(reason: string, workspace: string): AccessQuestion {
  return {
    kind: 'shell',
    detail: [
      `A candidate's shell in ${workspace} cannot be confined. ${reason}`,
      '',
      'Unconfined, a model runs any command with your rights, and is sent what it prints: it can ' +
        'read your home folder, use the network and change your files. Without a shell, candidates ' +
        'still read, edit and run the tests. Your answer is remembered for this repository.',
    ].join('\n'),
    question: 'Give candidates an unconfined shell?',
  };
}
