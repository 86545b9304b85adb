import { execa } from 'execa';
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { closeModels, developer } from '../../../../support/cli';
import { bayIn, depot } from '../../../../support/depot';
import { sendJson, streamReply } from '../../../../support/scripted-model';
import { PUPIL } from '../../../../support/trainee';
import { eventually } from '../support/eventually';
import { packageExtension } from '../support/extension';
import { typeThrough } from '../support/typing';
import { inWindow, type User } from './user';

/** By the hashes of their names, two are tasks to practice on and the last two are sealed. */
const BAYS = [1, 2, 7, 10];
const CONFIG = {
  candidates: 1,
  instructions: { enabled: false },
  practice: { epochs: 1, batchSize: 1, validationTasks: 0 },
};

const OTHER_FILES = {
  'notes.txt': '',
  // With no body to empty, this function makes no task of its own.
  'src/label.js': "exports.labelled = require('node:util').format.bind(null, '%d crates');\n",
};

type Project = Awaited<ReturnType<typeof developer>>;

/** A window on the depot, after these commands were run in a terminal. */
function inDepot(commands: string[][], settings = {}) {
  const project = {} as Project;
  const user = inWindow(async () => {
    Object.assign(project, await developer({ ...depot(BAYS), ...OTHER_FILES }, PUPIL));
    project.configure(CONFIG);
    const cli = join(packageExtension().folder, 'dist', 'cli.js');
    const options = { cwd: project.root, env: project.environment, extendEnv: false };
    for (const command of commands) await execa(process.execPath, [cli, ...command], options);
    const model = { 'grpo.model.baseUrl': project.model.baseUrl, 'grpo.model.name': 'scripted' };
    return { open: project.root, settings: { ...model, ...settings } };
  });
  after(closeModels);
  const section = (name: string) => user.sidebar.getByRole('region', { name, exact: true });
  return { user, project, section };
}

/** The model answers the first task that it is asked about, and keeps any other waiting. */
function answerOneTask(project: Project) {
  const asked = new Set<number>();
  project.recast({
    ...PUPIL,
    candidates: (request) =>
      asked.add(bayIn(request.text)).size === 1 ? PUPIL.candidates(request) : undefined,
  });
  return () => eventually(() => assert.equal(asked.size, 2));
}

/** Types into a file until `ended` has come true, and a little longer. Every key must arrive. */
async function typesUntil(user: User, project: Project, ended: () => Promise<unknown>) {
  const before = project.read('notes.txt');
  await user.page.locator('.part.editor .view-lines').click();
  await user.page.keyboard.press('ControlOrMeta+End');
  const typed = await typeThrough(user.page, ended);
  await user.page.keyboard.press('ControlOrMeta+S');
  await eventually(() => assert.equal(project.read('notes.txt'), before + typed));
}

const MINE = ['tasks', 'mine', '--source', 'blank'];

describe('unfinished practice: a measurement', () => {
  const { user, project, section } = inDepot([MINE, ['train'], ['eval']]);

  it('leaves the last result in sight through a 401, Cancel and a reload, and then resumes', async () => {
    const answer = 'on 2 sealed tasks, first attempts passed 100%';
    const seesResult = () => section('Measurement').getByText(answer).waitFor();

    project.recast({ candidates: (_, response) => sendJson(response, 401, { error: {} }) });
    await user.runCommand('GRPO: Measure Lessons');
    await user.press('Start');
    await user.button('Set Key').waitFor();
    await seesResult();
    await user.screenshot('measure-401.png');

    project.recast({ candidates: (_, response) => sendJson(response, 400, { error: {} }) });
    await user.press('Measure Lessons');
    await user.press('Start');
    await user.sees('No task could be measured');
    await user.sees('failed, and is left out');
    await seesResult();
    await user.screenshot('measure-refused.png');

    const isWaiting = answerOneTask(project);
    await user.press('Measure Lessons');
    await user.press('Start');
    await isWaiting();
    await section('Measurement under way').getByText('1 of 2 sealed tasks').waitFor();
    await seesResult();
    await user.screenshot('measure-live.png');
    await user.press('Cancel');
    await section('Unfinished measurement').getByText('there is no answer yet').waitFor();
    await seesResult();
    await user.findsItSound();
    await user.screenshot('measure-cancelled.png');

    project.recast({ candidates: () => undefined });
    await user.press('Resume Measuring');
    await user.press('Start');
    await eventually(() => assert.equal(project.attempts().length, 1));
    await user.reload();
    await user.seesHeading('Interrupted');
    await section('Unfinished measurement').getByText('With 1 of 2 sealed tasks').waitFor();
    await seesResult();
    await user.screenshot('measure-reloaded.png');

    project.recast(PUPIL);
    await user.openFile('notes.txt');
    await user.press('Resume Measuring');
    await user.press('Start');
    await typesUntil(user, project, () => user.button('Measure Lessons').waitFor());
    assert.equal(await section('Unfinished measurement').count(), 0);
    assert.equal(new Set(project.attempts().map(({ text }) => bayIn(text))).size, 1);
    await user.screenshot('measure-resumed.png');
  });
});

