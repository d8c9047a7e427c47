// Checks the viewer against MDN's tables for the oldest browsers that it supports: every DOM and
// JavaScript member that the type checker resolves, and every CSS property, value, selector and unit.
// Syntax is esbuild's job, which is given the same versions.
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import ts from 'typescript';

const tables = createRequire(import.meta.url)('@mdn/browser-compat-data');
const OLDEST = { chrome: 88, firefox: 78, safari: 14 };

/** A page looks and works the same, near enough, where these are ignored or only their prefixed twin is read. */
const HARMLESS = [
  'color-scheme',
  'focus-visible',
  'overflow-anchor',
  'scrollbar-color',
  'scrollbar-width',
  'user-select',
];

/** The browsers that lack a feature. */
function lacking(feature) {
  const works = (oldest) => (it) =>
    !it.flags &&
    !it.prefix &&
    !it.alternative_name &&
    parseFloat(String(it.version_added).replace('≤', '')) <= oldest &&
    !(parseFloat(it.version_removed) <= oldest);
  const support = feature?.__compat?.support;
  return support ? Object.keys(OLDEST).filter((name) => ![support[name]].flat().some(works(OLDEST[name]))) : [];
}

function* scriptFeatures(files) {
  const program = ts.createProgram(files, {
    allowJs: true,
    strict: true,
    target: ts.ScriptTarget.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    types: [],
  });
  const checker = program.getTypeChecker();
  const isBuiltIn = (symbol) =>
    symbol?.declarations?.some((it) => program.isSourceFileDefaultLibrary(it.getSourceFile()));
  // MDN lists a member under the interface that has it, which may be any that the receiver inherits from.
  function* ownersOf(type) {
    for (const each of type.isUnionOrIntersection() ? type.types : [type]) {
      const apparent = checker.getApparentType(each);
      yield (apparent.symbol?.name ?? 'Array')
        .replace(/Constructor$|^Readonly/, '')
        .replace(/^(Float|Int|Uint)\d+Array$/, 'TypedArray');
      for (const base of (apparent.target ?? apparent).getBaseTypes() ?? []) yield* ownersOf(base);
    }
  }
  function* visit(node) {
    if (ts.isPropertyAccessExpression(node) && isBuiltIn(checker.getSymbolAtLocation(node.name))) {
      for (const owner of ownersOf(checker.getTypeAtLocation(node.expression))) {
        const members = tables.api[owner] ?? tables.javascript.builtins[owner];
        yield [`${owner}.${node.name.text}`, members?.[node.name.text] ?? members?.[`${node.name.text}_static`]];
      }
    } else if (ts.isIdentifier(node) && node.parent.name !== node && isBuiltIn(checker.getSymbolAtLocation(node))) {
      yield [node.text, tables.api[node.text] ?? tables.api.Window[node.text] ?? tables.javascript.builtins[node.text]];
    } else if ((ts.isRegularExpressionLiteral(node) || ts.isStringLiteralLike(node)) && /\(\?<[=!]/.test(node.text)) {
      yield ['lookbehind', tables.javascript.regular_expressions.lookbehind_assertion];
    }
    const children = [];
    ts.forEachChild(node, (child) => void children.push(child));
    for (const child of children) yield* visit(child);
  }
  for (const file of files)
    for (const [name, feature] of visit(program.getSourceFile(file))) yield [file, name, feature];
}

function* styleFeatures(file) {
  const { properties, selectors, types, 'at-rules': atRules } = tables.css;
  const text = readFileSync(file, 'utf8').replace(/\/\*.*?\*\//gs, '');
  for (const [, name] of text.matchAll(/@([\w-]+)/g)) yield [file, `@${name}`, atRules[name]];
  for (const [, selector, body] of text.matchAll(/([^{}]*)\{([^{}]*)\}/g)) {
    for (const [, name] of selector.matchAll(/:([a-z-]+)/g))
      if (!HARMLESS.includes(name)) yield [file, `:${name}`, selectors[name]];
    if (/display: (inline-)?flex/.test(body) && /gap:/.test(body))
      yield [file, 'gap in a flex box', properties.gap.flex_context];
    for (const [, name, value] of body.matchAll(/([\w-]+):([^;]*);/g)) {
      if (HARMLESS.includes(name)) continue;
      yield [file, name, properties[name]];
      for (const word of value.match(/[a-z][\w-]*/g) ?? []) yield [file, word, properties[name]?.[word]];
      for (const [, call] of value.matchAll(/([\w-]+)\(/g)) yield [file, `${call}()`, types[call] ?? types.color[call]];
      if (/\d[dsl]v[hw]/.test(value)) yield [file, value.trim(), types.length.viewport_percentage_units_dynamic];
    }
  }
}

const folder = process.argv[2];
const files = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
const used = [
  ...scriptFeatures(files.filter((name) => /\.(js|ts)$/.test(name))),
  ...files.filter((name) => name.endsWith('.css')).flatMap((name) => [...styleFeatures(name)]),
];
const problems = used
  .filter(([, , feature]) => lacking(feature).length > 0)
  .map(
    ([file, name, feature]) =>
      `${file}: ${name} is not in ${lacking(feature)
        .map((it) => `${it} ${OLDEST[it]}`)
        .join(', ')}`,
  );
for (const problem of new Set(problems)) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
