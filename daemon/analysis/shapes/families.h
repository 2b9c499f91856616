// One rule for each Family that computes a shape. model/operator.h says which settings each reads.
#pragma once

#include <vector>

#include "analysis/shapes/application.h"

namespace irnav::families {

// arithmetic.cpp
Shape like(const Application& op);
Shape broadcastAll(const Application& op);
Shape sum(const Application& op);
Shape bias(const Application& op);
Shape channels(const Application& op);
Shape reduce(const Application& op);
Shape matMul(const Application& op);
Shape outer(const Application& op);
Shape einsum(const Application& op);
Shape recurrent(const Application& op);
Shape statistics(const Application& op);
Shape groupStatistics(const Application& op);
Shape loss(const Application& op);
Shape attention(const Application& op);

// layout.cpp
Shape filled(const Application& op);
Shape matrix(const Application& op);
Shape fromNumbers(const Application& op);
Shape reshape(const Application& op);
Shape flatten(const Application& op);
Shape insertAxis(const Application& op);
Shape squeeze(const Application& op);
Shape permute(const Application& op);
Shape swapAxes(const Application& op);
Shape diagonal(const Application& op);
Shape expand(const Application& op);
Shape tile(const Application& op);
Shape stretch(const Application& op);
Shape concat(const Application& op);
Shape stack(const Application& op);
Shape pad(const Application& op);
Shape crop(const Application& op);
Shape gatherRanks(const Application& op);
Shape scatterRanks(const Application& op);
Shape exchangeRanks(const Application& op);

// indexing.cpp
std::vector<Shape> unstack(const Application& op);
std::vector<Shape> splitEvenly(const Application& op);
std::vector<Shape> splitBySize(const Application& op);
std::vector<Shape> chunk(const Application& op);
Shape range(const Application& op);
Shape stridedSlice(const Application& op);
Shape slice(const Application& op);
Shape sliceAxis(const Application& op);
Shape resizeAxis(const Application& op);
Shape gather(const Application& op);
Shape gatherPoints(const Application& op);
Shape index(const Application& op);
Shape oneHot(const Application& op);
Shape segments(const Application& op);
Shape coordinates(const Application& op);

// windows.cpp
Shape convolution(const Application& op);
Shape pool(const Application& op);
Shape patches(const Application& op);
Shape resize(const Application& op);
Shape sample(const Application& op);
Shape depthToSpace(const Application& op);
Shape spaceToDepth(const Application& op);

}  // namespace irnav::families
