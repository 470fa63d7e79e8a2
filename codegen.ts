import type { CodegenConfig } from '@graphql-codegen/cli';

const config = {
  enumsAsTypes: true,
  useTypeImports: true,
  scalars: { DateTime: 'string', Date: 'string', JSON: 'unknown', SafeInt: 'number' },
};

export default {
  schema: 'schema.graphql',
  generates: {
    'admin/src/generated/': {
      documents: ['admin/src/**/*.{ts,tsx}', '!admin/src/generated/**'],
      preset: 'client',
      presetConfig: { fragmentMasking: false },
      // Operations stay text, so the console needs no GraphQL parser.
      config: { ...config, documentMode: 'string' },
    },
    'src/http/site/generated/': {
      documents: ['src/http/site/*.ts'],
      preset: 'client',
      presetConfig: { fragmentMasking: false },
      config: { ...config, importExtension: '.js' },
    },
  },
} satisfies CodegenConfig;
