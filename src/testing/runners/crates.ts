/** What the runners of Rust tests know of a workspace and its compiler. */
import { foldersWith, inFolder, type Project } from '../project';
import { loadFailure, type Report } from '../runner';

export interface Crate {
  readonly folder: string;
  /** The package's name and those of its targets, as the compiler spells them. */
  readonly names: readonly string[];
  /** Some target is a plain program, which need not report any test. */
  readonly lacksHarness: boolean;
}

export async function cratesOf(project: Project): Promise<Crate[]> {
  return Promise.all(
    foldersWith(project, 'Cargo.toml').map(async (folder) => {
      const manifest = await project.text(inFolder(folder, 'Cargo.toml'));
      const names = [...manifest.matchAll(/^name *= *"(.+?)"/gm)];
      return {
        folder,
        names: names.map(([, name = '']) => name.replaceAll('-', '_')),
        lacksHarness: /\bharness *= *false/.test(manifest),
      };
    }),
  );
}

export function compileFailures(output: string, crates: readonly Crate[]): Report {
  const errors = output
    .split(/\n(?=error|warning)/)
    .filter((message) => message.startsWith('error'))
    .join('\n');
  const names = [...output.matchAll(/^error: could not compile `(.+?)`/gm)].map(([, name = '']) =>
    name.replaceAll('-', '_'),
  );
  const entries = crates
    .filter((crate) => names.includes(crate.names[0] ?? ''))
    .map(({ folder }) => loadFailure(folder, errors));
  return { complete: entries.length > 0, entries };
}

/** `cart::tests::adds` is in `cart.rs` beside the crate's root, if there is such a file. */
export function moduleFile(project: Project, root: string, name: string): string {
  const modules = name.split('::').slice(0, -1);
  const paths = modules.flatMap((_, index) => {
    const stem = inFolder(root, '..', ...modules.slice(0, index + 1));
    return [`${stem}.rs`, `${stem}/mod.rs`];
  });
  return paths.findLast((path) => project.has(path)) ?? root;
}
