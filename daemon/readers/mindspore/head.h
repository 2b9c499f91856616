// The head of a statement, in either syntax. All views point into the text that was parsed.
//
//   %15(equiv_6_x) = PrimFunc_MatMul(%13, %14, Bool(0)) {instance name: matmul} cnode_attrs: {…}
//   %2 : Tensor(F32)[] = FuncGraph::fg_713(%1)    #(Func) #scope: Default
#pragma once

#include <string_view>
#include <vector>

namespace irnav::mindspore {

class Head {
 public:
  std::string_view name;  // empty for Return
  std::string_view debugName;
  std::string_view declaredType;
  std::string_view callee;  // with any hint or bracketed attributes
  std::vector<std::string_view> operands;
  std::string_view tail;
  bool hasCallee = false;  // false when the text stops before the operand list
  // A kernel graph writes `call(@g, a)`. Then `callee` is `call(@g`, and the callee is not among the
  // operands.
  bool listsCallee = false;
  bool complete = false;  // else `operands` has only those that are surely whole

  // `typeLine` may be empty. It lists one type for each operand, which settles how to split strings.
  void parse(std::string_view text, std::string_view typeLine);

  // After a parse without the type line: whether one with it could come out differently.
  bool isDoubtful() const { return doubtful_; }

 private:
  bool doubtful_ = false;
};

// Whether a head's first line closes all that it opens, so that no other line continues it.
bool isWholeHead(std::string_view line);

struct Callee {
  enum class Kind : uint8_t {
    Graph,  // call @g, FuncGraph::fg_7
    Value,  // %3, %para15, $(@g:x), or nothing at all in release 1.0
    Word,   // an operator, or a parameter by its bare name
  };
  Kind kind = Kind::Word;
  std::string_view name;
  std::string_view brackets;  // the inside of a final […]: a hint, or an operator's attributes

  static Callee of(std::string_view text);
};

// The name in an operand that is nothing but a reference, else empty.
std::string_view referenceIn(std::string_view operand);

// Appends that name, or the names inside a constant such as a tuple of graphs.
void collectReferences(std::string_view operand, std::vector<std::string_view>& names);

// Appends the graphs that a hint such as `@FuncUnion(@g, @h)` names. Release 1.10 omits the `@`.
void collectHinted(std::string_view hint, std::vector<std::string_view>& names);

}  // namespace irnav::mindspore
