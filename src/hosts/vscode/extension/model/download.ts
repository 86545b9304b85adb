import type { Confirm } from '../../protocol/confirmation';
import type { Download } from '../../protocol/values';

export async function confirmDownload(
  { what, bytes, folder }: Download,
  confirm: Confirm,
): Promise<boolean> {
  const size = bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.ceil(bytes / 1e6)} MB`;
  const answer = await confirm({
    question: `Download ${what} (${size})?`,
    detail: `This happens once. The files go to ${folder}.`,
    tone: 'info',
    choices: ['Download'],
  });
  return answer !== null;
}
