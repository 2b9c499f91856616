#include "queries/common/kernel_graphs.h"

#include <algorithm>

#include "readers/kernel_names.h"
#include "support/error.h"
#include "support/folder_entries.h"
#include "support/text.h"

namespace irnav {
namespace {

constexpr size_t kMostOpenGraphs = 64;
constexpr size_t kMostNeighbours = 200;

std::optional<int64_t> rankOfProcess(std::string_view folder) {
  for (const Reader* reader : allReaders()) {
    if (const auto rank = reader->rankOfFolder(fileName(folder))) return rank;
  }
  return std::nullopt;
}

// A final kernel graph in `folder`, or in the folder of that rank in it. Only names are read.
std::optional<std::string> kernelGraphFileIn(const std::string& folder, int64_t rank) {
  std::optional<std::string> file;
  size_t seen = 0;
  try {
    forEachEntry(folder, [&](std::string_view name) {
      if (isFinalKernelGraphFile(name)) file = joinPath(folder, name);
      if (!rankOfProcess(folder) && rankOfProcess(name) == rank)
        file = kernelGraphFileIn(joinPath(folder, name), rank);
      return !file && ++seen < limits::kFolderEntries;
    });
  } catch (const Error&) {
    return std::nullopt;  // A neighbour that is no folder, or is somebody else's.
  }
  return file;
}

// The folder that holds `artifacts`, and the others in it.
std::vector<std::string> neighboursOf(const std::string& artifacts) {
  std::vector<std::string> folders = {std::string(parentPath(artifacts))};
  try {
    std::vector<std::string> names = listFolder(folders[0], kMostNeighbours);
    std::ranges::sort(names);
    for (const std::string& name : names) folders.push_back(joinPath(folders[0], name));
  } catch (const Error&) {
    return {};
  }
  return folders;
}

std::vector<std::string> printedNames(const Traits& traits) {
  std::vector<std::string> names;
  names.reserve(traits.nodes.size());
  for (const NodeTraits& node : traits.nodes) names.emplace_back(node.fullName.text());
  return names;
}

}  // namespace

KernelGraphs KernelGraphs::near(Request& request, const std::string& path, const std::string& artifacts,
                                std::optional<int64_t> rank) {
  KernelGraphs graphs(request);
  const auto lookIn = [&](const std::string& place) {
    try {
      graphs.addTracks(*request.folder(place), artifacts, rank);
    } catch (const Error&) {
      request.task.checkpoint();  // The place holds no dumps, and the caller says what follows from that.
    }
    return !graphs.empty();
  };
  if (lookIn(path)) return graphs;
  for (const std::string& folder : neighboursOf(artifacts)) {
    const auto file = kernelGraphFileIn(folder, rank.value_or(0));
    if (file && lookIn(*file)) break;
  }
  return graphs;
}

void KernelGraphs::addTracks(const Folder& folder, const std::string& artifacts,
                             std::optional<int64_t> rank) {
  std::map<std::string, std::vector<const Track*>> byProcess;
  for (const Track& track : folder.tracks) {
    if (!kernelGraphOfTrack(track) || track.stages.empty() || folder.stages[track.stages.back()].stale)
      continue;
    const std::string& file = folder.stages[track.stages.back()].path;
    const std::string process(parentPath(file));
    if (!rank || rankOfProcess(process).value_or(*rank) == *rank) byProcess[process].push_back(&track);
  }
  const auto nearest = std::ranges::max_element(byProcess, {}, [&](const auto& entry) {
    const auto shared = std::ranges::mismatch(entry.first, artifacts).in1;
    return std::count(entry.first.begin(), shared, '/');
  });
  if (nearest == byProcess.end()) return;
  for (const Track* track : nearest->second) {
    const Stage& last = folder.stages[track->stages.back()];
    KernelGraph graph{.last = {last.path, last.line}, .hasOldNumbers = isBeforeRenumbering(last)};
    for (const StageId id : track->stages) {
      const Stage& stage = folder.stages[id];
      if (isBeforeRenumbering(stage)) graph.beforeRenumbering = {stage.path, stage.line};
    }
    graphs_.insert_or_assign(kernelGraphOfTrack(*track).value_or(0), std::move(graph));
  }
}

KernelGraphs KernelGraphs::ofCopies(Request& request, const std::map<int64_t, std::string>& files) {
  KernelGraphs graphs(request);
  for (const auto& [number, file] : files)
    graphs.graphs_.emplace(number, KernelGraph{.last = {file, 1}, .hasOldNumbers = true});
  return graphs;
}

std::vector<int64_t> KernelGraphs::numbers() const {
  std::vector<int64_t> numbers;
  numbers.reserve(graphs_.size());
  for (const auto& [number, graph] : graphs_) numbers.push_back(number);
  return numbers;
}

OpenStage KernelGraphs::stage(int64_t graph) {
  if (const auto known = open_.find(graph); known != open_.end()) return known->second;
  if (open_.size() == kMostOpenGraphs) open_.clear();
  return open_.emplace(graph, request_->open(graphs_.at(graph).last)).first->second;
}

KernelGraphs::Names KernelGraphs::indexed(std::vector<std::string> names, const Program& program) {
  Names index{std::move(names)};
  for (NodeId node = 0; node < index.byNode.size(); ++node) {
    std::string& name = index.byNode[node];
    if (program.dump.role(node) == Role::Parameter) name = program.traits.nodes[node].debugName.text();
    if (name.empty() || program.dump.role(node) == Role::Graph || program.dump.originalOf(node) != node)
      continue;
    const auto [entry, isNew] = index.byFlatName.try_emplace(flattenedName(name), node);
    if (!isNew) entry->second = kNone;
  }
  return index;
}

const KernelGraphs::Names& KernelGraphs::namesOf(int64_t graph, Numbering numbering) {
  KernelGraph& known = graphs_.at(graph);
  if (known.names.contains(numbering)) return known.names[numbering];
  if (numbering == Numbering::New && known.hasOldNumbers) {
    KernelRenumbering renumbering;
    for (auto& [number, each] : graphs_) {
      const OpenStage open = stage(number);
      each.names.try_emplace(numbering, indexed(renumbering.newNames(open.program()), open.program()));
    }
    return known.names[numbering];
  }
  const OpenStage last = stage(graph);
  std::vector<std::string> names = printedNames(last.traits());
  if (numbering == Numbering::Old && known.beforeRenumbering) {
    // The nodes and their order stay. If they have not, one file is damaged and no old name can be trusted.
    const size_t count = names.size();
    names = printedNames(request_->open(*known.beforeRenumbering).traits());
    if (names.size() != count) names.assign(count, "");
  }
  return known.names[numbering] = indexed(std::move(names), last.program());
}

std::optional<KernelNode> KernelGraphs::find(std::string_view name, Numbering numbering,
                                             std::optional<int64_t> graph) {
  const std::string flat = flattenedName(name);
  const auto last = graph ? graphs_.upper_bound(*graph) : graphs_.end();
  for (auto each = graph ? graphs_.lower_bound(*graph) : graphs_.begin(); each != last; ++each) {
    const auto& nodes = namesOf(each->first, numbering).byFlatName;
    if (const auto found = nodes.find(flat); found != nodes.end() && found->second != kNone)
      return KernelNode{each->first, found->second};
  }
  return std::nullopt;
}

const std::string& KernelGraphs::nameOf(KernelNode kernel, Numbering numbering) {
  return namesOf(kernel.graph, numbering).byNode[kernel.node];
}

}  // namespace irnav
