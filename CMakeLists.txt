cmake_minimum_required(VERSION 3.22)
project(irnav VERSION 0.1.0 DESCRIPTION "Navigate compiler IR dumps like source code" LANGUAGES C CXX)

option(IRNAV_TESTS "Build the tests, which need Catch2" OFF)
option(IRNAV_FUZZ "Build the libFuzzer targets, which need Clang" OFF)
set(IRNAV_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")
set(IRNAV_STATIC_ROOT "" CACHE PATH "Link statically, from the Debian packages that are unpacked in this folder")
option(CMAKE_UNITY_BUILD "Compile the files of each folder together, which takes half the time" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# -O3 takes a fifth longer to compile.
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/dependencies.cmake)
include(cmake/helpers.cmake)

# The grammar: a module for editors, and the same objects for the program.
add_library(mindir_parser STATIC src/parser.c src/scanner.c)
target_include_directories(mindir_parser PRIVATE src)
set_target_properties(mindir_parser PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
add_library(mindir MODULE $<TARGET_OBJECTS:mindir_parser>)
set_target_properties(mindir PROPERTIES PREFIX "" SUFFIX .so LIBRARY_OUTPUT_DIRECTORY parser LINKER_LANGUAGE C)

include(cmake/bundle.cmake)
add_subdirectory(daemon)
add_subdirectory(examples)
include(cmake/install.cmake)

if(IRNAV_TESTS OR IRNAV_FUZZ)
  enable_testing()
  add_subdirectory(test)
endif()
