/** The lines that are neither blank nor a comment. */
export const meaningfulLines = (text: string): string[] => text.split('\n').filter((line) => /^\s*[^\s#;]/.test(line));

function iniValue(text: string): unknown {
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  return text !== '' && Number.isFinite(Number(text)) ? Number(text) : text;
}

/**
 * Reads INI as Python does, with `:` or `=` and indented continuation lines, but also takes repeated keys. Each value is
 * a list under `section.key`. Each section also gives the key `section.`, so that an empty section shows.
 */
export function parseIni(text: string): object {
  const values = new Map<string, unknown[]>();
  let [section, key] = ['', ''];
  for (const line of meaningfulLines(text)) {
    const header = /^\[(.*)\]\s*$/.exec(line);
    const pair = /^([^\s=:][^=:]*?)\s*[=:](.*)/.exec(line);
    if (header) {
      section = `${header[1]}.`;
      values.set(section, []);
    } else {
      if (pair) key = `${section}${pair[1]}`;
      const items = (pair?.[2] ?? line).split(',').map((item) => iniValue(item.trim()));
      values.set(key, [...(values.get(key) ?? []), ...items.filter((item) => item !== '')]);
    }
  }
  return Object.fromEntries(values);
}
