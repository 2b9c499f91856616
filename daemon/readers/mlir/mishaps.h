// Reads the errors, crashes and reproducers that stand between the dumps of a log, and gives each to its
// stage.
#pragma once

#include <string_view>
#include <vector>

#include "model/folder.h"
#include "readers/mlir/banners.h"

namespace irnav::mlir {

class MishapFinder {
 public:
  // Each section that has a banner is announced before its lines.
  void startDump(uint32_t section, Banner banner);
  // It takes the lines that belong to no dump.
  void read(std::string_view line, uint32_t number);

  void assign(std::vector<Section>& sections) &&;

 private:
  // All that is said between two dumps.
  struct Report {
    size_t dumpsAbove = 0;
    Mishap mishap;
    bool blamesFirst = true;  // no second error has come, so notes are about the first
  };
  struct PassDump {
    uint32_t section = 0;
    Banner banner;
  };
  Report& report(Mishap::Kind kind, uint32_t line);
  bool isReporting() const { return !reports_.empty() && reports_.back().dumpsAbove == dumps_.size(); }
  void readError(std::string_view place, std::string_view message, uint32_t line);
  void readNote(std::string_view place, std::string_view message);

  std::vector<PassDump> dumps_;
  std::vector<Report> reports_;
  uint32_t quoteLine_ = 0;
  std::string quote_;
  uint32_t assertionLine_ = 0;  // of one that was wrapped
  bool inReproducer_ = false;
  bool expectsOperation_ = false;
};

}  // namespace irnav::mlir
