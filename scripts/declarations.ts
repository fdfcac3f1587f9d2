// Gathers the public API's declarations into one file, so that nothing of the source's layout is shipped.
import { ts } from 'ts-json-schema-generator';

/** The declarations of all that `entry` exports, by name. It throws if one of them names a type that is not exported. */
export function publicDeclarations(entry: string): string {
  const program = ts.createProgram([entry], {
    module: ts.ModuleKind.NodeNext,
    lib: ['lib.es2023.d.ts'],
    types: [],
    strict: true,
  });
  const checker = program.getTypeChecker();
  const target = (symbol: ts.Symbol): ts.Symbol =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const source = program.getSourceFile(entry);
  const module = source && checker.getSymbolAtLocation(source);
  if (!module) throw new Error(`${entry} is no module`);
  const exported = checker.getExportsOfModule(module).map(target);
  const unexported = new Set<string>();

  // A union of names may be derived from one of our lists, which users do not get.
  const spelledOut = (node: ts.Node): string | undefined => {
    const type = checker.getTypeAtLocation(node);
    const members = type.isUnion() ? type.types : [type];
    const names = members.flatMap((member) => (member.isStringLiteral() ? `'${member.value}'` : []));
    return names.length === members.length ? names.toSorted().join(' | ') : undefined;
  };
  const replacement = (node: ts.Node): string | undefined => {
    if (ts.isTypeAliasDeclaration(node.parent) && node === node.parent.type) return spelledOut(node);
    if (ts.isImportTypeNode(node) || ts.isTypeQueryNode(node)) unexported.add(node.getText());
    if (!ts.isTypeReferenceNode(node) && !ts.isExpressionWithTypeArguments(node)) return undefined;
    const named = checker.getSymbolAtLocation(ts.isTypeReferenceNode(node) ? node.typeName : node.expression);
    const symbol = named && target(named);
    const file = symbol?.declarations?.[0]?.getSourceFile();
    if (!symbol || !file || program.isSourceFileDefaultLibrary(file) || exported.includes(symbol))
      return undefined;
    const union = spelledOut(node);
    if (union === undefined) unexported.add(symbol.name);
    return union;
  };
  const printed = (node: ts.Node): string => {
    let [text, from] = ['', node.getFullStart()];
    const whole = node.getSourceFile().text;
    node.forEachChild((child) => {
      const other = replacement(child);
      text += whole.slice(from, other === undefined ? child.getFullStart() : child.getStart());
      text += other ?? printed(child);
      from = child.end;
    });
    return text + whole.slice(from, node.end);
  };

  const declarations = exported
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((symbol) => symbol.declarations ?? [])
    .map((declaration) => printed(declaration).trim());
  if (unexported.size > 0)
    throw new Error(
      `public signatures use types that src/index.ts does not export: ${[...unexported].join(', ')}`,
    );
  return `${declarations.join('\n')}\n`;
}
