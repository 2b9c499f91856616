#include "readers/pypto/scanner.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "model/dump_builder.h"
#include "readers/pypto/records.h"
#include "support/limits.h"
#include "support/text.h"

namespace irnav::pypto {
namespace {

struct Name {
  Spot spot;
  AtomId atom = 0;
};

// A record, kept until its function ends: only then is it known which tensors have producers.
struct Entry {
  Record record;
  Node node;
  std::vector<Name> inputs;   // an operation's operands, or a tensor's raw tensor
  std::vector<Name> outputs;  // or the record's own name
  Name callee;
};

struct Definition {
  std::vector<NodeId> nodes;
  ReferenceId firstUse = kNone;
};

class Scanner {
 public:
  void read(Record record, const Json& json) {
    if (record == Record::Function) return readFunction(json);
    Entry entry{
        record,
        {.begin = json.spot.offset, .end = json.end, .line = json.spot.line, .lastLine = json.lastLine}};
    if (record == Record::Operation ? readOperation(json, entry) : readTensor(json, entry))
      entries_.push_back(std::move(entry));
  }

  Dump finish(const std::vector<Problem>& problems, uint32_t lineCount) && {
    for (const Problem& problem : problems)
      builder_.addProblem(problem.line, problem.column, problem.message);
    for (const auto& [reference, hash] : calls_)
      builder_.link(reference, hashes_.contains(hash) ? hashes_[hash] : kNone);
    if (builder_.graphCount() == 1) builder_.setEntry(0);
    return std::move(builder_).freeze(lineCount);
  }

 private:
  void complain(const Json& where, const std::string& message) {
    builder_.addProblem(where.spot.line, where.spot.column, message);
  }

  Name nameOf(char sigil, const Json& number) { return {number.spot, builder_.intern(sigil + number.text)}; }

  std::vector<Name> tensorsIn(const Json& list) {
    std::vector<Name> names;
    if (!list.text.empty() && list.text != "null")
      complain(list, fmt::format("\"{}\" is not a list", list.key));
    for (const Json& item : list.items) {
      const Json& magic = *tensorOfCast(item);
      if (magic.integer()) {
        names.push_back(nameOf('%', magic));
      } else {
        complain(item, fmt::format("\"{}\" holds something that is not a tensor's number", list.key));
      }
    }
    return names;
  }

  bool readOperation(const Json& json, Entry& entry) {
    const Json& opcode = json["opcode"];
    if (opcode.text.empty() || opcode.text == "null") {
      complain(json, "the operation has no \"opcode\", and was skipped");
      return false;
    }
    if (const Json& magic = json["opmagic"]; magic.kind != Json::Kind::Missing && !magic.integer())
      complain(magic, "\"opmagic\" is not a number");
    entry.node.op = builder_.intern(opcode.text);
    entry.node.role = opcode.text == "CAST" ? Role::Conversion : Role::Compute;
    entry.inputs = tensorsIn(json["ioperands"]);
    entry.outputs = tensorsIn(json["ooperands"]);
    if (entry.outputs.empty()) entry.outputs.push_back({opcode.spot});
    if (const Json& hash = json["calleehash"]; !hash.text.empty() && hash.text != "0")
      entry.callee = {hash.spot, builder_.intern(hash.text)};
    return true;
  }

  bool readTensor(const Json& json, Entry& entry) {
    const bool isRaw = entry.record == Record::RawTensor;
    const std::string_view key = isRaw ? "rawmagic" : "magic";
    if (!json[key].integer()) {
      complain(json, fmt::format("the tensor has no \"{}\", and was skipped", key));
      return false;
    }
    entry.node.role = Role::Declaration;
    entry.outputs = {nameOf(isRaw ? '@' : '%', json[key])};
    if (!isRaw && json["rawtensor"].integer()) entry.inputs = {nameOf('@', json["rawtensor"])};
    return true;
  }

  // `node.line` comes as the record's first line.
  NodeId place(Node node, const Name& name, GraphId graph) {
    node.linesBefore = static_cast<uint16_t>(std::min<uint32_t>(name.spot.line - node.line, UINT16_MAX));
    node.line = name.spot.line;
    node.column = name.spot.column;
    node.name = name.atom;
    node.graph = graph;
    return builder_.addNode(node);
  }

  NodeId placeHeader(const Json& function, GraphId graph) {
    const Json& name = nameOfFunction(function);
    const Spot spot = name.text.empty() ? function.spot : name.spot;
    const NodeId header = place({.begin = spot.offset,
                                 .end = spot.offset + spot.length,
                                 .line = spot.line,
                                 .lastLine = spot.line,
                                 .role = Role::Graph},
                                {spot, builder_.intern(name.text)}, graph);
    builder_.graph(graph).header = header;
    hashes_.emplace(builder_.intern(function["hash"].text), header);
    return header;
  }

