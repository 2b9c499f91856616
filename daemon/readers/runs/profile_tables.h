// Reads the tables of MindSpore's profiler. Each function throws an Error for a file that is no such table,
// and leaves a warning for rows that it has to skip.
#pragma once

#include "model/kernel_times.h"
#include "support/source.h"
#include "support/task.h"

namespace irnav::runs {

// cpu_op_detail_info_0.csv, which has one row for each kernel.
void readHostTimes(const Source& file, KernelTimes& times, const Task& task);

// cpu_op_execute_timestamp_0.txt, which has each call. It completes the kernels that are there, and adds the
// others.
void readHostCalls(const Source& file, KernelTimes& times, const Task& task);

// Ascend's kernel_details.csv or op_summary_*.csv, which have one row for each task on the device.
void readDeviceTasks(const Source& file, KernelTimes& times, const Task& task);

}  // namespace irnav::runs
