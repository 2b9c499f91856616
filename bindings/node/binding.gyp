# Not in the top folder, where node-gyp would delete CMake's build/.
{
  "targets": [
    {
      "target_name": "mindir",
      "include_dirs": ["../../src", "../c"],
      "sources": ["binding.c", "../../src/parser.c", "../../src/scanner.c"],
      "cflags_c": ["-std=c11"],
    },
  ],
}
