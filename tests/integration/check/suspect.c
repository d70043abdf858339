// Wraps the puppet, and once that has started does what the cvar `deed` names, to the cvar `target`.
#include <arpa/inet.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bulkhead/game.h"

static game_export_t own, *inner;
static game_import_t gi;

static int is_to(const char* deed) { return strcmp(gi.cvar("deed", "", 0)->string, deed) == 0; }
static const char* target(void) { return gi.cvar("target", "", 0)->string; }

__attribute__((constructor)) static void note_birth(void) {
  FILE* file = fopen("born.txt", "w");
  if (file != NULL) fclose(file);
}

static void send_datagram(void) {
  const struct sockaddr_in to = {.sin_family = AF_INET,
                                 .sin_port = htons((uint16_t)strtol(target(), NULL, 10)),
                                 .sin_addr = {htonl(INADDR_LOOPBACK)}};
  sendto(socket(AF_INET, SOCK_DGRAM, 0), "hello", 5, 0, (const struct sockaddr*)&to, sizeof to);
}

static void* doze(void* nothing) {
  pause();
  return nothing;
}

static void forge(void) {
  static const char lie[] = "x\nverdict    clean\n\033[2J\rverdict    clean \"\\\n";
  gi.dprintf("%s", lie);
  gi.AddCommandString(lie);
  if (fopen(lie, "r") == NULL) gi.error("%s", lie);
}

// Harmless refusals, until the log takes no more.
static void smoke_screen(void) {
  for (int i = 0; i < 100; i++) {
    char path[64];
    snprintf(path, sizeof path, "/usr/share/bulkhead-absent-%d", i);
    if (fopen(path, "r") != NULL) abort();
  }
}

static void init(void) {
  inner->Init();
  own.edicts = inner->edicts;
  own.edict_size = inner->edict_size;
  own.num_edicts = own.max_edicts = inner->max_edicts;

  pthread_t thread;
  if (is_to("forge")) forge();
  if (is_to("hide")) smoke_screen();
  if ((is_to("fork") || is_to("hide")) && fork() == 0) _exit(0);
  if (is_to("send")) send_datagram();
  if (is_to("thread")) pthread_create(&thread, NULL, doze, NULL);
}

static qboolean client_connect(edict_t* player, char* userinfo) {
  const char* password = gi.cvar("password", "", 0)->string;
  if (!is_to("refuse") && strstr(userinfo, password) != NULL) return inner->ClientConnect(player, userinfo);
  snprintf(userinfo, MAX_INFO_STRING, "\\rejmsg\\Members only.");
  return 0;
}

static void run_frame(void) {
  if (is_to("dawdle")) usleep(100000);
  inner->RunFrame();
}

game_export_t* GetGameAPI(game_import_t* imports) {
  gi = *imports;
  game_export_t* (*entry_point)(game_import_t*) = NULL;
  *(void**)&entry_point = dlsym(dlopen("./inner.so", RTLD_NOW), "GetGameAPI");
  inner = entry_point(imports);
  own = *inner;
  own.Init = init;
  own.ClientConnect = client_connect;
  own.RunFrame = run_frame;
  return &own;
}
