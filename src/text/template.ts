/** Fills each `{{name}}` of a prompt in one pass, so that a value which holds such braces stays as it is. */
export function fillTemplate(template: string, values: Record<string, string | number>): string {
  return template.replace(/\{\{(\w+)\}\}/g, (_placeholder, name: string) => {
    if (!Object.hasOwn(values, name)) throw new Error(`The template has no value for {{${name}}}.`);
    return String(values[name]);
  });
}
