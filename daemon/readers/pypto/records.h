// The objects of a PyPTO dump and what their keys mean. Keys vary between releases, so none is required
// but those that identify an object.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/details.h"
#include "model/frame.h"
#include "readers/pypto/json_tree.h"

namespace irnav::pypto {

enum class Record : uint8_t { Operation, Tensor, RawTensor, Function };

// Hands over each record in text order; a function comes after those that it holds, and without them.
// Returns the number of the last line.
uint32_t readRecords(const Source& stage, const Task& task, std::vector<Problem>& problems,
                     const std::function<void(Record, const Json&)>& visit);

const Json& nameOfFunction(const Json& function);

// An incast or outcast is a pair of the tensor and its slots. A bare number is itself.
const Json* tensorOfCast(const Json& item);

std::string elementOf(const Json& rawTensor);  // FP16
std::string layoutOf(const Json& rawTensor);   // NZ; empty for the usual ND
std::optional<Shape> shapeOf(const Json& tensor);
std::string memoryOf(const Json& tensor);  // UB, or DDR→UB where it has yet to move
std::string typeText(std::string_view element, const std::optional<Shape>& shape);

// Without the ids, places and operands that are shown in their own right.
std::vector<Attribute> operationAttributes(const Json& operation);
std::vector<Attribute> tensorAttributes(const Json& tensor);

// The line that made the operation, then that of its label.
std::vector<Frame> framesOf(const Json& operation);
std::string labelOf(const Json& operation);

}  // namespace irnav::pypto
