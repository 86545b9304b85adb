/** No route to an address, a refused connection, and a name server that is not there. */
const FAILURE_COUNTERS = new Set(['OutNoRoutes', 'AttemptFails', 'NoPorts']);

/** Reads Linux's `/proc/net/snmp`, where each row of names is followed by a row of their values. */
export function failedConnectionsIn(counters: string): number {
  const rows = counters.split('\n').map((row) => row.split(' '));
  const values = rows.flatMap((names, row) =>
    names.flatMap((name, column) =>
      FAILURE_COUNTERS.has(name) ? (rows[row + 1]?.[column] ?? []) : [],
    ),
  );
  return values.reduce((sum, value) => sum + Number(value), 0);
}
