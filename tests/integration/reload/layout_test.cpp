// Structs that change between builds.
#include <algorithm>

#include "fixture.h"
#include "tests/support/chance.h"

namespace bulkhead::testing {
namespace {

TEST_F(ReloadTest, FieldsMoveByNameAndPointersFollow) {
  play(R"(
    #if B == 1
    typedef struct { short ammo[3]; int removed; unsigned bits : 3, more : 5; } gear;
    typedef enum { IDLE, HUNT, FLEE } mood;
    typedef struct node { int value; struct node* next; } node;
    #define EDICT_FIELDS gear gear[2]; float speed; mood mood; int* aim; edict_t* enemy;
    #else
    typedef struct { unsigned added : 4, more : 6, bits : 3; double added_too; long ammo[5]; } gear;
    typedef enum { IDLE, SLEEP, HUNT, FLEE } mood;
    typedef struct node { struct node* next; char added[9]; int value; } node;
    #define EDICT_FIELDS edict_t* enemy; int added; mood mood; int* aim; double speed; gear gear[2];
    #define CLIENT_FIELDS int added[100];
    #endif
    #include "scaffold.h"
    struct { char grows[B * 4]; gear spare; node* list; } level;
    struct text { char grows[B * 4]; int length; char letters[]; }* text;
    gear* chosen;
    node *pool, *pool_end;
    void verb(const char* word) {
      edict_t* e = &edicts[20];
      if (IS("set")) {
        e->gear[1].ammo[2] = -7; e->gear[1].bits = 5; e->gear[1].more = 17; e->speed = 1.5; e->mood = FLEE;
        e->enemy = &edicts[21]; e->enemy->last = 8; e->aim = &e->enemy->last; chosen = &e->gear[1];
        level.spare.ammo[0] = 9;
        for (int i = 1; i <= 2; i++) { node* n = malloc(sizeof *n); n->value = i; n->next = level.list; level.list = n; }
        pool = gi.TagMalloc(3 * sizeof *pool, TAG_LEVEL); pool_end = pool + 3; pool[2].value = 4;
        text = calloc(1, sizeof *text + 6); text->length = 5; strcpy(text->letters, "hello");
        e->inuse = 1; e->solid = SOLID_BBOX; e->s.origin[0] = -200; gi.linkentity(e);
      }
      edict_t* found[4] = {0};
      vec3_t mins = {-210, -10, -10}, maxs = {-190, 10, 10};
      gi.BoxEdicts(mins, maxs, found, 4, AREA_SOLID);
      SHOW("%d %d %d %g %d %d %d, %d %d %d %d %d %s %d", (int)chosen->ammo[2], chosen->bits, chosen->more, e->speed,
           e->mood == FLEE, *e->aim, (int)(e->enemy - edicts), (int)level.spare.ammo[0], level.list->next->value,
           pool_end[-1].value, (int)(pool_end - pool), text->length, text->letters, (int)(found[0] - edicts));
    #if B == 2
      if (IS("added")) gi.dprintf("new: %d\n", e->added + chosen->added + (int)chosen->ammo[4] + clients[0].added[99] + level.list->added[8]);
    #endif
    })");
  const std::string state = "-7 5 17 1.5 1 8 21, 9 1 4 3 5 hello 20";
  EXPECT_EQ(show("set"), state);
  EXPECT_THAT(reload(2), AllOf(HasSubstr("structs changed: "), HasSubstr("edict_s (+added)"),
                               HasSubstr("gear (+added +added_too -removed)")));
  expect_unbroken_on(2);
  EXPECT_EQ(show(), state);
  EXPECT_THAT(server.run("sv added"), HasSubstr("new: 0"));
  expect_reloaded(1);
  EXPECT_EQ(show(), state);

  const TestClient& bob = server.join("bob");
  server.pass_frames(bob, 2);
  EXPECT_EQ(bob.frame().player.stats[kStatBuild], 1);
}

TEST_F(ReloadTest, CppFieldsMoveBetweenBasesAndMemberPointersFollow) {
  is_cpp = true;
  flags += " -DARGUMENT=";
  play(R"(
    #include <list>
    #if B == 1
    struct Thing { int id; };
    struct Monster : Thing {
      int health, armor; struct { int ammo; }; union { int count; float wait; };
    #else
    struct Thing { int id, health; };
    struct Monster : Thing {
      int shield, armor; struct { int added, ammo; }; union { int style; int count; float wait; };
      virtual int idle() { return 0; }
    #endif
      virtual int walk() { return 1; }
      virtual int attack() { return 2 * B; }
      int plain() { return 3 * B; }
    };
    struct Pair { int values[B], last; };
    Monster* monster; int (Monster::*state)(), (Monster::*other)(); int Monster::*field;
    std::list<Pair> pairs;
    int count(ARGUMENT) { static int calls; return ++calls; }
    void verb(const char* word) {
      if (IS("set")) {
        monster = new Monster(); monster->health = 100; monster->armor = 50; monster->ammo = 7; monster->count = 8;
        state = &Monster::attack; other = &Monster::plain; field = &Monster::armor; pairs.push_back({{}, 9});
      }
      SHOW("%d %d %d %d %d %d %d %d", monster->health, monster->*field, monster->ammo, monster->count,
           (monster->*state)(), (monster->*other)(), pairs.back().last, count());
    })");
  EXPECT_EQ(show("set"), "100 50 7 8 2 3 9 1");
  flags = "-g -O1 -DARGUMENT='int unused = 0'";
  expect_reloaded(2);
  EXPECT_EQ(show(), "100 50 7 8 4 6 9 2");
}

// Each build has some of the same fields, in its own order and widths, and fills those that are zero.
TEST_F(ReloadTest, AnyOrderOfFieldsKeepsEveryValue) {
  constexpr int kBuilds = 6, kFields = 14;
  constexpr std::string_view kTypes[] = {"signed char", "short", "int", "long", "float", "double"};
  Chance chance(5);
  std::string text;
  std::vector<std::vector<int>> fields(kBuilds + 1);
  for (int build = 1; build <= kBuilds; build++) {
    for (int field = 0; field < kFields; field++) {
      if (!chance.one_in(4))
        fields[build].insert(fields[build].begin() + chance.below(fields[build].size() + 1), field);
    }
    std::string declarations, statements;
    for (const int field : fields[build]) {
      const bool is_bits = field % 3 != 0 && chance.one_in(4);
      declarations +=
          fmt::format("{} f{}{};", is_bits ? "int" : kTypes[chance.below(std::size(kTypes))], field,
                      is_bits          ? fmt::format(":{}", 8 + chance.below(9))
                      : field % 3 == 0 ? "[2]"
                                       : "");
      const std::string place = fmt::format("p->f{}{}", field, field % 3 == 0 ? "[1]" : "");
      const bool was_there = std::ranges::count(fields[build - 1], field) > 0;
      statements += fmt::format("wrong += {0} != {1}; {0} = {2} - n;", place,
                                was_there ? fmt::format("{} - n", 20 + field) : "0", 20 + field);
    }
    text += fmt::format("#if B == {}\n#define FIELDS {}\n#define CHECKS {}\n#endif\n", build, declarations,
                        statements);
  }
  play(text + R"(
    typedef struct { FIELDS } sample;
    #define EDICT_FIELDS sample nested[2];
    #include "scaffold.h"
    sample global, *block;
    void verb(const char* word) {
      if (!block) block = calloc(3, sizeof *block);
      sample* all[] = {&global, &block[2], &edicts[40].nested[1]};
      int wrong = 0;
      for (int n = 0; n < 3; n++) { sample* p = all[n]; CHECKS }
      SHOW("%d wrong", wrong);
    })");
  EXPECT_EQ(show(), "0 wrong");
  for (int build = 2; build <= kBuilds; build++) {
    EXPECT_THAT(reload(build), HasSubstr("Reloaded"));
    EXPECT_EQ(show(), "0 wrong") << "build " << build << " of\n" << text;
  }
}

struct Misfit {
  const char *name, *why, *source;
  const char* flags = "-g -O1";
  bool is_cpp = false;
};

void PrintTo(const Misfit& misfit, std::ostream* out) { *out << misfit.name; }

const Misfit kMisfits[] = {
    {"LostFunction", R"(edicts\[20\].think points to the function explode, which the new build lacks)", R"(
      #define EDICT_FIELDS void (*think)(void);
      #include "scaffold.h"
      #if B == 1
      void explode(void) { frames = 0; }
      void frame(void) { edicts[20].think = explode; }
      #endif)"},
    {"LostVariable", "aim points to the variable target, which the new build lacks", R"(
      int* aim;
      #if B == 1
      int target;
      void frame(void) { aim = &target; }
      #endif)"},
    {"LostField", R"(aim points to edicts\[3\].gone, which the new build lacks)", R"(
      #if B == 1
      #define EDICT_FIELDS int gone;
      #endif
      #include "scaffold.h"
      int* aim;
      #if B == 1
      void frame(void) { aim = &edicts[3].gone; }
      #endif)"},
    {"InsertedRow", R"(held points to items\[0\], and row 1 \("bow"\) is now row 2)", R"(
      struct item { const char* name; } items[] = {{"axe"},
      #if B == 2
        {"cap"},
      #endif
        {"bow"}}, *held;
      void frame(void) { held = items; })"},
    {"NarrowedValue", "score is 300, which its new type cannot hold", R"(
      #if B == 1
      int score;
      #else
      char score;
      #endif
      void frame(void) { score = 300; })"},
    {"ChangedKind", "owner holds a value, and its type has changed", R"(
      #if B == 1
      int owner;
      void frame(void) { owner = 3; }
      #else
      edict_t* owner;
      #endif)"},
    {"ShrunkArray", R"(scores\[4\] is in use, and the array now has only 4 elements)",
     "int scores[8 / B]; void frame(void) { scores[8 / B - 1] = 1; }"},
    {"UntypedBlock", "hidden points to a block that may hold a secret", R"(
      typedef struct { int values[5 + B]; } secret;
      void* hidden;
      void frame(void) { if (!hidden) hidden = calloc(2, sizeof(secret)); ((secret*)hidden)->values[1] = 1; })"},
    {"StructInBytes", "first points to a secret at pool, which is not declared as one", R"(
      typedef struct { int values[5 + B]; } secret;
      char pool[256];
      secret* first;
      void frame(void) { first = (secret*)pool; })"},
    {"ChangedUnion", "either holds a value", R"(
      union { struct { char padding[B]; char value; } one; int other; } either;
      void frame(void) { either.other = 1; })"},
    {"TextAfterAStruct", "or else to one with text after it", R"(
      struct note { int fields[B], length; }* note;
      void frame(void) { if (!note) strcpy((char*)((note = calloc(1, sizeof *note + 16)) + 1), "fifteen letters"); })"},
    {"SharedPrefix", "may hold a rocket", R"(
      struct thing { int kind, age; }* thing;
      struct rocket { int kind, age, added[B], damage; };
      void frame(void) { if (!thing) thing = calloc(1, sizeof(struct rocket)); ((struct rocket*)thing)->damage = 1; })"},
    {"AddedLambda", "lambda.*cannot be told for sure", R"(
      int (*think)();
      void frame() {
      #if B == 2
        if (frames < 0) think = [] { return 2; }; else
      #endif
        think = [] { return 1; };
      })",
     "-g -O1", true},
    {"ChangedCapture", "_Function_handler.*cannot be told for sure", R"(
      #include <functional>
      std::function<int()> later;
      void frame() {
      #if B == 1
        later = [damage = frames] { return damage; };
      #else
        later = [kick = 1, damage = frames] { return kick + damage; };
      #endif
      })",
     "-g -O1", true},
    {"VirtualBase", "base points into a Last, which has changed and has a virtual base", R"(
      struct Base { int id = 1; virtual ~Base() {} };
      struct Middle : virtual Base {};
      struct Last : Middle { int added[B * 4]; };
      Base* base;
      void frame() { if (!base) base = new Last; })",
     "-g -O1", true},
    {"HashedAddress", R"(hash table has the address of edicts\[3\])", R"(
      #define EDICT_FIELDS int added[B * 2];
      #include <unordered_map>
      #include "scaffold.h"
      std::unordered_map<edict_t*, int> scores;
      void frame() { scores[&edicts[3]]++; })",
     "-g -O1", true},
    {"Deque", "queue.* holds a value", R"(
      #include <deque>
      struct Shot { int values[B]; };
      std::deque<Shot> queue;
      void frame() { queue.emplace_back(); })",
     "-g -O1", true},
    {"NoDebugInformation", "build with -g", R"(
      #define CLIENT_FIELDS int added[B * 2];
      #include "scaffold.h")",
     "-O1"},
    {"Stripped", "is stripped of its symbols", "", "-O1 -s"},
    {"Thread", "the mod has threads", R"(
      #include <pthread.h>
      #include <unistd.h>
      void* wait_for_ever(void* unused) { for (;;) pause(); }
      void init(void) { pthread_t thread; pthread_create(&thread, 0, wait_for_ever, 0); })"},
};

class MisfitTest : public ReloadTest, public ::testing::WithParamInterface<Misfit> {};
INSTANTIATE_TEST_SUITE_P(Reload, MisfitTest, ::testing::ValuesIn(kMisfits));

TEST_P(MisfitTest, IsNamedAndTheLevelRestartsOnTheNewBuild) {
  flags = GetParam().flags;
  is_cpp = GetParam().is_cpp;
  play(GetParam().source);
  expect_restarted(reload(2), GetParam().why);
  EXPECT_EQ(server.count("game fault"), 0);
}

TEST_F(ReloadTest, InspectPrintsFieldsByName) {
  play(R"(
    typedef enum { IDLE, HUNT } mood;
    #define EDICT_FIELDS const char* name; void (*think)(void); edict_t* enemy; mood mood; struct item* item; char* wild; struct { int ammo[9]; } gear;
    #include "scaffold.h"
    struct item { int cost; } items[3];
    void frame(void) {
      edict_t* e = &edicts[1];
      e->name = "a\nb"; e->think = frame; e->enemy = &edicts[7]; e->mood = HUNT; e->item = &items[2];
      e->wild = (char*)0x123456789ab0; e->gear.ammo[8] = 4; e->s.origin[1] = 2.5;
    })");
  const std::string text = server.run("game_inspect 1");
  for (const char* line :
       {"Entity 1 (edict_s)", "  s.origin = 0 2.5 0\n", "  name = \"a\\x0ab\"\n", "  think = frame\n",
        "  enemy = entity 7\n", "  mood = HUNT\n", "  item = &items[2]\n", "  wild = 0x123456789ab0\n",
        "  gear.ammo[8] = 4\n", "Its client (gclient_s):\n", "  ps.stats[21] = 1\n"})
    EXPECT_THAT(text, HasSubstr(line));
  EXPECT_THAT(text, Not(HasSubstr("last")));
  EXPECT_THAT(server.run("game_inspect 64"), HasSubstr("the mod has entities 0 to 63"));
  for (const char* bad : {"-1", "one", "99999999999"})
    EXPECT_THAT(server.run(fmt::format("game_inspect {}", bad)), HasSubstr("is no entity's number"));

  install(compile(source, 1, "-g0"));
  server.run("game_restart");
  EXPECT_THAT(server.run("game_inspect 1"), HasSubstr("build it with -g"));
}

}  // namespace
}  // namespace bulkhead::testing
