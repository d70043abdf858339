#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <set>

#include "probe.h"

namespace bulkhead::probe {
namespace {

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
  DIR* folder = opendir(w[1].c_str());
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
  std::rewind(file);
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

std::string bad_pointers(const Words&) {
  const std::string reading = outcome(syscall(SYS_openat, AT_FDCWD, 8L, O_RDONLY));
  return reading + " " + outcome(syscall(SYS_newfstatat, AT_FDCWD, ".", -8L, 0));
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
