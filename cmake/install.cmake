# What `cmake --install` and the Debian package hold. Every link is relative, so that a prefix can be moved.
set(share share/irnav)

install(TARGETS irnav RUNTIME DESTINATION bin)
# Keeps libraries from outside the system's folders, such as a conda environment's, within reach.
set_target_properties(irnav PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS mindir LIBRARY DESTINATION lib/irnav/parser)
install(DIRECTORY queries DESTINATION ${share})
install(DIRECTORY src DESTINATION ${share}/grammar)
install(DIRECTORY examples DESTINATION ${share} FILES_MATCHING PATTERN *.tar.zst PATTERN *.py PATTERN *.md)
install(FILES LICENSE DESTINATION share/doc/irnav RENAME copyright)
install(FILES README.md DESTINATION share/doc/irnav OPTIONAL)
install(DIRECTORY docs DESTINATION share/doc/irnav OPTIONAL)

# irnav_install_link(LINK TARGET), both within the prefix.
function(irnav_install_link link target)
  get_filename_component(folder ${link} DIRECTORY)
  file(RELATIVE_PATH relative /${folder} /${target})
  set(draft ${PROJECT_BINARY_DIR}/links/${link})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links/${folder})
  file(CREATE_LINK ${relative} ${draft} SYMBOLIC)
  install(FILES ${draft} DESTINATION ${folder})
endfunction()

# Neovim: one folder for 'runtimepath'. It loads share/nvim/site by itself under /usr, /usr/local and ~/.local.
install(DIRECTORY editors/neovim DESTINATION ${share} OPTIONAL)
install(DIRECTORY queries/mindir DESTINATION ${share}/neovim/queries)
irnav_install_link(${share}/neovim/parser/mindir.so lib/irnav/parser/mindir.so)
irnav_install_link(share/nvim/site/pack/irnav/start/irnav ${share}/neovim)

install(DIRECTORY editors/helix DESTINATION ${share})

install(DIRECTORY editors/zed/languages editors/zed/src DESTINATION ${share}/zed)
install(FILES editors/zed/Cargo.toml editors/zed/extension.toml DESTINATION ${share}/zed)
install(PROGRAMS editors/zed/prepare DESTINATION ${share}/zed)

# Building it takes Node.js and npm packages, which nothing else needs.
install(FILES ${PROJECT_BINARY_DIR}/irnav.vsix DESTINATION ${share}/vscode OPTIONAL)
install(CODE "if(NOT EXISTS \"${PROJECT_BINARY_DIR}/irnav.vsix\")
  message(STATUS \"Left out: the VS Code extension, which scripts/package-vscode builds\")
endif()")

# irnav_install_completions(SHELL FILE). The program writes them at install time, so a build never has to run it.
function(irnav_install_completions shell path)
  get_filename_component(folder ${path} DIRECTORY)
  install(CODE "
    execute_process(COMMAND \"$<TARGET_FILE:irnav>\" completions ${shell} OUTPUT_VARIABLE script
                    COMMAND_ERROR_IS_FATAL ANY)
    set(path \"\${CMAKE_INSTALL_PREFIX}/${path}\")
    message(STATUS \"Installing: \$ENV{DESTDIR}\${path}\")
    file(WRITE \"\$ENV{DESTDIR}\${path}\" \"\${script}\")
    file(CHMOD \"\$ENV{DESTDIR}\${path}\" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES \"\${path}\")")
endfunction()

irnav_install_completions(bash share/bash-completion/completions/irnav)
irnav_install_completions(fish share/fish/vendor_completions.d/irnav.fish)
# zsh looks in the first under /usr/local, and Debian's in the second under /usr.
irnav_install_completions(zsh share/zsh/site-functions/_irnav)
irnav_install_link(share/zsh/vendor-completions/_irnav share/zsh/site-functions/_irnav)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The irnav project")
set(CPACK_PACKAGE_DESCRIPTION
    "Follows a node through the pass dumps of MindSpore, MLIR and PyPTO, from the
command line, Neovim, Helix, Zed or VS Code.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "graphviz, zstd")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                                WORLD_READ WORLD_EXECUTE)
include(CPack)
