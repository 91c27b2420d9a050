import type { CallExpression, Node, ObjectExpression, Program } from '@babel/types';

import { childrenOf, parseScript } from '../../lib/formats/javascript.ts';
import { valueAt } from '../../lib/unknown.ts';

function exportedBy({ body }: Program): Node | undefined {
  for (const statement of body) {
    if (statement.type === 'ExportDefaultDeclaration') return statement.declaration;
    if (statement.type === 'ExpressionStatement' && statement.expression.type === 'AssignmentExpression') {
      return statement.expression.right;
    }
  }
  return undefined;
}

/** The variables that are assigned again, so that their initial value cannot be trusted. */
function reassignedIn(program: Program): Set<string> {
  const names = new Set<string>();
  const queue: Node[] = [program];
  for (const node of queue) {
    if (node.type === 'AssignmentExpression' && node.left.type === 'Identifier') names.add(node.left.name);
    for (const child of childrenOf(node)) queue.push(child);
  }
  return names;
}

function constantsIn(program: Program): Map<string, Node> {
  const reassigned = reassignedIn(program);
  const declarations = program.body
    .map((statement) => (statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement))
    .flatMap((statement) => (statement?.type === 'VariableDeclaration' ? statement.declarations : []));
  return new Map(
    declarations.flatMap(({ id, init }) =>
      id.type === 'Identifier' && init && !(init.type === 'NumericLiteral' && reassigned.has(id.name))
        ? [[id.name, init]]
        : [],
    ),
  );
}

/** The expression that gives a wrapper, a function or a block its value. */
function innerOf(node: Node): Node | null | undefined {
  if (node.type === 'BlockStatement') return node.body.findLast(({ type }) => type === 'ReturnStatement');
  if (node.type === 'ArrowFunctionExpression' || node.type === 'FunctionDeclaration') return node.body;
  if (node.type === 'TSAsExpression' || node.type === 'TSSatisfiesExpression') return node.expression;
  const hasArgument =
    node.type === 'ReturnStatement' || node.type === 'SpreadElement' || node.type === 'AwaitExpression';
  return hasArgument ? node.argument : undefined;
}

/**
 * What a config that is code exports, as far as its literals tell; it is never run. A call stands for its arguments
 * unless it computes with a number, and any other expression for its own text. `undefined` when the syntax is broken.
 */
export function scriptValue(text: string, file: string): unknown {
  const program = parseScript(text, file)?.program;
  if (!program) return undefined;
  const constants = constantsIn(program);
  const known = new Map<Node, unknown>();
  const sourceOf = (node: Node): string => text.slice(node.start ?? 0, node.end ?? 0).replaceAll(/["'\s]/g, '');

  const objectOf = ({ properties }: ObjectExpression): object => {
    const parts = properties.map((property) =>
      property.type === 'SpreadElement'
        ? valueOf(property)
        : { [sourceOf(property.key)]: property.type === 'ObjectProperty' ? valueOf(property.value) : undefined },
    );
    return Object.assign({}, ...parts.map((part) => (typeof part === 'string' ? { [`...${part}`]: part } : part)));
  };
  const callOf = (call: CallExpression): unknown => {
    const args = call.arguments.map(valueOf);
    if (args.some((arg) => typeof arg === 'number')) return sourceOf(call);
    return sourceOf(call.callee) === 'globalIgnores' ? { ignores: args[0] } : args;
  };
  const evaluate = (node: Node): unknown => {
    const inner = innerOf(node) ?? (node.type === 'Identifier' ? constants.get(node.name) : undefined);
    if (inner) return valueOf(inner);
    if (node.type === 'ObjectExpression') return objectOf(node);
    if (node.type === 'ArrayExpression') return node.elements.map((element) => element && valueOf(element));
    if (node.type === 'CallExpression' && node.arguments.length > 0) return callOf(node);
    if (node.type === 'MemberExpression' && !node.computed)
      return valueAt(valueOf(node.object), sourceOf(node.property)) ?? sourceOf(node);
    if (node.type === 'StringLiteral' || node.type === 'NumericLiteral' || node.type === 'BooleanLiteral')
      return node.value;
    return Number(sourceOf(node)) || sourceOf(node);
  };
  const valueOf = (node: Node): unknown => {
    // The node's text is stored first, so that a constant which refers to itself does not recurse forever.
    if (!known.has(node)) known.set(node, sourceOf(node)).set(node, evaluate(node));
    return known.get(node);
  };
  const exported = exportedBy(program);
  return exported ? valueOf(exported) : {};
}
