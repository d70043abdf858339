#include <stdio.h>

const char* helper_name(void);

static char text[64];

/* Runs inside dlopen, so it shows whether the sandbox is in force by then. */
__attribute__((constructor)) static void try_early(void) {
  FILE* file = fopen("../early.txt", "w");
  snprintf(text, sizeof text, "%s, %s", helper_name(), file ? "free" : "confined");
  if (file) fclose(file);
}

const char* module_report(void) { return text; }
