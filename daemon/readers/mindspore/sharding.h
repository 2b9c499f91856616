// What the parallel passes note in an operator's attributes: strategies, groups, peers, and why they inserted
// it.
#pragma once

#include <string_view>

#include "model/parallel.h"

namespace irnav::mindspore {

// `attributes` are as in NodeTraits.
Sharding readSharding(std::string_view op, std::string_view attributes);

// `operands` has the text of each constant. Newer collectives take their group as one.
Collective readCollective(std::string_view op, std::string_view attributes,
                          const std::vector<std::string_view>& operands);

bool isReceiving(std::string_view op);

// The group of all ranks, in which a member's number is its rank.
bool isWorldGroup(std::string_view group);

}  // namespace irnav::mindspore
