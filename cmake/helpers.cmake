if(IRNAV_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(IRNAV_SANITIZE)
  add_compile_options(-fsanitize=${IRNAV_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS IRNAV_SANITIZED)
  add_link_options(-fsanitize=${IRNAV_SANITIZE})
endif()

# irnav_configure(TARGET): the settings that all of the project's own C++ shares.
function(irnav_configure target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
  # GCC 12 reports impossible overlaps and overflows in `"text" + std::string`.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    target_compile_options(${target} PRIVATE -Wno-restrict -Wno-stringop-overflow -Wno-stringop-overread
                                             -Wno-array-bounds)
  endif()
  # GCC takes each file of a batch for a header, where a type from an anonymous namespace would be a mistake.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/daemon ${PROJECT_BINARY_DIR}/embedded)
  irnav_batch_by_folder(${target})
endfunction()

# A batch is the files of one folder, compiled as one, so that their headers and templates are compiled once.
# Names that are local to a file must therefore be unique in its folder.
function(irnav_batch_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    get_filename_component(path ${source} ABSOLUTE)
    cmake_path(GET path PARENT_PATH folder)
    cmake_path(GET folder FILENAME batch)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${batch})
  endforeach()
endfunction()

# irnav_embed(NAME FILE): writes NAME.inc, to be included where a string literal with the file's text should stand.
function(irnav_embed name file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
endfunction()
