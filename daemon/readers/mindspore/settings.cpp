#include "readers/mindspore/settings.h"

#include <algorithm>
#include <array>

#include "readers/mindspore/brackets.h"
#include "readers/mindspore/constants.h"
#include "readers/mindspore/statement.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

struct SettingWord {
  std::string_view word;  // in the table's signatures
  Setting setting;
  std::string_view attributes;  // that can hold it, best first
};

constexpr std::array<SettingWord, 36> kSettingWords = {{
    {"input", Setting::Input},
    {"other", Setting::Other},
    {"twin", Setting::Twin},
    {"value", Setting::Value},
    {"type", Setting::Element, "dst_type output_type dtype"},
    {"axis", Setting::Axis, "axis dim begin_norm_axis perm split_dim"},
    {"other_axis", Setting::OtherAxis, "concat_dim"},
    {"batch_axes", Setting::BatchAxes, "batch_dims"},
    {"keep", Setting::Keep, "keep_dims"},
    {"skip_empty", Setting::SkipEmpty, "skip_mode"},
    {"reduction", Setting::Reduced, "reduction"},
    {"transpose_input", Setting::TransposeInput, "transpose_a"},
    {"transpose_other", Setting::TransposeOther, "transpose_b"},
    {"sizes", Setting::Sizes, "shape multiples size output_size size_splits input_sizes filter_sizes"},
    {"scales", Setting::Scales},
    {"count", Setting::Count, "output_num split_count rank_size depth block_size num_segments"},
    {"begin", Setting::Begin, "begin"},
    {"end", Setting::End, "end"},
    {"step", Setting::Step, "strides"},
    {"begin_mask", Setting::BeginMask, "begin_mask"},
    {"end_mask", Setting::EndMask, "end_mask"},
    {"ellipsis_mask", Setting::EllipsisMask, "ellipsis_mask"},
    {"new_axis_mask", Setting::NewAxisMask, "new_axis_mask"},
    {"shrink_mask", Setting::ShrinkMask, "shrink_axis_mask"},
    {"kernel", Setting::Kernel, "kernel_size ksize"},
    {"stride", Setting::Stride, "stride strides"},
    {"padding", Setting::Padding, "pad_list pad pads paddings"},
    {"output_padding", Setting::OutputPadding, "output_padding"},
    {"pad_mode", Setting::PadMode, "pad_mode padding"},
    {"dilation", Setting::Dilation, "dilation dilations"},
    {"groups", Setting::Groups, "group groups"},
    {"round_up", Setting::RoundUp, "ceil_mode"},
    {"format", Setting::ChannelsLast, "format data_format"},
    {"transposed", Setting::Transposed},
    {"both_ways", Setting::BothWays, "bidirectional"},
    {"layout", Setting::Axis},
}};

// An enumeration is printed by name or by number. Each of the choices is `name=value`, in the order of the
// numbers.
AbstractRef choiceIn(std::string_view text, std::string_view choices) {
  const std::string name = lowerCase(unwrapped(text, '"', '"'));
  const auto number = readConstant(text)->integer;
  int64_t at = 0;
  for (const std::string_view choice : split(choices, ' ')) {
    const size_t equals = choice.find('=');
    if (number == at++ || name == choice.substr(0, equals)) return readConstant(choice.substr(equals + 1));
  }
  return bareAbstract();
}

// Null for a setting that is taken as it comes, and so may be computed at run time.
AbstractRef translated(Setting setting, std::string_view text) {
  switch (setting) {
    case Setting::Element:
      if (text.empty()) return nullptr;
      if (text == "None") return bareAbstract(Abstract::Kind::Nothing);
      return std::make_shared<Abstract>(
          Abstract{.kind = Abstract::Kind::Type, .element = elementNamed(text)});
    case Setting::Reduced:
      return choiceIn(text, "sum=1 mean=1 none=0 batchmean=1");
    case Setting::PadMode:
      return choiceIn(text, "pad=0 same=1 valid=2 calculated=0");
    case Setting::ChannelsLast:
      return choiceIn(text, "nchw=0 nhwc=1 ncdhw=0 defaultformat=0");
    default:
      return nullptr;
  }
}

