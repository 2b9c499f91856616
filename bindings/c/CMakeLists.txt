# The grammar alone, as a C library. It needs none of the libraries that irnav itself does.
cmake_minimum_required(VERSION 3.22)
get_filename_component(root ${CMAKE_CURRENT_SOURCE_DIR}/../.. ABSOLUTE)
file(READ ${root}/tree-sitter.json manifest)
string(JSON version GET ${manifest} metadata version)
project(tree-sitter-mindir VERSION ${version} LANGUAGES C)

option(BUILD_SHARED_LIBS "Build a shared library rather than a static one" ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

add_library(tree-sitter-mindir ${root}/src/parser.c ${root}/src/scanner.c)
target_include_directories(tree-sitter-mindir PRIVATE ${root}/src INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
set_target_properties(tree-sitter-mindir PROPERTIES C_STANDARD 11 POSITION_INDEPENDENT_CODE ON
                                                    SOVERSION ${PROJECT_VERSION_MAJOR})

configure_file(tree-sitter-mindir.pc.in tree-sitter-mindir.pc @ONLY)
install(TARGETS tree-sitter-mindir DESTINATION lib)
install(DIRECTORY tree_sitter DESTINATION include)
install(FILES ${PROJECT_BINARY_DIR}/tree-sitter-mindir.pc DESTINATION lib/pkgconfig)
install(DIRECTORY ${root}/queries/mindir DESTINATION share/tree-sitter/queries)
