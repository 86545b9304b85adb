import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../support/repository';
import { resultOf, suiteOf } from './harness';
import { commandsOf } from './planned';

describe('the command of a Maven or Gradle build', () => {
  const gradle = {
    'build.gradle': '',
    gradlew: '',
    'gradle/wrapper/gradle-wrapper.properties': 'distributionUrl=https\\://a/gradle-8.1-bin.zip\n',
  };
  const maven = {
    'pom.xml': '',
    mvnw: '',
    '.mvn/wrapper/maven-wrapper.properties': 'distributionUrl=https://a/apache-maven-3.9-bin.zip\n',
  };
  const modules = { 'pom.xml': '', 'a/pom.xml': '' };
  const shaded = { ...modules, 'b/pom.xml': '<artifactId>maven-shade-plugin</artifactId>' };
  const download = '.gradle/wrapper/dists/gradle-8.1-bin/hash';
  const packaged = 'a/target/maven-archiver/pom.properties';

  const cases: [string, Record<string, string>, string[]][] = [
    ['./gradlew test', gradle, []],
    ['./gradlew test', gradle, ['bin/gradle', `${download}/gradle-8.1/LICENSE`]],
    ['gradle test', gradle, ['bin/gradle', `${download}/gradle-8.1-bin.zip.part`]],
    ['./mvnw test', maven, ['bin/mvn', '.m2/wrapper/dists/apache-maven-3.9/hash/bin/mvn']],
    ['mvn test', maven, ['bin/mvn']],
    ['mvn test', modules, [packaged]],
    ['mvn test', shaded, []],
    ['mvn package', shaded, [packaged]],
    ['mvn verify', modules, ['a/target/failsafe-reports/summary.xml']],
  ];
  for (const [command, files, onDisk] of cases) {
    it(`is ${command} where the user has ${onDisk.join(' and ') || 'nothing'}`, async () => {
      assert.deepEqual(await commandsOf(files, onDisk), [command]);
    });
  }
});

describe('a Maven goal that fails after the tests', () => {
  it('is not hidden by a red test', async () => {
    const programs = temporaryFolder();
    const report = '<testsuite><testcase classname="A" name="b"><failure/></testcase></testsuite>';
    const script = `#!/bin/sh
mkdir -p target/surefire-reports
echo '${report}' > target/surefire-reports/TEST-A.xml
echo '[ERROR] Failed to execute goal org.moditect:moditect-maven-plugin:1.3.0:add-module-info'
exit 1`;
    writeFileSync(join(programs, 'mvn'), script, { mode: 0o755 });
    const run = await (await suiteOf({ 'pom.xml': '' }, { programs })).baseline();
    assert.equal(resultOf(run, 'mvn test').status, 'failed');
  });
});
