const KILOBYTE = 1024;
const MEGABYTE = 1024 * KILOBYTE;

/** docs/reference.md states each of these. */
export const LIMITS = {
  configBytes: 256 * KILOBYTE,
  /** A lesson or an instruction. */
  pageBytes: 64 * KILOBYTE,
  pagesPerFolder: 20_000,
  evidenceBytes: 8 * MEGABYTE,
  evidenceFiles: 200_000,
  runBytes: 256 * MEGABYTE,
  runs: 100,
  episodeFileBytes: 128 * MEGABYTE,
} as const;

export function describeSize(bytes: number): string {
  return bytes >= MEGABYTE ? `${bytes / MEGABYTE} MB` : `${bytes / KILOBYTE} KB`;
}
