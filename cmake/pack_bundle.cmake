# Run in the bundle's build folder, this writes bundle.zst in the form that frontends/setup/bundle.cpp reads.
cmake_minimum_required(VERSION 3.22)
include(contents.cmake)

file(REMOVE_RECURSE ${CMAKE_BINARY_DIR}/examples)
file(ARCHIVE_EXTRACT INPUT ${example} DESTINATION examples)
file(GLOB_RECURSE unpacked RELATIVE ${CMAKE_BINARY_DIR} examples/*)
list(APPEND names ${unpacked})
list(APPEND files ${unpacked})

foreach(name path IN ZIP_LISTS names files)
  file(SIZE ${path} size)
  string(APPEND index "${size} ${name}\n")
endforeach()
file(WRITE index "${index}\n")
execute_process(COMMAND cat index ${files} OUTPUT_FILE bytes COMMAND_ERROR_IS_FATAL ANY)
file(ARCHIVE_CREATE OUTPUT bundle.zst PATHS bytes FORMAT raw COMPRESSION Zstd COMPRESSION_LEVEL 9)
file(REMOVE_RECURSE ${CMAKE_BINARY_DIR}/examples ${CMAKE_BINARY_DIR}/bytes)