void addSetting(const SettingWord& word, std::string_view text, uint32_t slot,
                std::vector<SettingPlace>& places) {
  if (word.word == "layout") {  // of attention: where the batch and the sequence are
    places.push_back({Setting::Axis, slot, choiceIn(text, "bsh=0 bnsd=0 sbh=1 bsnd=0")});
    places.push_back({Setting::OtherAxis, slot, choiceIn(text, "bsh=1 bnsd=2 sbh=0 bsnd=1")});
  } else if (AbstractRef constant = translated(word.setting, text)) {
    places.push_back({word.setting, slot, std::move(constant)});
  } else {
    places.push_back({word.setting, slot, slot == kNone ? readConstant(text) : nullptr});
  }
}

// Most operators have none of these attributes, so this goes by the few that they have.
void addAttributeSettings(std::string_view attributes, std::vector<SettingPlace>& places) {
  static const auto kByAttribute = [] {
    std::vector<std::pair<std::string_view, const SettingWord*>> all;
    for (const SettingWord& word : kSettingWords) {
      for (const std::string_view key : split(word.attributes, ' ')) all.emplace_back(key, &word);
    }
    return all;
  }();
  std::vector<std::pair<size_t, std::string_view>> found;
  while (!attributes.empty()) {
    const std::string_view line = takeLine(attributes);
    const std::string_view key = line.substr(0, line.find(": "));
    for (size_t at = 0; at < kByAttribute.size() && key.size() < line.size(); ++at) {
      if (kByAttribute[at].first == key) found.emplace_back(at, line.substr(key.size() + 2));
    }
  }
  std::ranges::sort(found);
  for (const auto& [at, text] : found) addSetting(*kByAttribute[at].second, text, kNone, places);
}

}  // namespace

std::string_view attributeIn(std::string_view attributes, std::string_view key) {
  while (!attributes.empty()) {
    std::string_view line = takeLine(attributes);
    if (consume(line, key) && consume(line, ": ")) return unwrapped(line, '"', '"');
  }
  return {};
}

std::vector<SettingPlace> readSettings(const OperatorRow& row, std::span<const std::string_view> operands,
                                       std::string_view attributes) {
  std::vector<SettingPlace> places;
  std::vector<SettingPlace> defaults;
  uint32_t slot = 0;
  for (const std::string_view part : split(row.signature, ' ')) {
    if (part == "|") slot = static_cast<uint32_t>(operands.size());
    const std::string_view name = part.substr(0, part.find('='));
    const auto* word = std::ranges::find(kSettingWords, name, &SettingWord::word);
    const bool hasDefault = name.size() < part.size();
    if (word != kSettingWords.end()) {
      const bool given = slot < operands.size() && !(hasDefault && operands[slot] == "None");
      if (given) addSetting(*word, operands[slot], slot, places);
      if (hasDefault) addSetting(*word, part.substr(name.size() + 1), kNone, defaults);
    }
    ++slot;
  }
  addAttributeSettings(attributes, places);
  places.insert(places.end(), defaults.begin(), defaults.end());
  return places;
}

std::vector<ResultForm> readResults(std::string_view results) {
  std::vector<ResultForm> forms;
  for (const std::string_view word : split(results, ' ')) {
    ResultForm& form = forms.emplace_back();
    const std::string_view shape = word.substr(0, word.find(':'));
    if (const auto slot = parseInteger(shape)) {
      form.source = ResultForm::Source::Operand;
      form.shapeSlot = static_cast<uint32_t>(*slot);
    } else if (const auto fixed = parseShape(shape)) {
      form.source = ResultForm::Source::Fixed;
      form.fixedShape = *fixed;
    } else if (shape == "?") {
      form.source = ResultForm::Source::Unknown;
    }
    std::string_view element = word.substr(std::min(shape.size() + 1, word.size()));
    form.onlyForIntegers = consume(element, "~");
    if (const auto slot = parseInteger(element)) {
      form.elementSlot = static_cast<uint32_t>(*slot);
    } else {
      form.fixedElement = elementNamed(element);
    }
  }
  return forms;
}

}  // namespace irnav::mindspore
