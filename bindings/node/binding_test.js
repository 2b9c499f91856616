const assert = require('node:assert/strict');
const { test } = require('node:test');
const Parser = require('tree-sitter');
const mindir = require('tree-sitter-mindir');

function parse(text) {
  const parser = new Parser();
  parser.setLanguage(mindir);
  return parser.parse(text).rootNode;
}

test('a node has its fields', () => {
  assert.equal(parse('%1(y) = ReLU(%0)\n').firstChild.calleeNode.text, 'ReLU');
});

test('the queries come with the package', () => {
  const root = parse('%1(y) = ReLU(%0)\n');
  const captured = (query, name) =>
    new Parser.Query(mindir, query).captures(root).filter(c => c.name === name).map(c => c.node.text);
  assert.deepEqual(captured(mindir.HIGHLIGHTS_QUERY, 'function.call'), ['ReLU']);
  assert.deepEqual(captured(mindir.LOCALS_QUERY, 'local.definition.var'), ['%1']);
});
