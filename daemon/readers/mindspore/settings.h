// Turns a row of the operator table into the settings and results of one operator.
#pragma once

#include <span>
#include <string_view>

#include "model/operator.h"
#include "readers/mindspore/operator_table.h"

namespace irnav::mindspore {

// The value in NodeTraits::attributes without its quotes, or empty.
std::string_view attributeIn(std::string_view attributes, std::string_view key);

// `operands` has the text of each constant, and nothing for a reference. It leaves out the monads at the end.
std::vector<SettingPlace> readSettings(const OperatorRow& row, std::span<const std::string_view> operands,
                                       std::string_view attributes);

std::vector<ResultForm> readResults(std::string_view results);

}  // namespace irnav::mindspore
