import { dirname, join, relative, resolve, sep } from 'node:path';
import { root } from './run.js';

const layerOf = (path) =>
  relative(join(root, 'src'), path)
    .split(sep)[0]
    .replace(/\.[jt]s$/, '');

/** An ESLint rule: a file in src/ may import only from its own layer and lower ones. */
export const importDirection = {
  meta: { type: 'problem', schema: [{ type: 'array' }] },
  create(context) {
    const depthOf = (layer) => context.options[0].findIndex((row) => row.includes(layer));
    const from = layerOf(context.filename);

    function check({ source }) {
      if (!source?.value?.startsWith('.')) return;
      const to = layerOf(resolve(dirname(context.filename), source.value));
      if (to === from || depthOf(to) > depthOf(from)) return;
      context.report({ node: source, message: `${from} may not import from ${to}: see LAYERS in eslint.config.js.` });
    }

    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
    };
  },
};
