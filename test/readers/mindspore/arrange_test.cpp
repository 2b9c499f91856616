#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <array>

#include "testing/testing.h"

using namespace irnav;
using namespace irnav::testing;

namespace {

using Rows = std::vector<std::string>;

class DumpFolder : public TempFolder {
 public:
  void add(std::string_view name, std::string_view entry, std::string_view address = "",
           int64_t seconds = 1000) const {
    const std::string instance =
        address.empty() ? "" : fmt::format("subgraph instance: {} : {}\n", entry, address);
    const std::string file =
        write(name, fmt::format("# IR entry: @{0}\n{1}subgraph @{0}() {{\n}}\n", entry, instance));
    const std::array<timespec, 2> times = {{{seconds, 0}, {seconds, 0}}};
    REQUIRE(utimensat(AT_FDCWD, file.c_str(), times.data(), 0) == 0);
  }

  Folder arranged(std::string_view file = {}) const {
    return *Workspace().folder(file.empty() ? path() : path(file), Task());
  }

  // "name compilation track", with the rank in front and any flags behind.
  Rows rows(std::string_view file = {}) const {
    const Folder folder = arranged(file);
    Rows rows;
    for (const Stage& stage : folder.stages) {
      const Track& track = folder.tracks[stage.track];
      rows.push_back(fmt::format("{}{} {} {}{}{}{}", track.rank.empty() ? "" : track.rank + "/", stage.name,
                                 track.compilation, track.name,
                                 track.kind == Track::Kind::Side ? " side" : "",
                                 stage.viewOf != kNone ? " view" : "", stage.stale ? " stale" : ""));
    }
    return rows;
  }
};

}  // namespace

TEST_CASE("fusion passes are stages of their kernel graph, in the order of their trailing number") {
  const DumpFolder dump;
  dump.add("00_bootstrap_0000.ir", "net_4");
  dump.add("21_validate_0001.ir", "1_net_9");
  dump.add("hwopt_common_final_graph_0_0002.ir", "kernel_graph0");
  dump.add("verbose_ir_files/graph_kernel/0000_stage0_preprocess_0_getitem_tuple_0003.ir", "kernel_graph0");
  dump.add("verbose_ir_files/graph_kernel/0001_stage1_cluster_4_graph_kernel_cluster_0004.ir",
           "kernel_graph0");
  dump.add("graph_build_0_0005.ir", "kernel_graph0");
  CHECK(dump.rows() ==
        Rows{"bootstrap 0 main", "validate 0 main", "hwopt_common_final_graph_0 0 kernel_graph0",
             "stage0_preprocess_0_getitem_tuple 0 kernel_graph0",
             "stage1_cluster_4_graph_kernel_cluster 0 kernel_graph0", "graph_build_0 0 kernel_graph0"});
  CHECK(dump.arranged().warnings.empty());
}

TEST_CASE("a traced or captured graph opens its compilation") {
  const DumpFolder dump;
  dump.add("00_bootstrap_0000.ir", "f_4");
  dump.add("34_execute_0001.ir", "1_f_9");
  dump.add("jit_trace_g__trace__12_0002.ir", "g__trace__12");
  dump.add("00_type_inference_0003.ir", "2_g__trace__13");
  dump.add("graph_before_compile_0004.ir", "0R.<compile[0]>h_20");
  dump.add("graph_before_compile_0005.ir", "1R.<compile[1]>h_30");
  dump.add("00_type_inference_0006.ir", "3_1R.<compile[1]>h_31");
  dump.add("00_bootstrap_0007.ir", "f_40");
  CHECK(dump.rows() == Rows{"bootstrap 0 main", "execute 0 main", "jit_trace_g__trace_ 1 main",
                            "type_inference 1 main", "graph_before_compile 2 main",
                            "graph_before_compile 3 main", "type_inference 3 main", "bootstrap 4 main"});
}

