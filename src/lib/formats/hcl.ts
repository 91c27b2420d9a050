import { parseIni } from './ini.ts';
import { lex } from './lex.ts';

/** The top-level blocks of an HCL file, which must hold only plain values. */
export function parseFlatHcl(text: string): object[] {
  return [...lex(text, 'hcl').code.matchAll(/^(\w+)\s*("*)\s*\{([^}]*)\}/dgm)].map(({ 1: type, indices = [] }) => {
    const [label = '', body = ''] = [indices[2], indices[3]].map((span) => text.slice(...(span ?? [])));
    const name = [type, label.slice(1, -1)].filter(Boolean).join('.');
    return { [name]: parseIni(body.replaceAll(/^[ \t]+|"/gm, '')) };
  });
}
