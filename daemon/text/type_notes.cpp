#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"
#include "text/answers.h"

namespace irnav {
namespace {

class Notes {
 public:
  void addFor(const TypeDetails& type, std::string_view subject) {
    if (type.shape) addUnknowns(type);
    for (const std::string& note : type.notes) add(note);
    if (type.shape && !type.deviceType.empty() && !type.element.empty() && type.deviceType != type.element) {
      add(fmt::format("The kernel's type for {} is {}, although the graph says {}.", subject, type.deviceType,
                      type.element));
    }
  }

  std::vector<std::string> sentences;

 private:
  void add(std::string sentence) {
    constexpr size_t kMost = 24;
    if (sentences.size() > kMost || std::ranges::find(sentences, sentence) != sentences.end()) return;
    sentences.push_back(sentences.size() == kMost ? "More notes are left out." : std::move(sentence));
  }

  void addUnknowns(const TypeDetails& type) {
    const Shape shape = type.shape.value_or(Shape());
    if (shape == Shape{kUnknownRank})
      add("(-2) is an unknown rank: even the number of axes is decided at run time.");
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      if (shape[axis] != kUnknownSize) continue;
      add("-1 is an unknown size, decided at run time.");
      if (type.minShape && type.maxShape && axis < type.minShape->size() && axis < type.maxShape->size()) {
        add(fmt::format("Axis {} of {} ranges from {} to {}.", axis, formatShape(shape),
                        (*type.minShape)[axis], (*type.maxShape)[axis]));
      }
    }
  }
};

}  // namespace

std::vector<std::string> notesOn(const Details& details) {
  Notes notes;
  notes.addFor(details.result, "the result");
  for (const OperandDetails& operand : details.operands)
    notes.addFor(operand.type, shortened(operand.text, 40));
  std::ranges::copy(details.notes, std::back_inserter(notes.sentences));
  return std::move(notes.sentences);
}

}  // namespace irnav