TEST_CASE("eager operators and gradient rules have tracks of their own, and renumber no compilation") {
  const DumpFolder dump;
  dump.add("hwopt_a_0000.ir", "pynative_kernel_graph4000000000");
  dump.add("hwopt_b_0001.ir", "pynative_kernel_graph4000000000");
  dump.add("bprop/bprop_expander_Exp_0002.ir", "_anonymous__3");
  dump.add("00_bootstrap_0003.ir", "f_4");
  dump.add("bprop/bprop_expander_Mul_0004.ir", "_anonymous__7");
  dump.add("hwopt_a_0005.ir", "pynative_kernel_graph4000000001");
  dump.add("10_jit_opt_a_0006.ir", "1_f_9");
  const Rows expected = {"hwopt_a 0 pynative_kernel_graph4000000000",
                         "hwopt_b 0 pynative_kernel_graph4000000000",
                         "bprop_expander_Exp 0 _anonymous__3 side",
                         "bootstrap 0 main",
                         "bprop_expander_Mul 0 _anonymous__7 side",
                         "hwopt_a 0 pynative_kernel_graph4000000001",
                         "jit_opt_a 0 main"};
  CHECK(dump.rows() == expected);
  CHECK(dump.rows("bprop/bprop_expander_Mul_0004.ir") == expected);
  const Folder folder = dump.arranged();
  for (const Track& track : folder.tracks) CHECK(track.origin == kNone);
}

TEST_CASE("stages go by counter, and tracks by entry graph") {
  const DumpFolder dump;
  dump.add("00_bootstrap_0000.ir", "net_4");
  dump.add("before_lift_5_net_57_0001.ir", "5_net_57");
  dump.add("opt_pass_2_opt_a_0002.ir", "9_1_net_252");
  dump.add("13_optimize_0003.ir", "9_1_net_252");
  dump.add("verbose_ir_files/hwopt_fusion_0004.ir", "kernel_graph0");
  dump.add("verbose_ir_files/expand_Muls_0005.ir", "_anonymous__817");
  dump.add("graph_build_0_0006.ir", "kernel_graph0");
  dump.add("trace_code_graph_0007", "kernel_graph0");
  dump.add("23_task_emit_0008.ir", "9_1_net_252");
  dump.add("00_bootstrap_10009.ir", "net_900");
  dump.write("actor_set/0_actor_set_kernel_graph0.ir", "%0 = kernel_graph_0_DataPrepareActor()\n");
  dump.write("01_type_inference_0010.dot", "digraph mindspore {\n}\n");
  const Rows expected = {"bootstrap 0 main",
                         "before_lift_net 0 5_net_57 side",
                         "opt_a 0 main",
                         "optimize 0 main",
                         "hwopt_fusion 0 kernel_graph0",
                         "expand_Muls 0 _anonymous__817 side",
                         "graph_build_0 0 kernel_graph0",
                         "trace_code_graph 0 kernel_graph0 view",
                         "task_emit 0 main",
                         "bootstrap 1 main"};
  CHECK(dump.rows() == expected);
  CHECK(dump.rows("verbose_ir_files/hwopt_fusion_0004.ir") == expected);
  const Folder folder = dump.arranged();
  CHECK(folder.stages[folder.trackOf(4).origin].name == "optimize");
}

TEST_CASE("release 1.0 puts the counter first, and gives its twins none") {
  const DumpFolder dump;
  dump.add("0000_0_parse.ir", "net.27");
  dump.add("0001_opt_pass_1_opt_a.ir", "1_net.864");
  dump.add("0002_hwopt_common_before_graph_0.ir", "kernel_graph_0.1267");
  dump.write("opt_pass_1_opt_a.dat", "# [No.1] 1_net.864\nfuncgraph fg_864(\n) {\n}");
  CHECK(dump.rows() == Rows{"parse 0 main", "opt_a 0 main", "opt_a 0 main view",
                            "hwopt_common_before_graph_0 0 kernel_graph0"});
}

TEST_CASE("each rank counts on its own") {
  const DumpFolder dump;
  for (const char* rank : {"rank_10", "rank_2"})
    dump.add(fmt::format("dump/{}/00_parse_0000.ir", rank), "net_1");
  CHECK(dump.rows() == Rows{"rank_2/parse 0 main", "rank_10/parse 0 main"});
  CHECK(dump.arranged().warnings.empty());
}

