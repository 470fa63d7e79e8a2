import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import { importDirection } from './scripts/lib/import-direction.js';

/** The folders of src/, top first. Each may import only from itself and the rows below. */
const LAYERS = [
  ['cli'],
  ['local'],
  ['app'],
  ['http'],
  ['resolvers', 'jobs'],
  ['schema'],
  ['domain'],
  ['gateways', 'db'],
  ['entities'],
  ['config'],
  ['support'],
];

const ADAPTER_LIBRARIES = ['graphql', 'graphql-*', 'type-graphql', '@apollo/*', 'fastify', '@fastify/*', 'bullmq'];
const LRU_CACHE = { name: 'lru-cache', message: "Use lru-cache/raw: on Node 20 this clashes with Apollo's require." };

export default defineConfig(
  globalIgnores(['dist', '.cache', '.docket', '**/generated']),
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: ['error', 'smart'],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['src/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    plugins: { docket: { rules: { 'import-direction': importDirection } } },
    rules: {
      'no-restricted-imports': ['error', { paths: [LRU_CACHE] }],
      'docket/import-direction': ['error', LAYERS],
      '@typescript-eslint/await-thenable': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  {
    files: ['src/{domain,gateways,entities,db}/**/*.ts'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          paths: [LRU_CACHE],
          patterns: [{ group: ADAPTER_LIBRARIES, message: 'The domain knows nothing of GraphQL, HTTP or BullMQ.' }],
        },
      ],
    },
  },
  {
    files: ['admin/**/*.{ts,tsx}'],
    languageOptions: { globals: globals.browser },
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
  {
    files: ['test/**', 'bench/**'],
    rules: { '@typescript-eslint/no-explicit-any': 'off' },
  },
  {
    // A record service's migrations and seeds are CommonJS.
    files: ['**/*.cjs', '**/{migrations,seeds}/*.js'],
    languageOptions: { sourceType: 'commonjs' },
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
);
