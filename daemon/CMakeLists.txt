# One library for each folder, linked only to those before it, so that the linker keeps the layers apart.
function(irnav_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(irnav_${name} STATIC ${sources})
  irnav_configure(irnav_${name})
  target_link_libraries(irnav_${name} PUBLIC ${ARGN})
  # These layers see only answers, which are small beside the dumps, so they are compiled for a quick build.
  if(name MATCHES "^(text|protocol|frontends)$")
    target_compile_options(irnav_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  elseif(name MATCHES "^(model|readers|analysis)$" AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # Every node passes through these. GCC stops inlining once a batch has grown by 40%, and then leaves even
    # the comparisons of short strings as calls.
    target_compile_options(irnav_${name} PRIVATE --param=inline-unit-growth=200 --param=large-function-growth=400)
    if(NOT name STREQUAL analysis)
      target_compile_options(irnav_${name} PRIVATE $<$<CONFIG:Release>:-O3>)
    endif()
  endif()
endfunction()

irnav_layer(support fmt::fmt nlohmann_json::nlohmann_json Threads::Threads PkgConfig::Utf8proc)
irnav_layer(model irnav_support)
irnav_layer(readers irnav_model mindir_parser PkgConfig::TreeSitter)
irnav_layer(analysis irnav_model)
irnav_layer(workspace irnav_analysis irnav_readers)
irnav_layer(queries irnav_workspace)
irnav_layer(text irnav_queries)
irnav_layer(protocol irnav_text)
irnav_layer(frontends irnav_protocol PkgConfig::Libuv PkgConfig::Msgpack PkgConfig::Zstd CLI11::CLI11)

target_include_directories(irnav_support SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR} ${UTFCPP_INCLUDE_DIR})
target_include_directories(irnav_readers SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})
# Every byte of every dump is hashed, so even a build for debugging optimises that.
set_source_files_properties(support/hash.cpp support/wide_hash.c PROPERTIES COMPILE_OPTIONS -O3)
# GCC 12 vectorises these loops only at that level.
set_source_files_properties(analysis/tensors/arithmetic.cpp PROPERTIES COMPILE_OPTIONS -O3)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  foreach(width avx2 avx512f)
    add_library(irnav_hash_${width} OBJECT support/wide_hash.c)
    target_include_directories(irnav_hash_${width} SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
    target_compile_options(irnav_hash_${width} PRIVATE -m${width})
    target_sources(irnav_support PRIVATE $<TARGET_OBJECTS:irnav_hash_${width}>)
  endforeach()
endif()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/version.inc CONTENT "\"${PROJECT_VERSION}\"\n")
irnav_embed(mindir_highlights ${PROJECT_SOURCE_DIR}/queries/mindir/highlights.scm)

target_include_directories(irnav_frontends SYSTEM PRIVATE ${TOML_INCLUDE_DIR})
irnav_embed(helix_languages ${PROJECT_SOURCE_DIR}/editors/helix/languages.toml)
target_link_libraries(irnav_frontends PRIVATE irnav_bundle)

add_executable(irnav main.cpp)
irnav_configure(irnav)
target_link_libraries(irnav PRIVATE irnav_frontends)
set_target_properties(irnav PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(irnav mindir)