describe('unfinished practice: under a cap', () => {
  const { user, project, section } = inDepot([MINE, ['train']], { 'grpo.budget.maxTokens': 8000 });

  it('warns beforehand, says that the cap stopped it, and keeps the last curve', async () => {
    // Each reply is reported to use nearly all of the cap.
    const candidates = (request, response) =>
      streamReply(response, PUPIL.candidates(request), { prompt: 'x'.repeat(31_000) });
    project.recast({ ...PUPIL, candidates });

    await user.openFile('notes.txt');
    await user.runCommand('GRPO: Measure Lessons');
    await user.sees('does not fit in your cap of 8,000 tokens');
    await user.screenshot('cap-estimate.png');
    await user.press('Start');
    await section('Unfinished measurement').getByText('Stopped by a cap').waitFor();
    assert.doesNotMatch(await user.sidebar.locator('main').innerText(), /No measurable difference/);
    await user.screenshot('cap-measure.png');

    await user.press('Practice');
    await user.press('Start');
    const stopped = () => section('Unfinished practice').getByText('Stopped by a cap').waitFor();
    await typesUntil(user, project, stopped);
    await user.screenshot('cap-practice.png');

    project.recast({ candidates: () => undefined, reflector: () => undefined });
    await user.press('Resume Practice');
    await user.press('Start');
    await eventually(() => assert.ok(project.model.requests.length > 0));
    await user.reload();
    await user.seesHeading('Interrupted');
    await section('Unfinished practice')
      .getByText(/^Unfinished\. Training has done/)
      .waitFor();
    await section('Practice').getByText('2 of 2 steps').waitFor();
    await section('Practice').getByRole('img').first().waitFor();
    await user.findsItSound();
    await user.screenshot('practice-reloaded.png');

    await section('Unfinished measurement').getByRole('button', { name: 'Change Caps' }).click();
    await user.page.locator('.settings-editor').getByText('Max Tokens').first().waitFor();
  });
});

describe('unfinished practice: mining', () => {
  const { user, project, section } = inDepot([]);

  it('leaves the keyboard alone, is not shown once over, and says when it was cut off', async () => {
    project.recast({ candidates: () => 'GIVE UP: I have no idea.' });
    await user.openFile('notes.txt');
    await user.runCommand('GRPO: Measure Lessons');
    await user.button('Cancel').waitFor();
    await typesUntil(user, project, () => user.button('Start').waitFor());
    assert.match(user.log(), /Mining tasks/);
    assert.doesNotMatch(await user.sidebar.locator('main').innerText(), /Mining|Mined/);
    await user.screenshot('mined-estimate.png');
    await user.press('Start');
    await user.press('Mine More Tasks');
    await typesUntil(user, project, () => user.sees('There is nothing more to try'));
    await user.screenshot('mined-more.png');

    // Enough new code that mining is still under way when it is stopped.
    const bays = Array.from({ length: 30 }, (_, index) => index + 1);
    project.write({ ...depot(bays), 'src/label.js': OTHER_FILES['src/label.js'] });
    await user.press('Mine More Tasks');
    await user.sees(/Mining tasks/);
    await user.screenshot('mining-more.png');
    await user.press('Cancel');
    await user.seesHeading('Cancelled');
    await user.press('Try Again');
    await user.sees(/Mining tasks/);
    await user.reload();
    await user.seesHeading('Interrupted');
    await section('Measurement').getByText('Too few tasks').waitFor();
    await user.screenshot('mining-reloaded.png');
  });
});
