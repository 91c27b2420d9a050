import { shellLine, shellWord } from '../../lib/text.ts';
import type { CommandNode, CompletionFlag, CompletionValues } from './model.ts';

function actionFor(values: CompletionValues): string {
  if (!('words' in values)) return { text: ':', files: '_files', directories: '_files -/' }[values.kind];
  return values.kind === 'list' ? `_sequence compadd - ${values.words.join(' ')}` : `(${values.words.join(' ')})`;
}

function specFor({ flag, help, values }: CompletionFlag): string {
  const described = `[${help.replaceAll(/[\\[\]]/g, String.raw`\$&`)}]`;
  return values ? `*${flag}=${described}:value:${actionFor(values)}` : `${flag}${described}`;
}

function branchFor({ words, subcommands, options, operands }: CommandNode): string {
  const typed = shellWord(` ${words.map((word) => `${word} `).join('')}`);
  const commands = shellLine(subcommands.map(({ word, summary }) => `${word}:${summary}`));
  const specs = [...options.map(specFor), `*:argument:${actionFor(operands)}`];
  return `    ${typed}*)
      depth=${words.length} next=(${commands})
      specs=(
${specs.map((spec) => `        ${shellWord(spec)}\n`).join('')}      )
      ;;
`;
}

/** The script works both from a directory of `fpath` and when it is sourced. */
export function zshScript(name: string, nodes: readonly CommandNode[]): string {
  return `#compdef ${name}
_${name}() {
  local depth next specs
  case " \${words[2,CURRENT-1]} " in
${nodes.map(branchFor).join('')}  esac
  shift $depth words
  ((CURRENT -= depth))
  if ((CURRENT == 2 && $#next)) && [[ $PREFIX != -* ]]; then
    _describe command next
  else
    _arguments $specs
  fi
}
if [[ $funcstack[1] == _${name} ]]; then _${name} "$@"; else compdef _${name} ${name}; fi
`;
}
