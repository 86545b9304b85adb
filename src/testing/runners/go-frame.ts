/** The shell script through which `go test -exec` starts each test binary, in its package's folder. */
import { join } from 'node:path';
import { groupBy } from '../../base/collections';
import { escapeRegExp } from '../../base/text/text';
import type { Watch } from '../hangs';
import { quote } from '../shell';

const MOST_RESTARTS = 20;

/** From a binary's output to a `-skip` pattern for the innermost tests that failed or never ended. */
const UNFINISHED_TESTS = String.raw`
{ sub(/^\026/, "") }
/^=== (RUN|CONT) / { open[$3] = 1 }
/^=== PAUSE |^ *--- (PASS|SKIP): / { delete open[$3] }
END {
  for (name in open) for (other in open) if (index(other, name "/") == 1) outer[name] = 1
  for (name in open) if (!(name in outer)) {
    gsub(/[][\\.+*?(){}|^$]/, "\\\\&", name)
    gsub("/", "$/^", name)
    printf "|^%s$", name
  }
}`;

/**
 * Go takes any line such as `--- PASS` for a result until it has seen one with the harness's own
 * mark. Sending one first leaves nothing for an `init` function to imitate. The user's `-v` would
 * turn the marks off, and Go before 1.20 has neither marks nor `-skip`.
 *
 * A panic ends the binary, so it is started again without that test, and the later ones still run.
 * Until then it is told to skip nothing, since a test that runs tests may match any pattern.
 */
const RUN = String.raw`
case " $* " in *" -test.v=test2json "*) ;; *) exec "$@" ;; esac
for argument; do
  shift
  case $argument in
    -test.v=true) ;;
    -test.skip=*) skip="$skip|$(printf %s "$argument" | cut -d= -f2-)" ;;
    *) set -- "$@" "$argument" ;;
  esac
done

log="$0.$$" restarts=0 worst=0
while :; do
  printf '\026=== NAME  \n'
  {
    if [ "$skip" = '^$' ]; then "$@"; else "$@" "-test.skip=$skip"; fi
    echo $? >"$log.code"
  } 2>&1 | tee "$log"
  read -r code <"$log.code"
  [ "$code" = 0 ] && break
  worst=$code
  grep -Eq "^$(printf '\026')(PASS|FAIL)$" "$log" && break
  unfinished=$(awk ${quote(UNFINISHED_TESTS)} "$log")
  [ -n "$unfinished" ] && [ $((restarts += 1)) -le ${MOST_RESTARTS} ] || break
  skip="$skip$unfinished"
done
exit "$worst"
`;

export function frameScript(root: string, watch?: Watch): string {
  const matchesNoTest = `skip='^$'`;
  return [matchesNoTest, ...(watch ? hangLines(root, watch) : []), RUN].join('\n');
}

function hangLines(root: string, { hangs, message }: Watch): string[] {
  return [...groupBy(hangs, ({ unit }) => unit)].map(([unit, own]) => {
    const patterns = own.flatMap(({ test }) => (test ? [patternOf(test)] : []));
    const action =
      patterns.length < own.length
        ? `echo ${quote(message)}; exit 1`
        : `skip=${quote(patterns.join('|'))}`;
    return `if [ . -ef ${quote(join(root, unit))} ]; then ${action}; fi`;
  });
}

function patternOf(test: string): string {
  return test
    .split('/')
    .map((name) => `^${escapeRegExp(name)}$`)
    .join('/');
}
