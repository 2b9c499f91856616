# Unpacks each bundled run into build/examples.
file(GLOB archives CONFIGURE_DEPENDS *.tar.zst)
foreach(archive ${archives})
  get_filename_component(name ${archive} NAME_WE)
  add_custom_command(OUTPUT ${name}/run.txt DEPENDS ${archive} COMMAND ${CMAKE_COMMAND} -E tar xf ${archive}
                     COMMAND ${CMAKE_COMMAND} -E touch ${name}/run.txt COMMENT "Unpacking the example ${name}")
  list(APPEND unpacked ${name}/run.txt)
endforeach()
add_custom_target(examples ALL DEPENDS ${unpacked})