TEST_CASE("a compilation starts without its first file, and resumes after a nested one") {
  const DumpFolder dump;
  dump.add("01_type_inference_0001.ir", "1_net_5");
  dump.add("23_task_emit_0009.ir", "1_net_5");
  dump.add("01_type_inference_0011.ir", "2_net_50");
  dump.add("00_bootstrap_0012.ir", "helper_60");
  dump.add("24_execute_0013.ir", "3_helper_61");
  dump.add("02_auto_monad_0014.ir", "2_net_50");
  CHECK(dump.rows() == Rows{"type_inference 0 main", "task_emit 0 main", "type_inference 1 main",
                            "bootstrap 2 main", "execute 2 main", "auto_monad 1 main"});
}

TEST_CASE("copies and backups are views, not a second run") {
  const DumpFolder dump;
  for (const char* name :
       {"00_parse_0000 (1).ir", "00_parse_0000.ir", "00_parse_0000.ir~", "00_parse_0000.ir.bak"}) {
    dump.add(name, "net_1");
  }
  dump.add("mailed.txt", "net_2");
  const Folder folder = dump.arranged();
  CHECK(folder.warnings.empty());
  REQUIRE(folder.tracks[0].stages.size() == 1);
  CHECK(fileName(folder.stages[folder.tracks[0].stages[0]].path) == "00_parse_0000.ir");
  CHECK(dump.rows().back() == "mailed 0 mailed side");
}

TEST_CASE("the files of an earlier process are kept apart") {
  const DumpFolder dump;
  const auto write = [&](const char* newHeap, const char* oldHeap, int64_t oldTime) {
    dump.add("00_bootstrap_0000.ir", "net_1", newHeap);
    dump.add("01_short_0001.ir", "net_1", newHeap);
    dump.add("01_long_0001.ir", "net_1", oldHeap, oldTime);
    dump.add("02_tail_0002.ir", "net_1", oldHeap, oldTime);
  };
  const Rows apart = {"bootstrap 0 main", "short 0 main", "long 1 main stale", "tail 1 main stale"};
  SECTION("by heap address, even when a copy has made them look newer") {
    write("0x55c2bc0c7110", "0x564caea3e8a0", 2000);
    CHECK(dump.rows() == apart);
  }
  SECTION("by time, in releases that print no address") {
    write("", "", 500);
    CHECK(dump.rows() == apart);
  }
  SECTION("each alone, when nothing tells the runs apart") {
    write("", "", 1000);
    CHECK(dump.rows() ==
          Rows{"bootstrap 0 main", "long 1 main stale", "short 2 main stale", "tail 3 main stale"});
  }
  REQUIRE(dump.arranged().warnings.size() == 1);
  CHECK(contains(dump.arranged().warnings[0], "counter 0001 is used twice"));
}

TEST_CASE("two processes are told apart before their first repeated counter too") {
  const DumpFolder dump;
  dump.add("00_parse_0000.ir", "net_1", "0x564caea3e8a0", 500);
  dump.add("01_inline_0002.ir", "net_1", "0x564caea3e8a0", 501);
  dump.add("02_old_0004.ir", "net_1", "0x564caea3e8a0", 502);
  dump.add("03_tail_0005.ir", "net_1", "0x564caea3e8a0", 503);
  dump.add("00_parse_0001.ir", "net_1", "", 1000);
  dump.add("01_inline_0003.ir", "net_1", "", 1001);
  dump.add("02_new_0004.ir", "net_1", "", 1002);
  CHECK(dump.rows() == Rows{"parse 0 main", "inline 0 main", "new 0 main", "parse 1 main stale",
                            "inline 1 main stale", "old 1 main stale", "tail 1 main stale"});
}

TEST_CASE("modification times alone make nothing stale") {
  const DumpFolder dump;
  dump.add("00_bootstrap_0000.ir", "net_1", "", 2000);
  dump.add("01_next_0001.ir", "net_1", "", 1000);
  CHECK(dump.rows() == Rows{"bootstrap 0 main", "next 0 main"});
}
