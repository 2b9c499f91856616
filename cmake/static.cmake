# Links each program as one file that needs no library, from the archives under IRNAV_STATIC_ROOT.
#
# The compiler's flags stay those of a plain build, so that the two share their objects in the compiler's cache.
# The C library is glibc for the same reason, and because its allocator and string functions are the fast ones.

# irnav_link_archive(TARGET NAME)
function(irnav_link_archive target name)
  file(GLOB archive ${IRNAV_STATIC_ROOT}/usr/lib/*/lib${name}.a)
  if(NOT archive)
    message(FATAL_ERROR "There is no lib${name}.a under ${IRNAV_STATIC_ROOT}")
  endif()
  set_target_properties(${target} PROPERTIES INTERFACE_LINK_LIBRARIES ${archive})
endfunction()

irnav_link_archive(PkgConfig::TreeSitter tree-sitter)
irnav_link_archive(PkgConfig::Libuv uv_a)
irnav_link_archive(PkgConfig::Msgpack msgpackc)
irnav_link_archive(PkgConfig::Utf8proc utf8proc)
irnav_link_archive(PkgConfig::Zstd zstd)

add_library(static_fmt STATIC cmake/static_fmt.cc)
target_compile_definitions(static_fmt INTERFACE FMT_SHARED)
add_library(fmt::fmt ALIAS static_fmt)

# The linker warns of getpwuid_r. It comes with libuv, in a function that irnav never calls.
string(APPEND CMAKE_EXE_LINKER_FLAGS " -static -s -Wl,--gc-sections")
