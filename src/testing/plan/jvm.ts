/** The test commands of Maven and Gradle. They run offline, so they must be ones that the user has run. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { entriesOf } from '../../base/disk';
import { findTool } from '../environments/find-tool';
import { folderHolds, foldersWith, inFolder, type Project } from '../project';

interface BuildTool {
  readonly program: string;
  readonly wrapper: string;
  readonly onWindows: string;
  /** The file that names the version which the wrapper downloads. */
  readonly settings: string;
  readonly home: { readonly variable: string; readonly usual: string };
}

const MAVEN: BuildTool = {
  program: 'mvn',
  wrapper: 'mvnw',
  onWindows: 'mvnw.cmd',
  settings: '.mvn/wrapper/maven-wrapper.properties',
  home: { variable: 'MAVEN_USER_HOME', usual: '.m2' },
};

const GRADLE: BuildTool = {
  program: 'gradle',
  wrapper: 'gradlew',
  onWindows: 'gradlew.bat',
  settings: 'gradle/wrapper/gradle-wrapper.properties',
  home: { variable: 'GRADLE_USER_HOME', usual: '.gradle' },
};

/** With these, a module's jar holds what its folder of classes lacks, or only a jar will do. */
const NEEDS_JARS = /(moditect-maven|maven-shade)-plugin|<type>test-jar<|<goal>unpack/;

export async function mavenCommand(project: Project, folder: string): Promise<string | undefined> {
  if (!project.has(inFolder(folder, 'pom.xml'))) return undefined;
  return `${await programOf(project, folder, MAVEN)} ${await mavenPhase(project, folder)}`;
}

export async function gradleCommand(project: Project, folder: string): Promise<string | undefined> {
  const scripts = ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'];
  if (!scripts.some((name) => project.has(inFolder(folder, name)))) return undefined;
  return `${await programOf(project, folder, GRADLE)} test`;
}

/** What the user's last build left behind shows how far they go, and so which plugins they have. */
async function mavenPhase(project: Project, folder: string): Promise<string> {
  const modules = foldersWith(project, 'pom.xml').filter((module) => folderHolds(folder, module));
  const hasBuilt = (name: string): boolean =>
    modules.some((module) => existsSync(join(project.origin, module, 'target', name)));
  if (hasBuilt('failsafe-reports')) return 'verify';
  if (modules.length < 2 || !hasBuilt('maven-archiver')) return 'test';

  const poms = await Promise.all(modules.map((one) => project.text(inFolder(one, 'pom.xml'))));
  return poms.some((pom) => NEEDS_JARS.test(pom)) ? 'package' : 'test';
}

async function programOf(project: Project, folder: string, tool: BuildTool): Promise<string> {
  if (!project.has(inFolder(folder, tool.wrapper))) return tool.program;
  const isInstalled = findTool(tool.program, project.env.PATH) !== undefined;
  if (isInstalled && !(await hasDownloaded(project, folder, tool))) return tool.program;
  return process.platform === 'win32' ? tool.onWindows : `./${tool.wrapper}`;
}

async function hasDownloaded(project: Project, folder: string, tool: BuildTool): Promise<boolean> {
  const { env } = project;
  const home = env[tool.home.variable] ?? join(env.HOME ?? homedir(), tool.home.usual);
  const settings = await project.text(inFolder(folder, tool.settings));
  const name = /^distributionUrl.*\/(.+)\.zip\s*$/m.exec(settings)?.[1];
  if (!name) return true;

  // A download that failed leaves its folder too, but nothing unpacked in it.
  const foldersIn = (path: string): string[] =>
    entriesOf(path).flatMap((entry) => (entry.isDirectory() ? join(path, entry.name) : []));
  return [name, name.replace(/-bin$/, '')]
    .flatMap((version) => foldersIn(join(home, 'wrapper', 'dists', version)))
    .some((download) => foldersIn(download).length > 0);
}
