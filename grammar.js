/**
 * @file MindSpore's text IR dumps: the `subgraph` and `funcgraph` syntaxes, and `analyze_fail` reports.
 * @license Apache-2.0
 *
 * Dumps escape nothing and are often cut short, so the grammar accepts every text and never leaves
 * a line to tree-sitter's error recovery, which would damage the statements around it:
 *
 * - every line may end anywhere, and what is not understood becomes `unparsed` up to its end;
 * - every bracket is also closed by the end of its statement (see src/scanner.c).
 *
 * No token starts with a blank: tree-sitter would then reuse its neighbours wrongly after an edit.
 *
 * Dumps are also large, and mostly source frames and types. Those are made of few, long tokens.
 */

/// <reference types="tree-sitter-cli/dsl" />
// @ts-check

/** Lexical precedence: of two tokens that both match, the higher wins, however short it is. */
const LEX = {
  unparsed: -3,
  excerpt: -2,
  loose: -1,
  reference: 1,
  restOfLine: 2,
  freeText: 3,
  endsFreeText: 4,
};

const FRAMES_PER_BATCH = 12;

const REST_OF_LINE = /[^\r\n]*/;
const NONBLANK_REST_OF_LINE = /[^\s][^\r\n]*/;

/** Names may hold a bracketed word, as in `equiv[CNode]821`. */
const GRAPH_NAME = /([^\s,()\[\]{}]|\[[^\s,()\[\]{}]*\])+/;
const PARAMETER_NAME = /[^\s,()]+/;
const GIVEN_NAME = /[^:\s]([ \t]*([^:\s]|:+ *[^<:\s]))*/;
const WORD = /([^\s,()\[\]{}:="]|::)+/;

module.exports = withoutNulInTokens(grammar({
  name: 'mindir',

  externals: $ => [
    $._line_end,
    $._statement_end,
    $._signature_end,
    $.string,
    $.opaque_types,
    // These are most of a dump's bytes. The generated lexer is too large to be optimised.
    $.path,
    $._rest_of_line,
    $.scope_name,
    $._quoted_nodes,
  ],

  extras: $ => [/[\s\x00]/, $.line_number, $.ellipsis],

  inline: $ => [$._line, $._detail, $._callee, $._reference, $._group],

  rules: {
    source_file: $ => repeat(choice(
      $.error_report,
      $.entry,
      $.jit_config,
      $.graph_title,
      $.graph_header,
      $.graph,
      $.order,
      $.symbol_engine,
      alias('No more function graphs.', $.message),
      // An excerpt starts anywhere.
      $._line,
      '}',
    )),

    _line: $ => choice(
      $.node,
      $.return,
      $.failure_arrow,
      alias($._parameter_line, $.parameter_declaration),
      $.setting,
      $._detail,
      $.order_entry,
      $.unparsed,
      alias($._stray_brace, $.unparsed),
    ),

    _end: $ => seq(optional($.unparsed), $._line_end),

    // Around the graphs

    entry: $ => seq(
      alias(token(prec(LEX.endsFreeText, /# ?IR entry *:/)), '# IR entry:'),
      optional(field('name', $.graph_name)),
      $._end,
    ),

    jit_config: $ => prec.right(seq('jit config {', repeat($.setting), optional('}'))),

    setting: $ => seq(
      field('key', alias(/[A-Za-z_][\w.\- ]*:/, $.key)),
      optional(field('value', alias(token(NONBLANK_REST_OF_LINE), $.text))),
      $._line_end,
    ),

    _parameter_line: $ => seq(
      field('parameter', alias($._header_parameter, $.parameter)),
      // A tuple has a device type for each of its items.
      repeat(choice(':', ',', field('type', $.type), $.shape, $.flag)),
      $._end,
    ),

    // Here the name is the one the user gave. It can hold anything, and ends before `: <`.
    _header_parameter: $ => prec.right(seq(
      field('id', $.parameter_id),
      optional(seq(
        choice(token.immediate('_'), '='),
        optional(field('name', alias(token(prec(LEX.restOfLine, GIVEN_NAME)), $.debug_name))),
      )),
    )),

    flag: _ => token(prec(LEX.reference, /has_default|IsWeight: ?(true|false)/)),

    graph_title: _ => token(seq(/# \[No\.\d+\]/, REST_OF_LINE)),

    graph_header: $ => prec.right(seq(
      token(prec(LEX.endsFreeText, 'subgraph attr:')),
      repeat(choice($.setting, $.instance)),
    )),

    instance: $ => seq(
      'subgraph instance:',
      upTo(field('name', alias($._bare_graph_name, $.graph_name)), ':', field('address', $.address)),
      $._end,
    ),

    address: _ => /(0x)?[\da-fA-F]+/,

    order: $ => prec.right(seq(/# [Oo]rder:[ \t]*/, repeat($.order_entry))),

    // An entry that does not end in `}` holds a tensor or a string, which goes on without `#`.
    order_entry: _ => token(seq(
      /# *\d+: [^\s{]*\{\[0\]/,
      repeat(/[^\r\n]*[^}\s][ \t]*\r?\n *[^#\s]/),
      REST_OF_LINE,
    )),

    symbol_engine: $ => prec.right(seq(
      'symbol engine details:',
      repeat($.symbol_expression),
      optional('}'),
    )),

    symbol_expression: _ => token(prec(LEX.freeText, /[^\s}][^\r\n]*/)),

    // The exception and traceback that open an `analyze_fail` file

    error_report: $ => prec.right(seq(
      $.rule,
      repeat(choice($.rule, $.heading, alias($._traceback_frame, $.frame), $.message)),
    )),

    rule: _ => token(prec(LEX.endsFreeText, /--------------------+[ \t]*/)),
    heading: _ => token(prec(LEX.freeText, /- [A-Z][^:\r\n]*:( \([^\r\n]*\))?[ \t]*/)),
    message: _ => token(prec(LEX.freeText, NONBLANK_REST_OF_LINE)),
    _banner: _ => token(prec(LEX.endsFreeText, seq(/# ?====/, REST_OF_LINE))),
    _traceback_frame: $ => frame($, token(prec(LEX.endsFreeText, /# \d+ In file /))),

    // Graphs

    graph: $ => prec.right(seq(
      choice($._subgraph_signature, $._funcgraph_signature),
      repeat($._line),
      optional('}'),
    )),

    _subgraph_signature: $ => seq(
      'subgraph',
      upTo(
        field('name', $.graph_name),
        parentAndParameters($, $._subgraph_parent),
        '{',
      ),
      $._end,
    ),

    _subgraph_parent: $ => seq(
      'parent:',
      choice($._end, seq('[', upTo('subgraph', field('name', $.graph_name)), closedBy($, ']'))),
    ),

    _funcgraph_signature: $ => seq(
      'funcgraph',
      upTo(
        field('name', alias($._funcgraph_name, $.graph_name)),
        parentAndParameters($, $._funcgraph_parent),
        '{',
      ),
      $._end,
    ),

    _funcgraph_parent: $ =>
      seq('[', optional(field('name', alias($._funcgraph_name, $.graph_name))), closedBy($, ']')),

    parameters: $ => seq(
      '(',
      repeat(choice($.parameter_declaration, ',', $.unparsed)),
      choice(')', $._signature_end),
    ),

    parameter_declaration: $ => prec.right(seq(
      field('parameter', $.parameter),
      optional(seq(':', optional(field('type', $.type)))),
      optional(/= @\w+/),
      optional($.comment),
    )),

    graph_name: _ => token(prec(LEX.reference, seq('@', GRAPH_NAME))),
    _bare_graph_name: _ => token(GRAPH_NAME),
    _funcgraph_name: _ => token(prec(LEX.reference, /fg_\d+/)),

    // Nodes

    failure_arrow: $ => seq(
      token(prec(LEX.reference, /#-+>/)),
      optional(field('depth', alias(/\d+/, $.depth))),
      $._end,
    ),

    node: $ => prec.right(seq(
      field('id', $.node_id),
      optional(choice($._debug_name, $._result_type)),
      choice($._end, $._assignment),
      repeat($._detail),
    )),

    _debug_name: $ => seq(
      token.immediate('('),
      optional(field('name', alias(token.immediate(/[^\s()][^()\r\n]*/), $.debug_name))),
      closedBy($, ')'),
    ),

    _result_type: $ => seq(
      ':',
      optional(choice(field('owner', $.owner), $.capture)),
      optional(field('type', $.type)),
    ),

    _assignment: $ => seq('=', optional(field('owner', $.owner)), optional($._callee), $._application),

    return: $ => prec.right(seq(
      field('callee', alias(/(Primitive(Py)?::)?[Rr]eturn/, $.operator)),
      optional($._operator_attributes),
      $._application,
      repeat($._detail),
    )),

    _callee: $ => choice(
      seq(
        field('callee', choice($._reference, alias($._tensor_callee, $.object), alias($._generated_name, $.operator))),
        optional(field('hint', $.hint)),
      ),
      seq(optional($.namespace), field('callee', $.operator), optional($._operator_attributes)),
      $.namespace,
    ),

    _tensor_callee: $ => prec.right(seq(field('name', alias('Tensor', $.word)), optional($.tuple))),

    // No operator is named like this, so it is a parameter, and square brackets after it are a hint.
    _generated_name: _ => /(\[(CNode|Parameter)\])?\d+|[Φф][^\s(){}\[\]:@]*/,

    namespace: _ => /[A-Za-z]+::/,

    // Also a parameter that is called: it is printed by its debug name alone.
    operator: _ => token(choice(
      /([^\s(){}\[\]:@$%]|\[(CNode|Parameter|ValueNode)\])([^\s(){}\[\]:@]|\[(CNode|Parameter|ValueNode)\])*/,
      /class '[^'\r\n]*'/,
    )),

    _operator_attributes: $ => repeat1(choice(
      field('attributes', choice($.dictionary, $.list)),
      field('hint', alias($._marked_hint, $.hint)),
      '@null',
    )),

    // The graphs that an indirect call may reach. Release 1.10 prints no `@`.
    hint: $ => hint($, choice('[', '[@')),
    _marked_hint: $ => hint($, '[@'),

    _application: $ => seq(
      optional(seq(
        field('operands', $.operands),
        repeat(choice(
          field('operands', $.operands),
          field('attributes', $.attributes),
          // The funcgraph syntax keeps these on the node's line.
          alias($._operand_types, $.type_signature),
          alias(/# [^#\r\n]*/, $.comment),
          $.scope,
        )),
        optional(field('type', alias($._row_type, $.type))),
      )),
      $._end,
    ),

    // No dump has this. In irnav's compact view, which Helix colours with this grammar, it follows the operands.
    _row_type: $ => seq(
      field('name', alias(/(B?Float|U?Int)\d+|Bool|Tuple/, $.type_name)),
      optional(field('shape', $.shape)),
    ),

    operands: $ => group($, '('),

    attributes: $ => choice(
      seq(field('label', $.label), choice($._end, group($, '{'))),
      group($, '{'),
    ),

    label: _ => token(prec(LEX.reference, /[a-z_]+_attrs:/)),

    // References

    _reference: $ => choice($.node_id, $.parameter, $.capture, $.graph_reference),

    node_id: _ => token(prec(LEX.reference, /%\d+/)),

    parameter: $ => prec.right(seq(field('id', $.parameter_id), optional($._parameter_name))),

    // What identifies a parameter: its number, or its whole name where there is no number to go by.
    parameter_id: _ => token(prec(LEX.reference, choice(/%para-?\d+/, seq(/%para0?_/, /[^\s,():]*/)))),

    _parameter_name: $ => prec.right(seq(
      token.immediate(prec(LEX.reference, '_')),
      optional(field('name', alias(token.immediate(prec(LEX.restOfLine, PARAMETER_NAME)), $.debug_name))),
    )),

    capture: $ => seq(
      '$(',
      upTo(
        field('graph', alias($._owner_name, $.graph_name)),
        ':',
        field('target', choice(alias($._captured_parameter, $.parameter), alias(/[^\s()]+/, $.debug_name))),
      ),
      closedBy($, ')'),
    ),

    _captured_parameter: $ => seq(
      field('id', alias(token(prec(LEX.reference, choice(/para\d+/, /para0?_[^\s,()]*/))), $.parameter_id)),
      optional($._parameter_name),
    ),

    // The graph that a copied node belongs to.
    owner: $ => seq('$(', field('graph', alias($._owner_name, $.graph_name)), '):'),

    _owner_name: _ => /[^\s():]+/,

    graph_reference: $ => prec.right(choice(
      field('name', $.graph_name),
      seq(alias(token(prec(LEX.reference, 'call ')), 'call'), optional(field('name', $.graph_name))),
      seq(
        alias(token(prec(LEX.reference, 'FuncGraph::')), $.namespace),
        optional(field('name', alias($._funcgraph_name, $.graph_name))),
      ),
    )),

    // Values. Up to release 2.0 strings have no quotes, so a value is any run of pieces, and only
    // its first piece can be a reference.

    _value: $ => choice(
      seq($._reference, repeat($._piece)),
      $.attribute,
      repeat1($._piece),
    ),

    attribute: $ => prec(1, seq(
      field('key', choice(alias($.word, $.key), $.string, alias($._quoted, $.string))),
      choice(':', '='),
      field('value', repeat($._piece)),
    )),

    _piece: $ => choice(
      $.number,
      $.boolean,
      $.none,
      $.string,
      alias($._quoted, $.string),
      prec.right($.word),
      alias('...', $.ellipsis),
      $.object,
      $._group,
      ':',
      '=',
    ),

    object: $ => prec.right(seq(field('name', $.word), repeat1($._group))),

    _group: $ => choice($.tuple, $.list, $.dictionary),
    tuple: $ => group($, '('),
    list: $ => group($, '['),
    dictionary: $ => group($, '{'),

    number: _ => token(choice(/-?(\d+\.?\d*([eE][+-]?\d+)?|inf|nan)/, /(I|U|F|BF)\d+\([\w.+-]+\)/)),
    boolean: _ => /[Tt]rue|[Ff]alse|Bool\([01]\)/,
    none: _ => 'None',

    // The external scanner is not asked for the first token of a continuation line.
    _quoted: _ => /"[^"\r\n]*"?/,

    // Several words are one token, except in a row of numbers.
    word: _ => token(choice(WORD, seq(/[^\s,()\[\]{}:="'\d.+-]/, optional(WORD), repeat1(seq(/ +/, WORD))))),

    // The lines below a node

    _detail: $ => choice(
      $.type_signature,
      $.scope,
      alias($._bare_scope, $.scope),
      $._frames,
      $.comment,
      alias($._banner, $.comment),
      // Documentation wraps long lines.
      field('attributes', $.attributes),
    ),

    type_signature: $ => seq(
      ':',
      optional(choice(
        $.opaque_types,
        seq(field('inputs', $.types), repeat(seq('->', optional(field('outputs', $.types))))),
      )),
      $._end,
    ),

    _operand_types: $ => field('inputs', alias($._commented_types, $.types)),
    _commented_types: $ => types($, '#('),
    types: $ => types($, '('),

    type: $ => choice(
      seq(
        '<',
        optional(seq(
          field('name', $.type_name),
          optional(','),
          optional(seq(field('shape', $.shape), optional(','))),
          optional(field('detail', choice($.type_detail, alias($._quoted_nodes, $.type_detail)))),
        )),
        closedBy($, '>'),
      ),
      prec.right(seq(field('name', $.type_name), repeat(field('shape', $.shape)))),
    ),

    // Square brackets belong to the name unless they hold a shape.
    type_name: _ => token(seq(
      /(Dynamic )?[A-Za-z]\w*(\(\w+\))?/,
      optional(seq('[', choice(/[A-Za-bd-z]/, nested('[', ']', 2)), inside('[', ']', 8), ']')),
    )),

    shape: _ => token(prec(LEX.reference, choice(
      seq(optional(/(Tuple|List)Shape/), nested('(', ')', 8)),
      seq(optional(/x?\[const vector\]/), choice(/\[[-\d, ]*\]/, /\{[^{}\r\n]*\}/)),
      seq(/[SV]:/, choice(nested('[', ']', 4), /[\w.-]+(<[^<>\r\n]*>)?/)),
      seq('[', /[-\ds]|DynLen/, inside('[', ']', 4), ']'),
      /(No|DynamicSequence)Shape/,
    ))),

    type_detail: _ => token(prec(LEX.loose, /([^\s,<>]|<[^<>\r\n]*>)([^<>\r\n]|<[^<>\r\n]*>)*/)),

    scope: $ => prec.right(seq(
      token(prec(LEX.reference, /(# ?([Ff]ullname[ _]with[ _])?[Ss]cope|: full_name_with_scope): *\(?/)),
      optional(field('name', $.scope_name)),
      optional(token.immediate(prec(LEX.restOfLine, /\)+/))),
    )),

    // Up to release 1.5 a scope looks like a type line.
    _bare_scope: $ => seq(
      ':',
      '(',
      field('name', alias(/\d+|[\w-]+[./][^\r\n]*[^\s)]/, $.scope_name)),
      optional(')'),
      $._end,
    ),

    // A repetition costs a hidden node for each round, so frames go round in batches.
    _frames: $ => prec.right(seq($.frame, upTo($.frame, ...Array(FRAMES_PER_BATCH - 2).fill($.frame)))),

    frame: $ => frame($, token(prec(LEX.reference, /# +(- |inlined:)?In file /))),

    position: _ => token.immediate(prec(LEX.endsFreeText, /:\d+(~\d+)?(, \d+~\d+)?|\(\d+\)/)),

    comment: _ => token(seq('#', REST_OF_LINE)),

    // Documentation numbers the lines of its excerpts, and leaves lines out.
    line_number: _ => token(prec(LEX.excerpt, /\d+:?/)),
    ellipsis: _ => token(prec(LEX.excerpt, /\.\.\.+|…/)),

    // Only a brace that is alone on its line closes a graph.
    _stray_brace: _ => token(seq(/\}[ \t]*/, NONBLANK_REST_OF_LINE)),

    // Two tokens, so that it starts only where nothing else matches, and never wins by its length.
    unparsed: $ => prec.right(seq(token(prec(LEX.unparsed, /[^\s]/)), optional($._rest_of_line))),
  },
}));

/**
 * Adds NUL, with which a crash can pad a file, to every `[^…]`, so that it is only ever skipped.
 * Where it could also be part of a token, the generated lexer takes the end of the file for an
 * endless run of NULs and never returns.
 *
 * @template T
 * @param {T} definition
 * @returns {T}
 */
function withoutNulInTokens(definition) {
  return JSON.parse(JSON.stringify(definition), (_, rule) =>
    rule?.type === 'PATTERN' ? { ...rule, value: rule.value.replaceAll('[^', '[^\\x00') } : rule);
}

/**
 * The rules in order, stopping after any of them or before the first.
 *
 * @param {RuleOrLiteral} first
 * @param {...RuleOrLiteral} rest
 * @returns {Rule}
 */
function upTo(first, ...rest) {
  return optional(rest.length === 0 ? first : seq(first, upTo(rest[0], ...rest.slice(1))));
}

/**
 * The closing bracket, or else the end of the line.
 *
 * @param {GrammarSymbols<string>} $
 * @param {string} bracket
 */
function closedBy($, bracket) {
  return choice(bracket, $._end);
}

/**
 * At least one of the two.
 *
 * @param {GrammarSymbols<string>} $
 * @param {Rule} rule
 */
function parentAndParameters($, rule) {
  const parent = field('parent', alias(rule, $.parent));
  return choice(parent, seq(optional(parent), field('parameters', $.parameters)));
}

/**
 * Bracketed values, which may go on over several lines. Brackets need not match: `[0, 1)`.
 *
 * @param {GrammarSymbols<string>} $
 * @param {string} open
 */
function group($, open) {
  return seq(
    open,
    optional($._value),
    repeat(seq(',', optional($._value))),
    choice(')', ']', '}', $._statement_end),
  );
}

/**
 * @param {GrammarSymbols<string>} $
 * @param {RuleOrLiteral} open
 */
function hint($, open) {
  const graph = choice($.graph_name, alias($._bare_graph_name, $.graph_name));
  return seq(open, repeat(choice(graph, 'FuncUnion', 'Partial', '(', ')', ',')), closedBy($, ']'));
}

/**
 * @param {GrammarSymbols<string>} $
 * @param {string} open
 */
function types($, open) {
  const item = optional(choice($.type, $.shape));
  return seq(open, item, repeat(seq(',', item)), closedBy($, ')'));
}

/**
 * @param {GrammarSymbols<string>} $
 * @param {RuleOrLiteral} marker
 */
function frame($, marker) {
  return prec.right(seq(
    marker,
    upTo(field('path', $.path), field('position', $.position), field('source', alias($._rest_of_line, $.source))),
  ));
}

/**
 * Part of a token: text on one line whose brackets balance, to a given depth.
 *
 * @param {string} open
 * @param {string} close
 * @param {number} depth
 * @returns {Rule}
 */
function inside(open, close, depth) {
  const plain = new RegExp(`[^\\${open}\\${close}\\r\\n]`);
  return repeat(depth === 1 ? plain : choice(plain, nested(open, close, depth - 1)));
}

/**
 * @param {string} open
 * @param {string} close
 * @param {number} depth
 * @returns {Rule}
 */
function nested(open, close, depth) {
  return seq(open, inside(open, close, depth), close);
}