  // Adds the nodes in text order, and gives each entry's first.
  std::vector<NodeId> placeNodes(const Json& function, GraphId graph) {
    for (const Entry& entry : entries_) {
      if (entry.record != Record::Operation) continue;
      for (const Name& output : entry.outputs) definitions_[output.atom];
    }
    const Json& name = nameOfFunction(function);
    const uint32_t headerOffset = name.text.empty() ? 0 : name.spot.offset;
    std::vector<NodeId> firsts;
    for (Entry& entry : entries_) {
      if (builder_.graph(graph).header == kNone && entry.node.begin > headerOffset)
        placeHeader(function, graph);
      firsts.push_back(builder_.nodeCount());
      if (entry.record == Record::Tensor && !definitions_.contains(entry.outputs[0].atom))
        entry.node.role = Role::Parameter;
      Node node = entry.node;
      for (const Name& output : entry.outputs) {
        const NodeId id = place(node, output, graph);
        if (entry.record != Record::Tensor || node.role == Role::Parameter)
          definitions_[output.atom].nodes.push_back(id);
        node.role = Role::Result;
        node.op = 0;
      }
    }
    if (builder_.graph(graph).header == kNone) placeHeader(function, graph);
    return firsts;
  }

  void refer(NodeId owner, const Name& name, Use use, size_t slot = 0) {
    Definition& definition = definitions_[name.atom];
    const ReferenceId id =
        builder_.addReference(owner, {name.spot.line, name.spot.column, name.spot.length}, use, slot);
    links_ += definition.nodes.size();
    if (links_ > limits::kProducerLinks && definition.nodes.size() > 1) {
      builder_.addProblem(name.spot.line, name.spot.column,
                          fmt::format("tensors have more than the limit of {} links to their producers",
                                      limits::kProducerLinks));
    } else if (definition.firstUse == kNone) {
      builder_.link(id, definition.nodes);
      definition.firstUse = id;
    } else {
      builder_.linkLike(id, definition.firstUse);
    }
  }

  void linkOperation(const Entry& entry, NodeId node) {
    if (entry.callee.atom != 0) {
      // The callee is usually in a file of its own.
      const Spot& spot = entry.callee.spot;
      calls_.emplace_back(builder_.addReference(node, {spot.line, spot.column, spot.length}, Use::Hint),
                          entry.callee.atom);
    }
    for (size_t slot = 0; slot < entry.inputs.size(); ++slot)
      refer(node, entry.inputs[slot], Use::Operand, slot);
    for (uint32_t index = 0; index < entry.outputs.size(); ++index) {
      const Name& output = entry.outputs[index];
      if (index > 0)
        builder_.addReference(node + index, {output.spot.line, output.spot.column, 0}, Use::Operand, 0, node);
      // From one producer to the others; each such link costs as much as there are producers.
      constexpr size_t kMostSiblings = 256;
      const size_t producers = output.atom == 0 ? 0 : definitions_[output.atom].nodes.size();
      if (producers > 1 && producers <= kMostSiblings) refer(node + index, output, Use::Mention);
    }
  }

  void readFunction(const Json& function) {
    const GraphId graph = builder_.addGraph({.lastLine = function.lastLine});
    const std::vector<NodeId> firsts = placeNodes(function, graph);
    for (size_t at = 0; at < entries_.size(); ++at) {
      const Entry& entry = entries_[at];
      if (entry.record == Record::Operation) {
        linkOperation(entry, firsts[at]);
      } else if (entry.record == Record::Tensor) {
        if (entry.node.role == Role::Declaration) refer(firsts[at], entry.outputs[0], Use::Mention);
        for (const Name& raw : entry.inputs) refer(firsts[at], raw, Use::Mention);
      }
    }
    for (const char* key : {"incasts", "outcasts"}) {
      for (const Name& tensor : tensorsIn(function[key]))
        refer(builder_.graph(graph).header, tensor, Use::Mention);
    }
    entries_.clear();
    definitions_ = {};
  }

  DumpBuilder builder_;
  std::vector<Entry> entries_;
  std::unordered_map<AtomId, Definition> definitions_;
  std::unordered_map<AtomId, NodeId> hashes_;
  std::vector<std::pair<ReferenceId, AtomId>> calls_;
  size_t links_ = 0;
};

}  // namespace

Dump scan(const Source& stage, const Task& task) {
  Scanner scanner;
  std::vector<Problem> problems;
  const uint32_t lineCount = readRecords(
      stage, task, problems, [&](Record record, const Json& json) { scanner.read(record, json); });
  return std::move(scanner).finish(problems, lineCount);
}

}  // namespace irnav::pypto
