import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build/', '**/target/'] },
  js.configs.recommended,
  { files: ['viewer/**', 'webapp/**'], languageOptions: { ecmaVersion: 2020, globals: globals.browser } },
  { files: ['editors/**'], languageOptions: { globals: globals.node } },
  { files: ['scripts/**', 'tests/**', 'benchmarks/**'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ['tests/browser/**'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...['url', 'reload', 'goBack', 'goForward'].map((property) => ({
          object: 'page',
          property,
          message: 'It can miss the last change of address. Use tests/browser/navigation.js.',
        })),
      ],
    },
  },
];
