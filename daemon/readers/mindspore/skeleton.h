// Turns the pieces that the scanner cuts out (signatures, parameters, heads) into nodes and references.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/dump_builder.h"
#include "readers/mindspore/head.h"
#include "readers/mindspore/resolver.h"
#include "readers/nodes_by_name.h"
#include "support/hash_table.h"
#include "support/line_reader.h"

namespace irnav::mindspore {

class Skeleton {
 public:
  Skeleton(DumpBuilder& builder, const Source& stage);

  // A second header in one file starts a dump with names of its own.
  void setEntry(std::string_view name);

  // Every graph of this dump numbers its parameters anew.
  void expectRenumberedParameters() { resolver_->expectRenumberedParameters(); }

  // Returns false if the line is cut off before the graph's name ends. `preamble` is the first line above it
  // that belongs to the graph.
  bool openGraph(const Line& line, const Line& preamble, std::string_view instance,
                 std::string_view realName);
  void closeGraph(uint32_t lastLine);
  bool inGraph() const { return graph_ != kNone; }
  std::string_view openGraphName();  // empty in an excerpt

  // A line of its own: in the header, or in a signature that spans lines.
  bool addParameterLine(const Line& line);

  // `first` is the head's first line, whose text is no longer valid. Few statements need their type line, so
  // it comes as a range of the stage, which may be empty.
  NodeId addStatement(const Line& first, std::string_view text, uint64_t typeLineOffset,
                      size_t typeLineLength);

  void finish(bool isFailure);

 private:
  // Finds the line and column of pieces of one text, which must be asked for in order.
  class Places {
   public:
    Places(std::string_view text, uint32_t line)
        : end_(text.data() + text.size()), lineStart_(text.data()), lineEnd_(endOfLine()), line_(line) {}
    DumpBuilder::Span of(std::string_view piece);

   private:
    const char* endOfLine() const;

    const char* end_;
    const char* lineStart_;
    const char* lineEnd_;
    uint32_t line_;
  };

  struct Operator {
    AtomId name = 0;
    Role role = Role::Compute;
    bool isSealedCall = false;
  };

  void enter(GraphId graph);
  NodeId localNode(std::string_view name);
  GraphId entryGraph();
  NodeId addNamed(const Line& line, std::string_view name, Role role, GraphId graph);
  void addSignatureParameters(const Line& line, std::string_view list);
  bool callsParameter(const Callee& callee);
  Operator operatorOf(std::string_view callee);
  void addReferences(NodeId node, const Callee& callee, Places& places);

  DumpBuilder& builder_;
  const Source& stage_;
  std::unique_ptr<Resolver> resolver_;
  std::optional<std::string> entryName_;
  GraphId entry_ = kNone;
  bool hasEntry_ = false;
  GraphId graph_ = kNone;
  NodeId firstInGraph_ = 0;
  HashTable<Operator> operators_;
  NodesByName latest_;
  Operator call_;
  Head head_;
  std::vector<std::string_view> names_;
};

}  // namespace irnav::mindspore
