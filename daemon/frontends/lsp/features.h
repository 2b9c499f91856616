// The protocol's requests. Each translates to and from the typed queries.
#pragma once

#include <string_view>

#include "frontends/lsp/context.h"
#include "queries/show.h"

namespace irnav::lsp {

struct Feature {
  enum class Asker : uint8_t {
    Person,     // is shown a failure, and any warning
    Automatic,  // the editor asks by itself, so a failure is just an empty answer
    Extension,  // shows failures in its own way
  };
  std::string_view method;
  Value (*answer)(Context& context, const Value& parameters);
  Asker asker;
};

const Feature* findFeature(std::string_view method);
Editor editorFrom(const Value& initializeParameters);
Value initializeResult(const Editor& editor);

// navigation.cpp
Value definition(Context& context, const Value& parameters);
Value references(Context& context, const Value& parameters);
Value highlights(Context& context, const Value& parameters);
Value hover(Context& context, const Value& parameters);
Value nextStage(Context& context, const Value& parameters);
Value previousStage(Context& context, const Value& parameters);

// source_links.cpp
Value sourceLine(Context& context, const Value& parameters);
Value sourceLinks(Context& context, const Value& parameters);

// symbols.cpp
Value documentSymbols(Context& context, const Value& parameters);
Value workspaceSymbols(Context& context, const Value& parameters);
Value foldingRanges(Context& context, const Value& parameters);

// call_hierarchy.cpp
Value prepareCalls(Context& context, const Value& parameters);
Value incomingCalls(Context& context, const Value& parameters);
Value outgoingCalls(Context& context, const Value& parameters);

// decorations.cpp
Value inlayHints(Context& context, const Value& parameters);
Value semanticTokens(Context& context, const Value& parameters);
// The rows of `show`. Source lines that would keep the editor waiting are left out, and worked out
// afterwards.
Listing<ShownRow> rowsAtOnce(Context& context, ShowArguments arguments, bool isAskedAgain);
Value allSemanticTokens(Context& context, const Value& parameters);
Value tokenLegend();
Value diagnostics(Context& context, const std::string& path);

// actions.cpp
Value codeActions(Context& context, const Value& parameters);
Value executeCommand(Context& context, const Value& parameters);
Value commandNames();

}  // namespace irnav::lsp
