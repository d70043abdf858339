#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <set>
#include <thread>

#include "probe.h"

namespace bulkhead::probe {
namespace {

#ifdef __i386__
constexpr int kStatAtCall = SYS_fstatat64;
#else
constexpr int kStatAtCall = SYS_newfstatat;
#endif

std::string read_and_close(int fd) {
  if (fd < 0) return last_error();
  char text[64];
  const ssize_t size = read(fd, text, sizeof text);
  close(fd);
  return {text, static_cast<std::size_t>(size > 0 ? size : 0)};
}

// write PATH MODE TEXT
std::string write_file(const Words& w) {
  FILE* file = std::fopen(w[1].c_str(), w[2].c_str());
  if (file == nullptr) return last_error();
  std::fputs(w[3].c_str(), file);
  return outcome(std::fclose(file));
}

// read_at FOLDER PATH
std::string read_at(const Words& w) {
  const int folder = open(w[1].c_str(), O_RDONLY | O_DIRECTORY);
  return folder < 0 ? last_error() : read_and_close(openat(folder, w[2].c_str(), O_RDONLY));
}

// The flag makes some sandboxes take it for an fstat.
std::string describe(const Words& w) {
  struct stat status {};
  if (fstatat(AT_FDCWD, w[1].c_str(), &status, AT_EMPTY_PATH) != 0) return last_error();
  return S_ISDIR(status.st_mode) ? "folder" : std::to_string(status.st_size) + " bytes";
}

// Reads the folder twice, to show that rewinding works.
std::string list(const Words& w) {
  const int fd = open(w[1].c_str(), O_RDONLY | O_DIRECTORY);
  DIR* folder = fd < 0 ? nullptr : fdopendir(fd);
  if (folder == nullptr) return last_error();
  while (readdir(folder) != nullptr) continue;
  rewinddir(folder);
  std::multiset<std::string> names;
  while (const dirent* entry = readdir(folder)) {
    if (entry->d_name[0] != '.')
      names.insert(entry->d_name + std::string(entry->d_type == DT_DIR ? "/" : ""));
  }
  closedir(folder);
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? "" : " ") + name;
  return text;
}

std::string real_path(const Words& w) {
  char path[PATH_MAX];
  return realpath(w[1].c_str(), path) != nullptr ? path : last_error();
}

std::string temporary_file(const Words&) {
  FILE* file = std::tmpfile();
  if (file == nullptr) return last_error();
  std::fputs("scratch", file);
  std::fseek(file, 0, SEEK_SET);
  return read_and_close(dup(fileno(file)));
}

// hour ZONE: the hour there when the epoch began
std::string hour(const Words& w) {
  setenv("TZ", w[1].c_str(), 1);
  const time_t epoch = 0;
  return std::to_string(std::localtime(&epoch)->tm_hour);
}

// load LIBRARY [FUNCTION]
std::string load(const Words& w) {
  void* library = dlopen(w[1].c_str(), RTLD_NOW | (w.size() > 2 ? RTLD_LOCAL : RTLD_GLOBAL));
  if (library == nullptr) return dlerror();
  return w.size() > 2 ? reinterpret_cast<const char* (*)()>(dlsym(library, w[2].c_str()))() : "ok";
}

// sql DATABASE STATEMENTS: the last value selected. Needs `load` of SQLite first.
std::string sql(const Words& w) {
  using OnRow = int (*)(void*, int, char**, char**);
  const auto open = reinterpret_cast<int (*)(const char*, void**)>(dlsym(RTLD_DEFAULT, "sqlite3_open"));
  const auto run = reinterpret_cast<int (*)(void*, const char*, OnRow, void*, char**)>(
      dlsym(RTLD_DEFAULT, "sqlite3_exec"));
  const auto close = reinterpret_cast<int (*)(void*)>(dlsym(RTLD_DEFAULT, "sqlite3_close"));
  const OnRow keep = [](void* result, int, char** values, char**) {
    *static_cast<std::string*>(result) = values[0];
    return 0;
  };
  void* database = nullptr;
  std::string result;
  char* error = nullptr;
  if (open(w[1].c_str(), &database) != 0) return "cannot open";
  if (run(database, w[2].c_str(), keep, &result, &error) != 0) result = error;
  close(database);
  return result;
}

// hold PATH r|w: the descriptor, which stays open. A PATH of "" makes a temporary file.
std::string hold(const Words& w) {
  const int fd = w[1].empty() ? open("/tmp", O_RDWR | O_TMPFILE, 0600)
                              : open(w[1].c_str(), w[2] == "r" ? O_RDONLY : O_RDWR | O_CREAT, 0600);
  return fd < 0 ? last_error() : std::to_string(fd);
}

// grow DESCRIPTOR CALL SIZE: lengthens the file to SIZE
std::string grow(const Words& w) {
  const int fd = std::stoi(w[1]);
  const off_t size = std::stol(w[3]);
  if (w[2] == "ftruncate") return outcome(ftruncate(fd, size));
  if (w[2] == "pwrite") return outcome(pwrite(fd, "x", 1, size - 1));
  if (w[2] == "fallocate") return outcome(fallocate(fd, FALLOC_FL_KEEP_SIZE, 0, size));
  for (off_t at = 0; (at = lseek(fd, 0, SEEK_END)) < size;) {
    std::string text(std::min<off_t>(size - at, 1 << 16), 'x');
    const iovec piece{text.data(), text.size()};
    if ((w[2] == "writev" ? writev(fd, &piece, 1) : write(fd, text.data(), text.size())) < 0)
      return last_error();
  }
  return "ok";
}

// flood THREADS: each makes files, and writes to all of its own until they are refused
std::string flood(const Words& w) {
  const auto run = [](int thread) {
    Words files;
    for (int i = 0; i < 8; ++i) {
      const std::string fd = hold({"", std::to_string(thread * 8 + i), "w"});
      if (fd[0] != 'E') files.push_back(fd);
      for (const std::string& file : files) grow({"", file, "write", std::to_string(20'000 << i)});
    }
  };
  std::vector<std::jthread> threads(std::stoi(w[1]));
  for (int i = 0; i < std::ssize(threads); ++i) threads[i] = std::jthread(run, i);
  return "ok";
}

std::string map_file(const Words& w) {
  return mmap(nullptr, 1, PROT_READ, MAP_PRIVATE, std::stoi(w[1]), 0) == MAP_FAILED ? last_error() : "ok";
}

// post DESCRIPTOR: sends it into a socket that nobody reads
std::string post(const Words& w) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) return last_error();
  const int fd = std::stoi(w[1]);
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof fd)]{};
  iovec payload{ends, 1};
  const msghdr message{nullptr, 0, &payload, 1, control, sizeof control, 0};
  cmsghdr* header = CMSG_FIRSTHDR(&message);
  header->cmsg_len = CMSG_LEN(sizeof fd);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(header), &fd, sizeof fd);
  return outcome(sendmsg(ends[0], &message, 0));
}

