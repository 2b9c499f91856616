#include "readers/mlir/crafts.h"

#include <algorithm>
#include <array>

#include "readers/mlir/conventions.h"
#include "readers/mlir/types.h"
#include "support/text.h"

namespace irnav::mlir {
namespace {

using CraftKind = Craft::Kind;

// The first word names the family. The first family that has a word of an operator's name is its own.
struct Family {
  CraftKind kind;
  std::string_view words;
};

constexpr auto kFamilies = std::to_array<Family>({
    {CraftKind::Steers, "return yield terminator condition"},
    {CraftKind::Steers, "for forall while parallel loop"},
    {CraftKind::Steers, "br branch if switch"},
    {CraftKind::Supplies, "constant const zero"},
    {CraftKind::Supplies, "undef poison empty"},
    {CraftKind::Supplies, "alloc alloca"},
    {CraftKind::Moves, "load read gather ldmatrix maskedload"},
    {CraftKind::Moves, "store write scatter stmatrix maskedstore"},
    {CraftKind::Moves, "copy memcpy dma"},
    {CraftKind::Works,
     "matmul dot contract mma mfma wmma wgmma fma fmuladd outerproduct matvec vecmat mmt4d"},
    {CraftKind::Works, "conv convolution conv2d conv3d"},
    {CraftKind::Works, "pool pooling pool2d window"},
    {CraftKind::Works, "reduce reduction"},
    {CraftKind::Arranges, "extract extractvalue extractelement"},
    {CraftKind::Arranges, "insert insertvalue insertelement"},
    {CraftKind::Arranges, "slice subview subslice subspan view"},
    {CraftKind::Arranges, "broadcast splat fill shufflevector"},
    {CraftKind::Arranges, "reshape expand collapse"},
    {CraftKind::Arranges, "transpose trans"},
    {CraftKind::Arranges, "cast bitcast layout assume elements"},
    {CraftKind::Works, "add addf addi fadd iadd"},
    {CraftKind::Works, "sub subf subi fsub isub subtract"},
    {CraftKind::Works, "mul mulf muli fmul imul multiply"},
    {CraftKind::Works, "div divf divsi divui fdiv sdiv udiv divide"},
    {CraftKind::Works, "rem remf remsi remui frem srem urem remainder"},
    {CraftKind::Works, "max maximum maximumf maxnum maxnumf maxf maxsi maxui smax umax fmax"},
    {CraftKind::Works, "min minimum minimumf minnum minnumf minf minsi minui smin umin fmin"},
    {CraftKind::Works, "cmp cmpf cmpi fcmp icmp compare"},
    {CraftKind::Works, "neg negf fneg negate"},
    {CraftKind::Works, "abs absf absi fabs"},
    {CraftKind::Works, "exp exponential exp2 ex2"},
    {CraftKind::Works, "pow powf power"},
    {CraftKind::Works, "and andi"},
    {CraftKind::Works, "or ori"},
    {CraftKind::Works, "xor xori"},
    {CraftKind::Works, "shl shli"},
    {CraftKind::Works, "shr shrsi shrui ashr lshr"},
    {CraftKind::Works, "trunc truncf trunci fptrunc"},
    {CraftKind::Works, "ext extf extsi extui fpext sext zext"},
    {CraftKind::Works, "addptr getelementptr"},
});

const Family* familyWithWordOf(std::string_view name, std::string_view separators) {
  static const auto kFamilyOfWord = [] {
    std::unordered_map<std::string_view, const Family*> families;
    for (const Family& family : kFamilies) {
      for (const std::string_view word : split(family.words, ' ')) families.emplace(word, &family);
    }
    return families;
  }();
  const Family* first = nullptr;
  while (!name.empty()) {
    const std::string_view word = name.substr(0, name.find_first_of(separators));
    name.remove_prefix(std::min(word.size() + 1, name.size()));
    const auto found = kFamilyOfWord.find(word);
    if (found == kFamilyOfWord.end()) continue;
    // These words only qualify another, as in parallel_insert_slice.
    if (found->second->kind == CraftKind::Steers && !name.empty() && word != "br") continue;
    if (first == nullptr || found->second < first) first = found->second;
  }
  return first;
}

Craft craftNamed(std::string_view op) {
  const std::string mnemonic = lowerCase(mnemonicOf(op));
  if (mnemonic == "generic" || mnemonic == "map") return {.kind = CraftKind::Works};  // Only its body tells.
  const Family* family = familyWithWordOf(mnemonic, "_");
  // As in nvvm.mma.sync or vm.add.i32.
  if (family == nullptr) family = familyWithWordOf(op.substr(op.find('.') + 1), "_.");
  if (family == nullptr) return {.family = hashOf(mnemonic), .kind = CraftKind::Works};
  return {.family = hashOf(family->words.substr(0, family->words.find(' '))), .kind = family->kind};
}

// An intrinsic is named by a string, and inline assembly by its instruction, as in "@$3 ld.global.b32 $0,
// [$1];".
Craft craftOfAssembly(std::string_view attributes, Craft unknown) {
  std::string_view text = attributes.substr(std::min(attributes.find('"'), attributes.size()));
  text = text.substr(0, text.find("\", "));
  if (contains(text, "cp.async.c") || contains(text, "cp.async.bulk.tensor")) return craftNamed("copy");
  if (contains(text, "ld.")) return craftNamed("load");
  if (contains(text, " st.") || contains(text, "\"st.")) return craftNamed("store");
  const Family* family = familyWithWordOf(text.substr(0, text.find(' ')), "\".");
  return family == nullptr ? unknown : craftNamed(family->words.substr(0, family->words.find(' ')));
}

Craft craftOfType(std::string_view text) {
  const TypeDetails type = parseType(std::string(text));
  uint64_t elements = 1;
  for (const int64_t size : type.shape.value_or(Shape()))
    elements = std::min<uint64_t>(elements * std::clamp<int64_t>(size, 1, UINT32_MAX), UINT32_MAX);
  const bool isInteger = text == "index" || (text.starts_with('i') && countDigits(text.substr(1)) > 0);
  return {.elements = static_cast<uint32_t>(elements),
          .counts = !type.shape && (isInteger || type.element.ends_with(".ptr"))};
}

}  // namespace

Craft Crafts::of(const Dump& dump, const Traits& traits, NodeId node) {
  const NodeTraits& own = traits.nodes[node];
  const auto [typed, isNewType] = byType_.try_emplace(own.type.hash());
  if (isNewType) typed->second = craftOfType(own.type.text());
  if (!isOperation(dump.role(node))) return typed->second;

  const Atom op = dump.op(node);
  const auto [named, isNewOperator] = byOperator_.try_emplace(op.hash());
  if (isNewOperator) named->second = craftNamed(op.text());
  Craft craft = named->second;
  if (op.text().ends_with("inline_asm") || op.text().ends_with("call_intrinsic"))
    craft = craftOfAssembly(own.attributes.text(), craft);
  // An allocation that is given its contents stores them.
  if (craft.kind == CraftKind::Supplies && dump.operand(node, 0) != kNone) craft.kind = CraftKind::Arranges;
  if (craft.kind == CraftKind::Supplies && own.operandCount > 0) {
    std::string_view value = traits.constants(node)[0].text();
    value = value.substr(0, value.find(" : "));
    if (consume(value, "dense<") && value.ends_with('>')) value.remove_suffix(1);
    craft.literal = hashOf(value);
  }
  if (craft.kind == CraftKind::Supplies && craft.family == hashOf("undef")) craft.literal = craft.family;
  craft.elements = typed->second.elements;
  craft.counts = typed->second.counts;
  return craft;
}

void Crafts::readBodies(const Dump& dump, std::vector<Craft>& crafts) {
  constexpr NodeId kLongestBody = 64;
  for (NodeId node = 0; node < crafts.size(); ++node) {
    Craft& own = crafts[node];
    if (own.kind != CraftKind::Works || own.family != 0) continue;
    std::vector<Hash> jobs;
    const NodeId last = std::min(node + kLongestBody, dump.nodeCount());
    for (NodeId inner = node + 1; inner < last && dump.node(inner).begin < dump.node(node).end; ++inner) {
      if (crafts[inner].kind == CraftKind::Works || crafts[inner].kind == CraftKind::Moves)
        jobs.push_back(crafts[inner].family);
    }
    if (jobs.size() > 1) std::erase(jobs, hashOf("ext"));
    if (jobs.empty()) own.kind = CraftKind::Arranges;
    if (jobs.size() == 1) own.family = jobs[0];
    if (jobs == std::vector{hashOf("mul"), hashOf("add")}) own.family = hashOf("matmul");
  }
}

}  // namespace irnav::mlir
