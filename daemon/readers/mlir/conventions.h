// What can be told about an operation without its dialect: from its name, and from how printers lay it out.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/dump.h"
#include "readers/mlir/statement.h"

namespace irnav::mlir {

// arith.addi without "arith.".
std::string_view mnemonicOf(std::string_view op);

enum class OperatorKind : uint8_t { Other, Module, Function, Call, Cast, Return };
OperatorKind kindOf(std::string_view op);
Role roleOf(OperatorKind kind, bool hasResults, bool inFunctionBody);

// The lexeme that would be the operation's own symbol: in custom form the first one before any value or
// bracket, in generic form the string given as sym_name. Looks from `first` on.
std::optional<size_t> leadingSymbol(const Statement& statement, size_t first);
std::optional<size_t> symbolAttribute(const Statement& statement, size_t first);

// @name for either spelling, quoted only where it must be.
std::string symbolName(std::string_view spelling);

// Whether the value at `index` is spelt as the declaration of a region's argument: `%i = `, `%x: type`, or
// one of a list before `=` or `in`. `listEnd` caches the end of that list between calls.
bool looksDeclared(const Statement& statement, size_t index, size_t& listEnd);

}  // namespace irnav::mlir