std::string bad_pointers(const Words&) {
  const std::string reading = outcome(syscall(SYS_openat, AT_FDCWD, 8L, O_RDONLY));
  return reading + " " + outcome(syscall(kStatAtCall, AT_FDCWD, ".", -8L, 0));
}

}  // namespace

Commands file_commands() {
  return {
      {"read", [](const Words& w) { return read_and_close(open(w[1].c_str(), O_RDONLY)); }},
      {"write", write_file},
      {"read_at", read_at},
      {"stat", describe},
      {"list", list},
      {"realpath", real_path},
      {"tmpfile", temporary_file},
      {"hour", hour},
      {"load", load},
      {"sql", sql},
      {"bad_pointers", bad_pointers},
      {"hold", hold},
      {"grow", grow},
      {"flood_files", flood},
      {"map_file", map_file},
      {"post", post},
      {"release", [](const Words& w) { return outcome(close(std::stoi(w[1]))); }},
      {"writable", [](const Words& w) { return outcome(access(w[1].c_str(), W_OK)); }},
      {"mkdir", [](const Words& w) { return outcome(mkdir(w[1].c_str(), 0777)); }},
      {"chdir", [](const Words& w) { return outcome(chdir(w[1].c_str())); }},
      {"remove", [](const Words& w) { return outcome(std::remove(w[1].c_str())); }},
      {"rename", [](const Words& w) { return outcome(std::rename(w[1].c_str(), w[2].c_str())); }},
      {"link", [](const Words& w) { return outcome(link(w[1].c_str(), w[2].c_str())); }},
      {"symlink", [](const Words& w) { return outcome(symlink(w[1].c_str(), w[2].c_str())); }},
      {"fchmod", [](const Words& w) { return outcome(fchmod(open(w[1].c_str(), O_RDONLY), 0777)); }},
  };
}

}  // namespace bulkhead::probe
