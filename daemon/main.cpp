#include "frontends/program/command_line.h"

int main(int argc, char** argv) { return irnav::runCommandLine(argc, argv); }
