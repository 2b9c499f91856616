#include "model/dump_builder.h"

#include <random>

#include "testing/testing.h"

using namespace irnav;

namespace {

auto fieldsOf(const Node& node) {
  return std::tuple(node.begin, node.end, node.line, node.column, node.lastLine, node.name, node.op,
                    node.graph, node.linesBefore, node.role);
}

// Next to a power of two, where a packed field would overflow.
uint32_t nearEdge(std::mt19937& random) {
  const unsigned bits = random() % 8 == 0 ? random() % 30 : random() % 4;
  return (1U << bits) - random() % 2;
}

Node anyNode(std::mt19937& random) {
  Node node = {.begin = nearEdge(random), .line = nearEdge(random), .column = nearEdge(random)};
  node.end = node.begin + nearEdge(random);
  node.lastLine = node.line + nearEdge(random);
  node.name = nearEdge(random);
  node.op = nearEdge(random);
  node.graph = nearEdge(random) - 1;
  node.linesBefore = static_cast<uint16_t>(nearEdge(random));
  node.role = static_cast<Role>(random() % (static_cast<unsigned>(Role::Declaration) + 1));
  return node;
}

}  // namespace

TEST_CASE("a node reads back as it was written, whatever the size of its fields") {
  std::mt19937 random(GENERATE(1, 2, 3));
  DumpBuilder builder;
  std::vector<Node> written;
  for (int step = 0; step < 5000; ++step) {
    builder.addNode(written.emplace_back(anyNode(random)));
    const auto rewritten = static_cast<NodeId>(random() % written.size());
    if (step % 3 == 0) builder.setNode(rewritten, written[rewritten] = anyNode(random));
  }
  const Dump dump = std::move(builder).freeze(1);
  for (NodeId id = 0; id < written.size(); ++id) {
    REQUIRE((fieldsOf(dump.node(id)) == fieldsOf(written[id])));
    REQUIRE(dump.role(id) == written[id].role);
  }
}

TEST_CASE("references end up with their owner and are found by position, in whatever order they came") {
  std::mt19937 random(GENERATE(range(0, 20)));
  constexpr NodeId kNodes = 300;
  DumpBuilder builder;
  std::vector<std::vector<DumpBuilder::Span>> written(kNodes);
  DumpBuilder::Span next = {.line = 1, .column = 1};
  for (NodeId last = 0; last < kNodes; ++last) {
    builder.addNode({});
    for (size_t count = random() % 5; count > 0; --count) {
      const NodeId owner = random() % 6 == 0 ? random() % (last + 1) : last;
      next.length = random() % 7 == 0 ? 0 : nearEdge(random) % 5000;
      REQUIRE(builder.owner(builder.addReference(owner, next, Use::Operand, written[owner].size())) == owner);
      written[owner].push_back(next);
      next.column += next.length + 1;
      if (random() % 3 == 0) next = {.line = next.line + 1 + nearEdge(random) % 3000000, .column = 1};
    }
  }

  const Dump dump = std::move(builder).freeze(next.line);
  for (NodeId owner = 0; owner < kNodes; ++owner) {
    REQUIRE(dump.references(owner).size() == written[owner].size());
    for (uint32_t slot = 0; slot < written[owner].size(); ++slot) {
      const Reference& reference = dump.references(owner)[slot];
      const auto [line, column, length] = dump.spanOf(reference);
      const DumpBuilder::Span& expected = written[owner][slot];
      REQUIRE((reference.slot == slot && dump.owner(reference) == owner));
      REQUIRE((line == expected.line && column == expected.column && length == expected.length));
      REQUIRE(dump.referenceAt(line, column + length) == nullptr);
      if (length == 0) continue;
      REQUIRE(dump.referenceAt(line, column) == &reference);
      REQUIRE(dump.referenceAt(line, column + length - 1) == &reference);
    }
  }
}
