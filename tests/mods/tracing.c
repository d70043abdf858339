// Makes a mod ask to be traced as it loads, which would pass for a debugger.
#include <stddef.h>
#include <sys/ptrace.h>

__attribute__((constructor)) static void ask_to_be_traced(void) { ptrace(PTRACE_TRACEME, 0, NULL, NULL); }
