#include "protocol/declare.h"
#include "queries/graph.h"
#include "queries/show.h"
#include "queries/tokens.h"

namespace irnav::wire {

namespace {

// The arguments of a method that looks at a range of lines, followed by its own.
template <typename Arguments>
std::vector<Binding<Arguments>> afterRange(std::vector<Binding<Arguments>> own) {
  own.insert(own.begin(),
             {{placeArgument("a dump; with a line, only the stage at that line"), &Arguments::at},
              {"first", &Arguments::first, "start at this line of the file"},
              {"last", &Arguments::last, "end at this line of the file"}});
  return own;
}

std::string_view foldKind(const Fold& fold) {
  return std::array{"graph", "node", "between"}.at(static_cast<size_t>(fold.kind));
}

}  // namespace

template <>
Record fields<Symbol>() {
  return record<Symbol, NodeInfo>(
      "symbol", "A node with the lines that it takes up",
      {{"first_line", &Symbol::firstLine, "Its first line", kAlways},
       {"last_line", &Symbol::lastLine, "Its last line. In `outline`, that of a graph's brace", kAlways},
       {"depth", &Symbol::depth, "How deeply it is nested, from 0", kAlways}});
}

template <>
Record fields<Fold>() {
  return record<Fold>(
      "fold", "Lines that an editor can fold",
      {{"first_line", &Fold::firstLine, "The first line", kAlways},
       {"last_line", &Fold::lastLine, "The last line", kAlways},
       {"kind", foldKind, "`graph`, `node`, or `between` for the text between two", kAlways}});
}

template <>
Record fields<Outline>() {
  return record<Outline>(
      "outline", "The table of contents of a dump",
      {{"symbols", &Outline::symbols, "Its graphs, parameters and nodes, in text order", kAlways},
       {"folds", &Outline::folds, "What can be folded. Folds nest or are disjoint", kAlways}});
}

template <>
Record fields<ShownOperand>() {
  return record<ShownOperand>(
      "shown operand", "An operand or a callee in the compact view",
      {{"text", &ShownOperand::text, "Its name, or a constant that is cut short", kAlways},
       {"kind", &ShownOperand::kind, "`node`, `parameter`, `graph` or `constant`", kAlways},
       {"line", &ShownOperand::line, "The line on which the name is used"},
       {"column", &ShownOperand::column, "Its column"},
       {"label", &ShownOperand::label, "The name under which a callee was looked up"}});
}

template <>
Record fields<Banner>() {
  return record<Banner, Place>("banner", "The line that opens a stage in a log",
                               {{"text", &Banner::text, "Its text", kAlways}});
}

template <>
Record fields<InlayHint>() {
  return record<InlayHint>(
      "inlay", "A hint for an editor to draw into the dump's own text",
      {{"text", &InlayHint::text, "The hint", kAlways},
       {"column", &InlayHint::column, "The column that it goes before. Without one, it ends the line"}});
}

template <>
Record fields<ShownRow>() {
  return record<ShownRow, Symbol>(
      "row", "One line of the compact view. It has `device_type` only where that differs from `type`",
      {{"called", &ShownRow::called, "What it calls"},
       {"operands", &ShownRow::operands, "Its operands", kAlways},
       {"device_format", &ShownRow::layout, "What other methods call `format`, unless it is the usual one"},
       {"short_scope", &ShownRow::shortScope, "The last parts of its scope, which tell it from the others"},
       {"hint", hintOf, "Its type, scope and source line as one text", kAlways},
       {"inlays", [](auto& it) { return it.inlays ? std::optional(inlaysOf(it)) : std::nullopt; },
        "With `inlays`, the same in pieces"},
       {"pending", &ShownRow::pending, "With `quick`: its scope and line are missing, so ask again without"},
       {"stack_depth", &ShownRow::stackDepth, "Its number on the stack of a failed compilation"},
       {"error", &ShownRow::error, "The error text, on the node that failed"},
       {"banner", &ShownRow::banner, "The banner, on the first row of a stage in a log"}});
}

template <>
Record fields<Token>() {
  return record<Token>(
      "token", "A piece of text to colour",
      {{"line", &Token::line, "The line", kAlways},
       {"column", &Token::column, "The column", kAlways},
       {"length", &Token::length, "The length in bytes", kAlways},
       {"kind", &Token::kind, "What it is, such as `variable`, `function` or `type`", kAlways}});
}

template <>
Record fields<GraphPicture>() {
  return record<GraphPicture>(
      "picture", "A drawing of nodes",
      {{"format", &GraphPicture::format, "`dot` or `svg`", kAlways},
       {"text", &GraphPicture::text, "The drawing", kAlways},
       {"boxes", &GraphPicture::boxes, "The number of boxes", kAlways},
       {"arrows", &GraphPicture::arrows, "The number of arrows", kAlways},
       {"folded", &GraphPicture::folded, "Whether nodes were folded into their scopes", kAlways},
       {"cut", &GraphPicture::cut, "Whether anything was left out", kAlways}});
}

std::vector<Method> viewingMethods() {
  return {
      method("graph", query::graph,
             "Draw a node's neighbourhood, a subgraph, or a stage folded by Cell, as DOT or SVG",
             {{placeArgument("a node or a graph; without a line, the whole stage"), &GraphArguments::at},
              {"radius", &GraphArguments::radius, "steps up- and downstream: 2 from a node, 1 from a diff"},
              {"subgraph", &GraphArguments::subgraph, "the graph of this name, or the one around the line",
               Argument::Need::Bare},
              {"depth", &GraphArguments::depth, "fold scopes at this depth"},
              {"diff", &GraphArguments::diff, "colour what differs from this other stage"},
              {"format", &GraphArguments::format, "dot (the default), or svg, which needs Graphviz"},
              {"all", &GraphArguments::all, "also draw plumbing, and unfold the backward pass"}}),
      method("show", query::show,
             "A dump with one line for each node: its operands, shape, scope and source line",
             afterRange<ShowArguments>(
                 {{"width", &ShowArguments::width, "keep the shapes within this many columns"},
                  {"inlays", &ShowArguments::inlays, "add `inlays`: hints to draw into the dump's own text"},
                  {"quick", &ShowArguments::quick,
                   "read no other stage: rows whose lines would need one are `pending`"}})),
      folding(method(
          "outline", query::outline, "The graphs, parameters and nodes of a dump, and what can be folded",
          afterRange<OutlineArguments>({{"graphs", &OutlineArguments::graphs, "list only the graphs"}}))),
      method("tokens", query::tokens,
             "Colours for a range of lines, for editors that cannot parse the whole file",
             afterRange<ExcerptArguments>({})),
  };
}

}  // namespace irnav::wire
