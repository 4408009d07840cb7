import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const forbid = (...patterns) => ({ '@typescript-eslint/no-restricted-imports': ['error', { patterns }] });
const electron = { regex: '^electron$', message: 'Only main/desktop and preload import Electron.' };
const transports = {
  regex: '^(\\.\\./)+(api|cli|desktop|site)/',
  message: 'A feature does not import a transport; calls go from transport to feature.',
};

export default defineConfig(
  globalIgnores(['out', 'dist', '.cache']),
  js.configs.recommended,
  { files: ['**/*.mjs'], languageOptions: { globals: globals.node } },
  { files: ['test/**/*.ts'], extends: [typescript.configs.recommended] },
  {
    files: ['{common,main,preload,renderer,bench}/**/*.{ts,tsx}'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/no-confusing-void-expression': [
        'error',
        { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true },
      ],
      'no-restricted-syntax': [
        'error',
        {
          selector:
            'VariableDeclarator[id.type="ArrayPattern"] > ArrayExpression.init:not(:has(> SpreadElement))',
          message: 'Declare one name a line.',
        },
      ],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  { files: ['main/**'], ignores: ['main/desktop/**'], rules: forbid(electron) },
  {
    files: ['main/**'],
    ignores: ['main/{api,cli,desktop,site}/**'],
    rules: forbid(electron, transports),
  },
  {
    files: ['common/**'],
    rules: forbid({ regex: '^(node:|electron$)|/(main|renderer)/', message: 'Common code is pure.' }),
  },
  {
    files: ['renderer/**/*.{ts,tsx}'],
    extends: [reactHooks.configs.flat.recommended],
    rules: {
      ...forbid({
        regex: '^(node:|electron$)|/main/',
        allowTypeImports: true,
        message: 'The window reaches the main process only through renderer/api.ts.',
      }),
      // Advice for the React Compiler, which this build does not use.
      'react-hooks/incompatible-library': 'off',
    },
  },
);
