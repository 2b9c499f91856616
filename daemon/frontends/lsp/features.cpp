#include "frontends/lsp/features.h"

#include <algorithm>
#include <array>

#include "frontends/lsp/uri.h"
#include "protocol/method.h"

namespace irnav::lsp {
namespace {

using enum Feature::Asker;

Value callMethod(Context& context, const Value& parameters) {
  const Value& arguments = parameters["arguments"];
  const Value& subject = parameters["method"] == Value("render") ? arguments["arguments"] : arguments;
  if (subject.has("line")) context.requireSaved(subject["path"].string());
  const Answer answer =
      call(context.workspace, findMethod(parameters["method"].string()), arguments, context.task);
  context.warn(answer.warnings);
  context.longResult = answer.write;
  return {};
}

constexpr auto kFeatures = std::to_array<Feature>({
    {"textDocument/definition", definition, Person},
    {"textDocument/references", references, Person},
    {"textDocument/implementation", nextStage, Person},
    {"textDocument/declaration", previousStage, Person},
    {"textDocument/typeDefinition", sourceLine, Person},
    {"textDocument/prepareCallHierarchy", prepareCalls, Person},
    {"callHierarchy/incomingCalls", incomingCalls, Person},
    {"callHierarchy/outgoingCalls", outgoingCalls, Person},
    {"workspace/executeCommand", executeCommand, Person},
    {"workspace/symbol", workspaceSymbols, Automatic},
    {"textDocument/hover", hover, Automatic},
    {"textDocument/documentHighlight", highlights, Automatic},
    {"textDocument/documentSymbol", documentSymbols, Automatic},
    {"textDocument/foldingRange", foldingRanges, Automatic},
    {"textDocument/documentLink", sourceLinks, Automatic},
    {"textDocument/inlayHint", inlayHints, Automatic},
    {"textDocument/semanticTokens/range", semanticTokens, Automatic},
    {"textDocument/semanticTokens/full", allSemanticTokens, Automatic},
    {"textDocument/codeAction", codeActions, Automatic},
    {"irnav/call", callMethod, Extension},
});

std::vector<std::string> stringsIn(const Value& oneOrList) {
  if (oneOrList.isString()) return {oneOrList.string()};
  std::vector<std::string> strings(oneOrList.items().size());
  std::ranges::transform(oneOrList.items(), strings.begin(), &Value::string);
  return strings;
}

bool holds(const Value& list, const Value& item) {
  return std::ranges::find(list.items(), item) != list.items().end();
}

}  // namespace

const Feature* findFeature(std::string_view method) {
  const auto* found = std::ranges::find(kFeatures, method, &Feature::method);
  return found == kFeatures.end() ? nullptr : found;
}

Editor editorFrom(const Value& initializeParameters) {
  const Value& capabilities = initializeParameters["capabilities"];
  const Value& hoverFormats = capabilities["textDocument"]["hover"]["contentFormat"];
  const Value& root = initializeParameters.has("rootUri")
                          ? initializeParameters["rootUri"]
                          : initializeParameters["workspaceFolders"].at(0)["uri"];
  return {
      .countsBytes = holds(capabilities["general"]["positionEncodings"], "utf-8"),
      .nestsSymbols =
          capabilities["textDocument"]["documentSymbol"]["hierarchicalDocumentSymbolSupport"].flag(),
      .readsMarkdown = hoverFormats.isNull() || holds(hoverFormats, "markdown"),
      .showsProgress = capabilities["window"]["workDoneProgress"].flag(),
      // Helix shows documents without saying that it can.
      .showsDocuments = capabilities["window"]["showDocument"]["support"].flag() ||
                        initializeParameters["clientInfo"]["name"] == Value("helix"),
      .takesActionLiterals = capabilities["textDocument"]["codeAction"].has("codeActionLiteralSupport"),
      .wantsAllTokens = capabilities["textDocument"]["semanticTokens"]["requests"]["full"] != Value(false),
      .refreshesHints = capabilities["workspace"]["inlayHint"]["refreshSupport"].flag(),
      .root = pathOf(root.string()).value_or(""),
      .sourceMap = stringsIn(initializeParameters["initializationOptions"]["sourceMap"]),
  };
}

Value initializeResult(const Editor& editor) {
  constexpr int kWholeText = 1;  // only the whole text tells an undone edit or a reload from an edit
  Value capabilities = Value::map({{"positionEncoding", editor.countsBytes ? "utf-8" : "utf-16"}});
  capabilities.set("textDocumentSync",
                   Value::map({{"openClose", true}, {"change", kWholeText}, {"save", true}}));
  for (const char* name : {"definition", "references", "implementation", "declaration", "typeDefinition",
                           "hover", "documentHighlight", "documentSymbol", "workspaceSymbol", "foldingRange",
                           "callHierarchy", "inlayHint", "codeAction"}) {
    capabilities.set(std::string(name) + "Provider", true);
  }
  capabilities.set("documentLinkProvider", Value::map({{"resolveProvider", false}}));
  capabilities.set("semanticTokensProvider",
                   Value::map({{"legend", tokenLegend()}, {"range", true}, {"full", editor.wantsAllTokens}}));
  capabilities.set("executeCommandProvider", Value::map({{"commands", commandNames()}}));
  return Value::map({{"capabilities", capabilities},
                     {"serverInfo", Value::map({{"name", "irnav"}, {"version", version()}})}});
}

}  // namespace irnav::lsp
