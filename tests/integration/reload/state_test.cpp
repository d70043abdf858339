// What a reload keeps, and what it takes from the new build.
#include "fixture.h"

namespace bulkhead::testing {
namespace {

class EveryCompilation : public ReloadTest, public ::testing::WithParamInterface<const char*> {};

INSTANTIATE_TEST_SUITE_P(Reload, EveryCompilation,
                         ::testing::Values("-g -O0", "-g -O3", "-O2", "-gdwarf-2 -O1", "-g -gz -Os",
                                           "-g -O2 -flto -fvisibility=hidden"));

TEST_P(EveryCompilation, StateMovesBySymbol) {
  flags = GetParam();
  play(R"(
    #define EDICT_FIELDS int (*think)(void); const char* name;
    #include "scaffold.h"
    #if B == 2
    int added = 77; cvar_t* added_cvar; int* added_block; edict_t* added_edict;
    int shifts_everything(int n) { static int calls = 500; return calls += n; }
    #endif
    typedef struct { int count; int (*hook)(void); int* counter; } block;
    typedef struct { const char* name; int damage; int (*fire)(void); } weapon;
    static int build(void) { return B; }
    static int count(int n) { static int total; return total += n; }
    int edited = 10 * B, changed = 10 * B;
    weapon weapons[] = {{"club", B, build}, {"gun", 100 * B, build}};
    static weapon* held;
    static block *tagged, *plain;
    static __thread int local;
    void init(void) {
      tagged = gi.TagMalloc(sizeof *tagged, TAG_GAME);
    #if B == 2
      added_cvar = gi.cvar("added", "5", 0);
      *(added_block = malloc(sizeof(int))) = 6;
      added_edict = &edicts[20];
    #endif
    }
    void verb(const char* word) {
      if (IS("set")) {
        changed++; count(3); tagged->count = 4; local = 9; held = &weapons[1]; weapons[0].damage = -1;
        plain = malloc(sizeof *plain); *plain = (block){5, build, &changed};
        edicts[20].think = build; edicts[20].name = "steady"; edicts[21].name = B == 1 ? "old text" : "new";
      }
      if (IS("show"))
        SHOW("%d %d %d %d %d %d, %d %d %d %d, %d %d %s", edited, changed, count(0), tagged->count, plain->count, local,
             held->damage, weapons[0].damage, held->fire(), plain->hook() + edicts[20].think(),
             plain->counter == &changed && edicts[20].think == build, edicts[20].name == "steady", edicts[21].name);
    #if B == 2
      if (IS("added")) SHOW("%d %g %d %d", added, added_cvar->value, *added_block, added_edict == &edicts[20]);
    #endif
    })");
  server.run("sv set");
  EXPECT_EQ(show(), "10 11 3 4 5 9, 100 -1 1 2, 1 1 old text");
  EXPECT_THAT(reload(2),
              ContainsRegex("Reloaded game.so in [0-9]+ ms: [0-9]+ variables and [0-9]+ pointers moved, "
                            "no structs changed\n"));
  expect_unbroken_on(2);
  EXPECT_EQ(show(), "20 11 3 4 5 9, 200 -1 2 4, 1 1 old text");
  EXPECT_EQ(show("added"), "77 5 6 1");
  EXPECT_THAT(server.run("added"), HasSubstr("5"));
  expect_reloaded(1);
  EXPECT_EQ(show(), "10 11 3 4 5 9, 100 -1 1 2, 1 1 old text");
}

TEST_F(ReloadTest, StaticsOfOneNameAreToldApartByFunctionAndFile) {
  workshop.put("a/same.c", "static int count; int in_a(int n) { return count += n; }");
  workshop.put("b/same.c", "static int count; int in_b(int n) { return count += n; }");
  flags += " a/same.c b/same.c";
  play(R"(
    #define COUNTER(name) int name(int n) { static int count; return count += n; }
    #if B == 1
    COUNTER(first) COUNTER(second)
    #else
    COUNTER(second) COUNTER(third) COUNTER(first)
    #endif
    int in_a(int), in_b(int);
    void verb(const char* word) { SHOW("%d %d %d %d", first(1), second(10), in_a(100), in_b(1000)); })");
  EXPECT_EQ(show(), "1 10 100 1000");
  flags = "-g -O2 b/same.c a/same.c";
  expect_reloaded(2);
  EXPECT_EQ(show(), "2 20 200 2000");
}

TEST_F(ReloadTest, WhatOnlyLooksLikeAPointerIsLeftAlone) {
  play(R"(
    #define EDICT_FIELDS int added[B];
    #include "scaffold.h"
    struct { _Alignas(8) char text[16]; int halves[2]; } typed;
    struct { char flag; void* next; }* padded;
    unsigned char* untyped;
    void verb(const char* word) {
      static int low;
      if (IS("set")) {
        edict_t* inside = &edicts[30];
        memcpy(typed.text, &inside, 8); strcpy(typed.text, "a");
        memcpy(typed.halves, &inside, 8); low = typed.halves[0];
        padded = malloc(2 * sizeof *padded); memcpy(padded, &inside, 8); padded->flag = 1;
        edict_t** volatile used = malloc(64); used[4] = inside; free(used);
        untyped = malloc(64); untyped[32] = 3;
      }
      SHOW("%s %d %d %d", typed.text, typed.halves[0] == low, padded->flag, untyped[32]);
    })");
  EXPECT_EQ(show("set"), "a 1 1 3");
  expect_reloaded(2);
  EXPECT_EQ(show(), "a 1 1 3");
}

// It keeps the fields of a static struct apart, and an int that has two values as a flag.
TEST_F(ReloadTest, WhatClangOptimisesAwayIsStillMoved) {
  if (std::system("command -v clang >/dev/null") != 0) GTEST_SKIP() << "clang is not installed";
  c_compiler = "clang";
  flags = "-g -O2";
  play(R"(
    static struct { int red, blue; } score;
    static int limit = 10;
    #if B > 1
    void first_user(void) { SHOW("%d", score.blue); }
    #endif
    void verb(const char* word) {
      if (IS("set")) { score.red += 11; score.blue += 22; limit = 50; }
      if (B == 2 && IS("third value")) limit = 70;
      SHOW("%d %d %d", score.red, score.blue, limit);
    })");
  EXPECT_EQ(show("set"), "11 22 50");
  for (const auto& [build, level] : {std::pair(2, "-O2"), std::pair(3, "-O0"), std::pair(1, "-O2")}) {
    EXPECT_THAT(reload(build, level), HasSubstr("Reloaded"));
    EXPECT_EQ(show(), "11 22 50");
  }
}

TEST_F(ReloadTest, TheSystemsPointersIntoTheModFollow) {
  play(R"(
    #include <signal.h>
    char list[] = "one two three"; int caught, chance[32];
    void catch(int number) { caught += B; }
    void verb(const char* word) {
      if (IS("set")) { signal(SIGUSR1, catch); strtok(list, " "); initstate(1, (char*)chance, sizeof chance); }
      raise(SIGUSR1);
      SHOW("%d %s %ld", caught, strtok(0, " "), random());
    })");
  EXPECT_EQ(show("set"), "1 two 1804289383");
  expect_reloaded(2);
  EXPECT_EQ(show(), "3 three 846930886");
}

TEST_F(ReloadTest, APoolThatGrowsKeepsItsLinks) {
  play(R"(
    struct node { struct node* next; } pool[4 * B], *spare, *used;
    void init(void) { for (int i = 0; i + 1 < 4 * B; i++) pool[i].next = &pool[i + 1]; spare = pool; }
    void verb(const char* word) {
      int count = 0;
      if (IS("set")) { spare = pool[0].next; pool[0].next = 0; used = pool; }
      for (struct node* n = spare; n; n = n->next) count++;
      SHOW("%d", count);
    })");
  EXPECT_EQ(show("set"), "3");
  expect_reloaded(2);
  EXPECT_EQ(show(), "3");
}

TEST_F(ReloadTest, ArraysGrowAndTablesGetRows) {
  play(R"(
    #define CAPACITY (64 * B)
    #include "scaffold.h"
    int scores[4 * B] = {[4 * B - 1] = 9}, *cursor;
    char name[8 * B];
    struct { const char* name; int cost; } items[] = {{"axe", 1}, {"bow", 2 * B},
    #if B == 2
      {"cap", 3},
    #endif
      {0}}, *held;
    const char* unused_rows[] = {B == 2 ? "first" : "a", B == 2 ? "a" : "b", B == 2 ? "b" : 0};
    void verb(const char* word) {
      if (IS("set")) { scores[2] = 7; cursor = &scores[2]; strcpy(name, "ann"); held = &items[1]; edicts[63].last = 8; }
      edicts[CAPACITY - 1].last++;
      SHOW("%d %d %d %s %d %d %d %s", scores[2], *cursor, scores[4 * B - 1], name, held->cost, ge.max_edicts,
           edicts[63].last, unused_rows[0]);
    })");
  EXPECT_EQ(show("set"), "7 7 9 ann 2 64 9 a");
  expect_reloaded(2);
  EXPECT_EQ(show(), "7 7 9 ann 4 128 9 first");
}

TEST_F(ReloadTest, TheNewInitChangesNothingThatTheMatchHas) {
  play(R"(
    #include <fcntl.h>
    #include <time.h>
    FILE *log_file, *added_file; int descriptor, *level; long started; int draws[3], edited;
    void init(void) {
      gi.dprintf("starting %d\n", B); printf("starting %d\n", B); gi.AddCommandString("echo starting\n");
      gi.FreeTags(TAG_LEVEL); gi.cvar_set("rounds", "1");
      log_file = fopen("log.txt", "w"); fputs("header\n", log_file);
      descriptor = open("raw.txt", O_WRONLY | O_CREAT | O_APPEND, 0644); write(descriptor, "h", 1);
      struct timespec now; clock_gettime(CLOCK_REALTIME, &now); started = now.tv_nsec;
      srand(5); for (int i = 0; i < 3; i++) draws[i] = rand();
      srand(5); edited = B == 1 ? 6 : 9;
      if (B == 2) { fclose(fopen("litter.txt", "w")); added_file = fopen("added.txt", "w"); }
    }
    void verb(const char* word) {
      static int drawn; static long first;
      if (!level) *(level = gi.TagMalloc(4096, TAG_LEVEL)) = 0, first = started;
      fputs("line\n", log_file); write(descriptor, "l", 1);
      if (added_file) fputs("added\n", added_file);
      fflush(0);
      SHOW("%d %d %d %s %d %d", rand() == draws[drawn++], started == first, ++*level, gi.cvar("rounds", "", 0)->string,
           descriptor, edited);
    })");
  server.run("set rounds 7");
  EXPECT_EQ(show(), "1 1 1 7 6 6");
  EXPECT_THAT(reload(2), AllOf(HasSubstr("Reloaded"), Not(HasSubstr("starting"))));
  EXPECT_EQ(show(), "1 1 2 7 6 9");  // The constant only looks like the two builds' descriptors.
  const std::filesystem::path files = server.folder().path() / "home/puppet/moddata";
  EXPECT_EQ(read_file(files / "log.txt"), "header\nline\nline\n");
  EXPECT_EQ(read_file(files / "raw.txt"), "hll");
  EXPECT_EQ(read_file(files / "added.txt"), "added\n");
  EXPECT_FALSE(std::filesystem::exists(files / "litter.txt"));
  EXPECT_EQ(server.count("starting 2"), 0);
}

TEST_F(ReloadTest, CppKeepsItsObjectsAndRunsNoDestructor) {
  is_cpp = true;
  play(R"(
    #include <functional>
    #include <map>
    #include <memory>
    #include <string>
    #include <vector>
    #include "scaffold.h"
    struct Named { virtual ~Named() { gi.dprintf("destroyed\n"); } virtual int name() { return B; } };
    struct Armed {
    #if B == 2
      virtual int added() { return 0; }
    #endif
      virtual int damage() = 0;
    };
    namespace game {
    struct Rocket : Named, Armed {
    #if B == 2
      virtual int also_added() { return 0; }
      double speed;
    #endif
      int fuel = 0;
      int damage() override { return 100 * B + fuel; }
    };
    }
    struct Score { char padding[B * 8]; int frags; };
    struct Row { std::string name; int cost; };
    inline int& shared_count() { static int count; return count; }
    const std::vector<Row> rows = {{"a name that is too long to fit in place", B}, {"b", 10 * B}};
    std::map<std::string, int (*)()> commands = {{"build", [] { return B; }},
    #if B == 2
      {"added", [] { return 0; }}
    #endif
    };
    std::string motto = "short";
    std::vector<std::unique_ptr<Named>> objects;
    std::map<int, Score> scores;
    std::vector<Score> history;
    std::function<int()> callback;
    Named global;
    Armed* armed;
    const Row* held;
    void verb(const char* word) {
      if (IS("set")) {
        auto rocket = std::make_unique<game::Rocket>();
        rocket->fuel = 7; armed = rocket.get(); objects.push_back(std::move(rocket));
        motto += "er"; scores[1].frags = 3; scores[2].frags = 4; history.resize(3); history[2].frags = 5;
        callback = [n = 6] { return n * B; }; shared_count() = 8; held = &rows[1];
      }
      SHOW("%d %d %s %d %d %d %d %d %d %d %d", objects[0]->name(), armed->damage(), motto.c_str(),
           scores[1].frags + scores[2].frags, history.back().frags, callback(), shared_count(), held->cost,
           int(held - rows.data()), commands["build"](), int(commands.size()));
    })");
  EXPECT_EQ(show("set"), "1 107 shorter 7 5 6 8 10 1 1 1");
  EXPECT_THAT(reload(2), AllOf(HasSubstr("Rocket (+speed)"), HasSubstr("Score")));
  expect_unbroken_on(2);
  EXPECT_EQ(show(), "2 207 shorter 7 5 12 8 20 1 2 2");
  server.run("game_revert");
  EXPECT_EQ(show(), "1 107 shorter 7 5 6 8 10 1 1 1");
  EXPECT_EQ(server.count("destroyed"), 0);
  server.run("killserver");
  EXPECT_EQ(server.count("destroyed"), 2);
}

class WrapperTest : public ReloadTest, public ::testing::WithParamInterface<const char*> {};
INSTANTIATE_TEST_SUITE_P(Reload, WrapperTest, ::testing::Values("-g", "-s"));

TEST_P(WrapperTest, TheInnerLibraryIsReloadedToo) {
  install(compile(R"(
    #include <dlfcn.h>
    #include "bulkhead/game.h"
    static game_export_t own, *inner;
    static void* library;
    static void copy(void) { own.edicts = inner->edicts; own.num_edicts = inner->num_edicts; own.max_edicts = inner->max_edicts; }
    static void init(void) { inner->Init(); copy(); }
    static void shut_down(void) { dlclose(library); }
    game_export_t* GetGameAPI(game_import_t* imports) {
      library = dlopen("puppet/inner.so", RTLD_LAZY);
      inner = ((game_export_t* (*)(game_import_t*))dlsym(library, "GetGameAPI"))(imports);
      own = *inner; own.Init = init; own.Shutdown = shut_down;
      return &own;
    })",
                  1, GetParam()));
  library_name = "base/puppet/inner.so";
  play(R"(
    #define EDICT_FIELDS char added[B * 16]; int (*think)(void);
    #include "scaffold.h"
    int build(void) { return B; }
    void verb(const char* word) { if (IS("set")) edicts[30].think = build; SHOW("%d", edicts[30].think()); })",
       {"+set sv_game_watch 1"});
  EXPECT_EQ(show("set"), "1");
  install(compile(source, 2));
  EXPECT_THAT(server.wait_for("Reloaded game.so"), HasSubstr("edict_s"));
  expect_unbroken_on(2);
  EXPECT_EQ(show(), "2");
  EXPECT_THAT(server.run("game_revert"), HasSubstr("Reverted"));
  expect_unbroken_on(1);
  EXPECT_THAT(server.run("killserver"), Not(HasSubstr("fault")));
}

TEST_F(ReloadTest, ASanitizedModIsReloadedAndStillChecked) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the engine has its own sanitizer";
#endif
  flags += " -fsanitize=address";
  play(R"(
    #define EDICT_FIELDS int added[B];
    #include "scaffold.h"
    int table[4], *block;
    void verb(const char* word) {
      if (IS("overrun")) block[atoi("4")] = 1;
      if (!block) *(block = gi.TagMalloc(4 * sizeof(int), TAG_GAME)) = 0;
      SHOW("%d %d", ++table[1], ++*block);
    })",
       {"+set sv_game_debug 1"});
  for (const int build : {2, 3, 4}) {
    EXPECT_EQ(show(), fmt::format("{0} {0}", build - 1));
    expect_reloaded(build);
  }
  EXPECT_EQ(server.count("AddressSanitizer"), 0);
  server.run("sv overrun");
  server.until([&] { return server.count("ERROR: AddressSanitizer: heap-buffer-overflow") == 1; });
}

}  // namespace
}  // namespace bulkhead::testing
