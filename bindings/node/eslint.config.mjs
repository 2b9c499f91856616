import js from '@eslint/js';
import globals from 'globals';

const dsl = ['alias', 'choice', 'field', 'grammar', 'optional', 'prec', 'repeat', 'repeat1', 'seq', 'token'];

export default [
  js.configs.recommended,
  { files: ['**/*.js'], languageOptions: { sourceType: 'commonjs', globals: globals.node } },
  {
    files: ['grammar.js'],
    languageOptions: { globals: Object.fromEntries(dsl.map(name => [name, 'readonly'])) },
    rules: {
      // tree-sitter reads patterns as Rust does: it needs `\[` inside a class.
      'no-useless-escape': ['error', { allowRegexCharacters: ['['] }],
      'no-control-regex': 'off',
      'no-unused-vars': ['error', { argsIgnorePattern: '^_$' }],
    },
  },
];
