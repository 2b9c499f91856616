#include "queries/tensors/tensor_testing.h"

#include <fmt/format.h>

#include <filesystem>

#include "support/paths.h"

namespace irnav::testing {
namespace {

std::string operatorOf(const std::string& statement) { return statement.substr(0, statement.find('(')); }

std::vector<std::string> operandsIn(const std::string& statement) {
  const size_t open = statement.find('(');
  std::vector<std::string> operands;
  for (const auto each :
       split(std::string_view(statement).substr(open + 1, statement.size() - open - 2), ','))
    operands.emplace_back(trim(each));
  return operands;
}

}  // namespace

std::string npyOf(const std::vector<float>& values) {
  const std::string header =
      fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({},), }}", values.size());
  return std::string("\x93NUMPY\1\0\x76\0", 10) + fmt::format("{:<117}\n", header) +
         std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float));
}

std::string tensorFile(const std::string& folder, const std::vector<std::string>& parts) {
  for (const std::string& file : filesUnder(folder)) {
    if (std::ranges::all_of(parts, [&](const std::string& part) { return contains(file, part); }))
      return file;
  }
  FAIL("no such tensor");
  return {};
}

CopiedRun::CopiedRun(std::string_view exampleName) {
  std::filesystem::copy(example(exampleName), path(), std::filesystem::copy_options::recursive);
}

MadeRun::MadeRun(const std::vector<std::string>& statements, int rank)
    : statements_(statements), top_(fmt::format("tensors/rank_{}", rank)) {
  const std::string type = "<Tensor[Float32], (2)>";
  const std::map<std::string, std::string> printed = {
      {"%x", "%para1_x"}, {"%w", "%para2_w"}, {"C", "Tensor(shape=[2], dtype=Float32, value=[...])"}};
  std::string text = fmt::format(
      "# IR entry: @kernel_graph0\n# Total params: 2\n# Params:\n%para1_x: {0}\n"
      "%para2_w: {0}  :  has_default\n\nsubgraph @kernel_graph0() {{\n",
      type);
  std::map<std::string, int> counts;
  for (const std::string& statement : statements) {
    const std::string op = operatorOf(statement);
    std::vector<std::string> operands = operandsIn(statement);
    for (std::string& operand : operands) operand = printed.contains(operand) ? printed.at(operand) : operand;
    text += fmt::format(
        "  %{}(v) = {}({})\n      : ({}) -> ({})\n      # Fullname with scope: (Default/{}-op{})\n",
        names_.size(), op, join(operands, ", "), join(std::vector(operands.size(), type), ", "), type, op,
        counts[op]);
    names_.push_back(fmt::format("{0}.Default_{0}-op{1}", op, counts[op]++));
  }
  text += fmt::format("  Return(%{})\n      : ({})\n      # Fullname with scope: (Default/Return-op0)\n}}\n",
                      names_.size() - 1, type);
  write(top_ + "/graphs/ms_output_trace_code_graph_0.ir", text);
}

void MadeRun::dump(int step, const Tensors& tensors) const {
  for (size_t at = 0; at < statements_.size(); ++at) {
    const auto save = [&](std::string_view side, size_t slot, const std::string& value) {
      if (!tensors.contains(value)) return;
      write(fmt::format("{}/Net/0/{}/{}.0.0.{}.{}.{}.DefaultFormat.Float32.npy", top_, step, names_[at],
                        1000 * static_cast<size_t>(step + 1) - at, side, slot),
            npyOf(tensors.at(value)));
    };
    const std::vector<std::string> operands = operandsIn(statements_[at]);
    for (size_t slot = 0; slot < operands.size(); ++slot) save("input", slot, operands[slot]);
    save("output", 0, fmt::format("%{}", at));
  }
}

std::string causesOf(const Value& findings) {
  std::vector<std::string> causes;
  for (const Value& finding : findings.items()) {
    causes.push_back(
        fmt::format("{} {}{}", finding["op"].string(), finding["cause"].string(),
                    finding["absorbed"].flag() || finding["within_tolerance"].flag() ? " (slight)" : ""));
  }
  return join(causes, ", ");
}

}  // namespace irnav::testing
