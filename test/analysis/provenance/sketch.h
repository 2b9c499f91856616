// Small MindSpore runs for tests of provenance. Printed frames would bury such a run, so a sketch abbreviates
// them, and takes their text from the script.
#pragma once

#include <string>
#include <string_view>

#include "testing/testing.h"

namespace irnav::testing {

// As a Fixture. A line may end in ` // SCOPE FRAME...`, with the frames outermost first:
//
//   7     line 7 of the script           f2    line 2 of a framework function, which spans f1~2
//   5~9   the block on lines 5 to 9      c2    line 2 of a framework Cell, which spans c1~2
//
// SCOPE is what follows Default/, or `-` for nothing. That of a gradient starts with `∇`. A graph has no
// SCOPE.
class Sketch : public Fixture {
 public:
  Sketch(std::string_view script, std::string_view dumps);

  // Of the marked node: its line, `?` if that is doubtful, and its Cell in brackets if it has one.
  std::string origin(const std::string& marker) const;
  Value describe(const std::string& marker) const;
};

}  // namespace irnav::testing
