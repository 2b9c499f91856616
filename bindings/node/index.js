const { readFileSync } = require('node:fs');
const { join } = require('node:path');

/** @param {string} path */
const read = path => readFileSync(join(__dirname, '..', '..', path), 'utf8');

const addon = require(join(__dirname, 'build', 'Release', 'mindir.node'));

/** @type {import('./index')} */
const mindir = {
  name: 'mindir',
  language: addon.language,
  nodeTypeInfo: JSON.parse(read('src/node-types.json')),
  HIGHLIGHTS_QUERY: read('queries/mindir/highlights.scm'),
  LOCALS_QUERY: read('queries/mindir/locals.scm'),
  TAGS_QUERY: read('queries/mindir/tags.scm'),
};

module.exports = mindir;
