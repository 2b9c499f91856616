# The files that the program carries for `irnav setup` and `irnav demo`. The library irnav_bundle holds them.
set(IRNAV_EXTENSIONS ${PROJECT_BINARY_DIR} CACHE PATH "Where scripts/package-vscode and package-zed left their work")
set(bundle ${PROJECT_BINARY_DIR}/bundle)

# irnav_bundle(TO FROM PATTERN): the files under FROM, if there are any, go into the bundle's folder TO.
function(irnav_bundle to from pattern)
  set(search GLOB)
  if(pattern STREQUAL *)
    set(search GLOB_RECURSE)
  endif()
  file(${search} names CONFIGURE_DEPENDS RELATIVE ${from} ${from}/${pattern})
  foreach(name ${names})
    list(APPEND bundled_names ${to}/${name})
    list(APPEND bundled_files ${from}/${name})
  endforeach()
  set(bundled_names ${bundled_names} PARENT_SCOPE)
  set(bundled_files ${bundled_files} PARENT_SCOPE)
endfunction()

set(bundled_names neovim/parser/mindir.so helix/grammars/mindir.so)
set(bundled_files ${PROJECT_BINARY_DIR}/parser/mindir.so ${PROJECT_BINARY_DIR}/parser/mindir.so)
irnav_bundle(neovim ${PROJECT_SOURCE_DIR}/editors/neovim *)
irnav_bundle(neovim/queries/mindir ${PROJECT_SOURCE_DIR}/queries/mindir *.scm)
irnav_bundle(vim ${PROJECT_SOURCE_DIR}/editors/vim *)
irnav_bundle(helix/queries/mindir ${PROJECT_SOURCE_DIR}/queries/helix *.scm)
irnav_bundle(zed ${IRNAV_EXTENSIONS}/zed-extension *)
irnav_bundle(vscode ${IRNAV_EXTENSIONS} irnav.vsix)
set(example ${PROJECT_SOURCE_DIR}/examples/lenet.tar.zst)

file(CONFIGURE OUTPUT ${bundle}/contents.cmake @ONLY CONTENT [=[
set(names [[@bundled_names@]])
set(files [[@bundled_files@]])
set(example [[@example@]])
]=])
add_custom_command(OUTPUT ${bundle}/bundle.zst WORKING_DIRECTORY ${bundle} COMMENT "Packing the bundle"
                   COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_LIST_DIR}/pack_bundle.cmake
                   DEPENDS mindir ${bundled_files} ${example} ${bundle}/contents.cmake
                           ${CMAKE_CURRENT_LIST_DIR}/pack_bundle.cmake VERBATIM)

file(CONFIGURE OUTPUT ${bundle}/bundle.c CONTENT [[
__asm__(".pushsection .rodata\n"
        ".global kIrnavBundle, kIrnavBundleSize\n"
        "kIrnavBundle: .incbin \"bundle/bundle.zst\"\n"
        "1: .balign 8\n"
        "kIrnavBundleSize: .quad 1b - kIrnavBundle\n"
        ".popsection");
]])
add_library(irnav_bundle STATIC ${bundle}/bundle.c ${bundle}/bundle.zst)
set_source_files_properties(${bundle}/bundle.c PROPERTIES OBJECT_DEPENDS ${bundle}/bundle.zst)
# A compiler cache would not see that the included file has changed.
set_target_properties(irnav_bundle PROPERTIES UNITY_BUILD OFF C_COMPILER_LAUNCHER "")
target_link_libraries(irnav_bundle INTERFACE PkgConfig::Zstd)
