// What this build delivers, as an admin meets it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "tests/harness/test_server.h"
#include "tests/support/shell.h"

namespace bulkhead::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::AnyOf;
using ::testing::HasSubstr;
using ::testing::Not;

// Packs into the working directory. The tests ask for Zstandard, which takes a fraction of the time.
std::string cpack(std::string_view options) {
  return fmt::format("'" CPACK_PROGRAM "' --config '" BUILD_DIR "/CPackConfig.cmake' -B \"$PWD\" {}",
                     options);
}

// Starts the server of the tree at `prefix` as a user without privileges, from another folder and through a
// link on the PATH, and joins it.
void expect_to_host(TestServer& server, const fs::path& prefix) {
  const fs::path& folder = server.folder().path();
  fs::permissions(folder, fs::perms::all);
  fs::create_directory(folder / "links");
  fs::permissions(folder / "links", fs::perms::all);
  fs::create_symlink(folder / prefix / "bin/bulkhead-server", folder / "links/q2ded");

  std::vector<std::string> line{fmt::format("PATH={}/links:/usr/bin:/bin", folder.string())};
  if (geteuid() == 0)
    line.insert(line.end(), {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"});
  line.insert(line.end(), {"q2ded", "+set ip 127.0.0.1", "+set port 0", "+set sv_game_timeout 20000"});
  server.use_program("/usr/bin/env");
  server.spawn(line);
  server.wait_for("Playing foundry");

  const TestClient& ann = server.join("ann");
  server.pass_frames(ann, 2);
  EXPECT_TRUE(ann.playing());
  EXPECT_EQ(ann.game, "arena");
  EXPECT_THAT(server.run("path"),
              AllOf(HasSubstr((prefix / "share/bulkhead/arena").string()), Not(HasSubstr(BUILD_DIR "/"))));
  EXPECT_THAT(server.run("game_status"), HasSubstr("seccomp"));
}

TEST(Package, InstalledTreeCanBeMoved) {
  TestServer server;
  ASSERT_TRUE(succeeds(server.folder(), "'" CMAKE_PROGRAM "' --install '" BUILD_DIR "' --prefix here && "
                                        "chmod a+rx here && mv here 'over there'"));
  expect_to_host(server, "over there");

  server.type("sv crash segv");
  server.wait_for("crash.c:");
  server.type("quit");
  EXPECT_EQ(server.wait_for_exit(), 0);
}

TEST(Package, ArchiveHostsTheBundledGameAndNamesItsLibraries) {
  TestServer server;
  ASSERT_TRUE(succeeds(server.folder(), cpack("-G TZST") + " && '" CMAKE_PROGRAM "' -E tar xf *.tar.zst && "
                                                           "mv bulkhead-*/ unpacked && chmod a+rx unpacked"));
  EXPECT_THAT(read_file(server.folder().path() / "unpacked/LIBRARIES.txt"),
              AllOf(HasSubstr("\nbulkhead-server\n"), HasSubstr("libuv.so"), HasSubstr("libdw.so")));
  EXPECT_TRUE(fs::exists(server.folder().path() / "unpacked/share/BulkheadSDK/include/bulkhead/game.h"));
  expect_to_host(server, "unpacked");
}

TEST(Package, ServersDebHostsTheBundledGameAndNeedsNoGraphics) {
  TestServer server;
  const Scratch& folder = server.folder();
  if (!succeeds(folder, "command -v dpkg-shlibdeps && command -v file"))
    GTEST_SKIP() << "needs dpkg-dev and file";
  if (succeeds(folder, "ldd '" BULKHEAD_SERVER "' | grep -v -E '=> (/usr)?/lib' | grep '=>'"))
    GTEST_SKIP() << "this build uses libraries from outside the system";

  ASSERT_TRUE(
      succeeds(folder, cpack("-G DEB -D CPACK_COMPONENTS_ALL=server -D CPACK_DEBIAN_COMPRESSION_TYPE=zstd")));
  ASSERT_TRUE(succeeds(folder,
                       "dpkg-deb --extract bulkhead-server_*.deb root && "
                       "dpkg-deb --field bulkhead-server_*.deb Depends Recommends >depends"));
  const std::string depends = read_file(folder.path() / "depends");
  EXPECT_THAT(depends,
              AllOf(HasSubstr("libuv1"), HasSubstr("libseccomp2"), HasSubstr("libdw1"), HasSubstr("libzip")));
  EXPECT_THAT(depends, Not(AnyOf(HasSubstr("sdl"), HasSubstr("libgl"), HasSubstr("i386"))));
  for (const char* file :
       {"etc/bulkhead/arena.conf", "usr/lib/systemd/system/bulkhead-server@.service",
        "usr/share/man/man6/bulkhead-server.6.gz", "usr/share/doc/bulkhead/docs/server.md"})
    EXPECT_TRUE(fs::exists(folder.path() / "root" / file)) << file;
  expect_to_host(server, "root/usr");
}

}  // namespace
}  // namespace bulkhead::testing
