// The third depth of reading: everything that one statement says, read from the file for one request.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/shape.h"

namespace irnav {

// Strings are empty when the dump does not say.
struct TypeDetails {
  std::string text;     // as printed
  std::string element;  // as NodeTraits::element
  std::optional<Shape> shape;
  // These are computed, and are set where the dump's shape is stale or missing.
  std::optional<Shape> inferredShape;
  std::string inferredElement;
  std::optional<Shape> minShape;  // the bounds of a dynamic shape
  std::optional<Shape> maxShape;
  std::string symbolic;  // [s1<[2,inf]|2N>, 8]
  std::string deviceType;
  std::string deviceFormat;
  std::optional<Shape> deviceShape;
  uint32_t elementBits = 0;        // It is 0 when the reader does not know.
  bool containsTensor = false;     // It is a tensor, or has one inside as a tuple may.
  bool plainLayout = false;        // Its device format is the usual one, which goes without saying.
  std::vector<std::string> notes;  // These are sentences that explain its symbols and its layout.
};

struct OperandDetails {
  std::string text;  // as printed, on one line
  TypeDetails type;
  std::string meaning;    // of a constant that encodes something: Float16 for I64(42) in a Cast
  std::string strategy;   // how this operand is split over devices: (2, 1)
  bool ordering = false;  // a token that only orders side effects
};

struct Attribute {
  std::string key;
  std::string value;
};

struct CommunicationDetails {
  enum class Way : uint8_t { Both, Sends, Receives };
  std::string group;
  std::string ranks;  // (0, 1)
  std::string peer;   // of a send or receive: "to rank 1"
  Way way = Way::Both;
};

struct Details {
  std::string callee;                    // as printed: PrimFunc_MatMul, call @g, %1
  std::string madeClass;                 // if it makes an object and does not name the class itself: Reshape
  std::vector<OperandDetails> operands;  // by slot
  TypeDetails result;
  std::vector<Attribute> attributes;  // all of them, in printed order
  std::string strategy;               // of all inputs: ((2, 1), (1, 4))
  std::optional<CommunicationDetails> communication;
  std::vector<std::string> notes;  // anything else worth a line, such as side effects

  // As in NodeTraits, so that a question about one node need not read the whole file.
  std::string debugName;
  std::string scope;
  std::string fullName;
};

}  // namespace irnav
