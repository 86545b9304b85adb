import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { closeModels, developer } from '../../../../support/cli';
import { bayIn, depot } from '../../../../support/depot';
import { PUPIL } from '../../../../support/trainee';
import { eventually } from '../support/eventually';
import { packageExtension } from '../support/extension';
import { inWindow } from './user';

/** By the hashes of their names, four are tasks to practice on and the last two are sealed. */
const BAYS = [1, 2, 4, 5, 7, 10];
const CONFIG = {
  candidates: 1,
  instructions: { enabled: false },
  practice: { epochs: 1, batchSize: 2, validationTasks: 0 },
};

describe('practicing on a repository, and measuring what that taught', () => {
  let project: Awaited<ReturnType<typeof developer>>;
  const asked: number[] = [];
  let holdsAt = 3;
  let release = () => {};

  /** The model keeps the task numbered `holdsAt` waiting, so that the job can be seen at work. */
  async function candidates(request) {
    asked.push(bayIn(request.text));
    if (new Set(asked).size === holdsAt) {
      holdsAt = 0;
      await new Promise<void>((resolve) => (release = resolve));
    }
    return PUPIL.candidates(request);
  }

  const user = inWindow(async () => {
    project = await developer(depot(BAYS), { ...PUPIL, candidates });
    project.configure(CONFIG);
    // Left to itself, practice would mine every source, which takes several times as long.
    const cli = join(packageExtension().folder, 'dist', 'cli.js');
    const options = { cwd: project.root, env: project.environment, stdio: 'pipe' } as const;
    execFileSync(process.execPath, [cli, 'tasks', 'mine', '--source', 'blank'], options);

    const { baseUrl } = project.model;
    const settings = { 'grpo.model.baseUrl': baseUrl, 'grpo.model.name': 'scripted' };
    return { open: project.root, settings };
  });
  after(closeModels);

  const section = (name: string) => user.sidebar.getByRole('region', { name, exact: true });

  it('says what practice will take, and spends nothing when that is declined', async () => {
    project.model.requests.length = 0;
    await user.runCommand('GRPO: Practice on This Repository');
    await user.sees(/Expect up to \d+ rollouts/);
    await user.findsItSound();
    await user.screenshot('estimate.png');
    await user.press('Not Now');
    await user.sees('Cancelled');
    assert.equal(project.model.requests.length, 0);
  });

  async function practicesUntilHeld() {
    await user.runCommand('GRPO: Practice on This Repository');
    await user.press('Start');
    await section('Practice under way')
      .getByRole('img', { name: /First attempts passed: 0%\./ })
      .waitFor();
    await user.sees(/Step 2 of \d.* left\)/);
    await eventually(() => assert.equal(holdsAt, 0));
    await user.findsItSound();
    await user.screenshot('practicing.png');
  }

  async function cancelsAndResumes() {
    await user.press('Cancel');
    await user.press('Resume Practice');
    await user.press('Start');
    await section('Practice')
      .getByRole('img', { name: /passed: from 0% to \d+%/ })
      .waitFor();
    await user.press('What it learned');
    await user.sees('New lesson: When returning a load');
    await user.button('Practice').waitFor();
    assert.equal(asked.filter((bay) => bay === asked[0]).length, 1);
  }

  async function measures() {
    holdsAt = BAYS.length;
    await user.runCommand('GRPO: Measure Lessons');
    await user.press('Start');
    const growing = section('Measurement under way');
    await growing.getByText(/^1 of \d sealed tasks/).waitFor();
    await growing.getByRole('list', { name: 'Arms' }).waitFor();
    assert.equal(await growing.getByRole('status').count(), 0);

    await eventually(() => assert.equal(holdsAt, 0));
    release();
    const answer = await section('Measurement').getByRole('status').innerText();
    assert.match(answer, /first attempts passed 100% with .* and 0% with[^]*Too few tasks/);
    await user.findsItSound();
    await user.screenshot('measured.png');
  }

  async function savesAndOpensTheReport() {
    await user.press('Save Report…');
    await user.answer('Save the Report', join(project.root, 'report.html'), {
      suggested: join(project.root, 'grpo-report.html'),
    });
    await eventually(() => assert.match(project.read('report.html'), /Too few tasks/));

    await user.press('Open Report');
    await user.page.getByRole('tab', { name: /GRPO Report/ }).waitFor();
    await user.report.getByText('Too few tasks').waitFor();
    await user.screenshot('report.png');
  }

  it('draws the curves, resumes without repeating a step, and measures the result for a report', async () => {
    await practicesUntilHeld();
    await cancelsAndResumes();
    await measures();
    await savesAndOpensTheReport();
  });
});
