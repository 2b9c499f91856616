#pragma once

#include <cstdint>
#include <string>

#include "support/hash.h"

namespace irnav {

// A place in the program that was compiled. Columns count bytes from 1, and are 0 when the dump gives none.
struct Frame {
  std::string path;  // as on the machine that wrote the dump
  uint32_t line = 0;
  uint32_t column = 0;
  uint32_t endLine = 0;    // equal to `line` unless the frame spans several
  uint32_t endColumn = 0;  // one past the last byte
  std::string text;        // the first line, as the dump quotes it
  bool user = false;       // false inside the framework and the language's own library
  bool shared = false;     // doubtful: another use of the same code may have lent this frame
  Hash place = 0;          // of the file's name without folders, and the range: comparable between machines
};

}  // namespace irnav
