/** HTML in which everything is text unless it was written here as markup. */
export interface Markup {
  readonly markup: string;
}

type Part = string | number | Markup | false | null | undefined | readonly Part[];

export function html(fixed: TemplateStringsArray, ...parts: Part[]): Markup {
  return { markup: String.raw({ raw: fixed }, ...parts.map(render)) };
}

function render(part: Part): string {
  if (part === false || part === null || part === undefined) return '';
  if (typeof part !== 'object')
    return `${part}`.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return 'markup' in part ? part.markup : part.map(render).join('');
}
