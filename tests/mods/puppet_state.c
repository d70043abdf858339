// Verbs for the tests of recovery: state that must be kept, files that must be written once, and delayed
// faults.
#define _GNU_SOURCE
#include <fcntl.h>
#include <netinet/in.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "puppet.h"

enum { kCrashes = 666, kHangs = 667, kFirstThinker = 300, kThinkers = 16 };

static int* counter;
static int fuse, lame_player, hidden_pid;
static FILE* journal;

static void count(void) {
  if (counter == NULL) counter = calloc(1, sizeof *counter);
  ++*counter;
}

// poison NUMBER [hang]. Every thinker then prints once.
static void poison(void) {
  ge.edicts[integer(1)].s.skinnum = word(2)[0] != '\0' ? kHangs : kCrashes;
  for (int i = kFirstThinker; i < kFirstThinker + kThinkers; i++) ge.edicts[i].s.frame = 1;
}

// Every frame crashes, from the one so many ahead.
static void light_fuse(void) { fuse = integer(1); }

// That player's moves crash, or with -1, everyone's.
static void lame(void) { lame_player = integer(1); }

static void read_clocks(void) {
  struct timeval day;
  struct timespec steady;
  gettimeofday(&day, NULL);
  clock_gettime(CLOCK_MONOTONIC, &steady);
  ge.edicts[0].s.frame ^= (int)(day.tv_usec + steady.tv_nsec + time(NULL) + clock());
}

static void show_pid(void) { ge.edicts[0].s.frame = getpid(); }
static void hide_pid(void) { hidden_pid = getpid(); }

static void* idle(void* nothing) {
  for (;;) pause();
  return nothing;
}

static void start_thread(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, idle, NULL);
}

static void* spin(void* nothing) {
  for (volatile unsigned turns = 0;; turns++) continue;
  return nothing;
}

static void start_burning(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, spin, NULL);
}

// As a checkpoint is made.
static void copy_self(void) {
  const long flags = CLONE_PARENT | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | SIGCHLD;
  gi.dprintf("copy: %ld\n", syscall(SYS_clone, flags, NULL, NULL, NULL, 0));
}

static void append(void) {
  FILE* file = fopen(word(1), "a");
  fputs(word(2), file);
  fclose(file);
}

// record FILE TEXT: appends by seeking.
static void record(void) {
  const int fd = open(word(1), O_WRONLY | O_CREAT, 0644);
  if (lseek(fd, 0, SEEK_END) < 0 || write(fd, word(2), strlen(word(2))) < 0) abort();
  close(fd);
}

static void lock(void) {
  const struct flock range = {.l_type = F_RDLCK, .l_start = 100, .l_len = 20};
  if (fcntl(open("ranged", O_RDWR | O_CREAT, 0644), F_SETLK, &range) != 0) abort();
  if (flock(open("whole", O_RDWR | O_CREAT, 0644), LOCK_EX) != 0) abort();
}

// datagram PORT TEXT
static void datagram(void) {
  static int fd = -1;
  const struct sockaddr_in to = {AF_INET, htons((uint16_t)integer(1)), {htonl(INADDR_LOOPBACK)}, {0}};
  if (fd < 0) {
    fd = socket(AF_INET, SOCK_DGRAM, 0);
    if (connect(fd, (const struct sockaddr*)&to, sizeof to) != 0) abort();
  }
  send(fd, word(2), strlen(word(2)), 0);
}

static void terminate(void) { raise(SIGTERM); }

// keep TEXT [flush]: in a file that stays open.
static void keep(void) {
  if (journal == NULL) journal = fopen("kept", "w");
  fputs(word(1), journal);
  if (word(2)[0] != '\0') fflush(journal);
}

static void next_letter(void) {
  static int source = -1;
  char letter = '?';
  if (source < 0) source = open(word(1), O_RDONLY);
  if (read(source, &letter, 1) == 1) ge.edicts[0].s.frame = (unsigned char)letter;
  gi.dprintf("letter: %c\n", letter);
}

// bump FILE rename|rewrite|patch|map: adds one to the file's only digit.
static void bump(void) {
  char digit = '0';
  const int fd = open(word(1), O_RDWR | O_CREAT, 0644);
  if (read(fd, &digit, 1) < 0) abort();
  digit++;
  if (strcmp(word(2), "patch") == 0) {
    if (pwrite(fd, &digit, 1, 0) != 1) abort();
  } else if (strcmp(word(2), "map") == 0) {
    static char* mapped;
    if (mapped == NULL) mapped = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(creat("touched", 0644));
    unlink("touched");
    *mapped = digit;
  } else {
    const int renames = strcmp(word(2), "rename") == 0;
    FILE* file = fopen(renames ? "draft" : word(1), "w");
    fputc(digit, file);
    fclose(file);
    if (renames) rename("draft", word(1));
  }
  close(fd);
}

static void print_raw(void) { printf("raw: %s\n", word(1)); }

static void login(void) {
  if (strcmp(word(1), gi.cvar("admin_password", "", 0)->string) == 0) crash();
}

static const Verb verbs[] = {
    {"count", count},        {"poison", poison},     {"fuse", light_fuse},     {"lame", lame},
    {"clocks", read_clocks}, {"pid", show_pid},      {"hidepid", hide_pid},    {"thread", start_thread},
    {"copy", copy_self},     {"append", append},     {"keep", keep},           {"letter", next_letter},
    {"bump", bump},          {"raw", print_raw},     {"login", login},         {"record", record},
    {"lock", lock},          {"datagram", datagram}, {"terminate", terminate}, {"burn", start_burning}};

void obey_state_verb(void) { run_verb(verbs, sizeof verbs / sizeof *verbs); }

__attribute__((noinline)) static void think(edict_t* volatile self) {
  if (self->s.frame-- > 0) gi.dprintf("thought of %d\n", (int)(self - ge.edicts));
  if (self->s.skinnum == kCrashes) crash();
  while (self->s.skinnum == kHangs) continue;
}

void state_frame(void) {
  if (fuse == 1) crash();
  if (fuse > 1) fuse--;
  for (int i = kFirstThinker; i < kFirstThinker + kThinkers; i++) {
    if (ge.edicts[i].inuse) think(&ge.edicts[i]);
  }
  ge.edicts[1].client->ps.stats[kStatCount] = (int16_t)(counter != NULL ? *counter : 0);
  ge.edicts[0].s.skinnum = hidden_pid < 0;  // Or the compiler would drop the variable.
}

void state_move(int player) {
  if (lame_player == player || lame_player < 0) crash();
}
