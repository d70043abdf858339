// The system calls that name a file, carried out in the mod's view of the disk.
#pragma once

#include <filesystem>
#include <string>

#include "host/supervisor/confine/call.h"
#include "host/supervisor/confine/file_view.h"
#include "host/supervisor/confine/files_read.h"
#include "host/supervisor/confine/path_map.h"

namespace bulkhead {

class FileCalls {
 public:
  FileCalls(PathMap map, FileView view, DiskQuota& quota, FileHistory& history, FilesRead& reads,
            const std::filesystem::path& working_folder);

  // The host keeps it, so a standby's must be put back.
  std::string& working_folder() { return working_folder_; }

  // Answers the call, or returns false if it is not about files.
  bool answer(Call& call);

 private:
  // A call whose first path has been read. The calls ending in "at" put a folder's descriptor before each
  // path.
  struct Request {
    Call& call;
    Place place;
    bool at;
    int rest;  // The index of the argument after the path.
  };

  bool answer_without_path(Call& call);
  int locate(Call& call, int index, bool at, Place& place) const;

  void open(const Request& request);
  void copy_library(const Request& request);
  void create(const Request& request);
  void truncate(const Request& request);
  void stat(const Request& request);
  void access(const Request& request);
  void read_link(const Request& request);
  void make_folder(const Request& request);
  void unlink(const Request& request);
  void rename(const Request& request);
  void change_folder(const Request& request);
  void tell_folder(Call& call) const;

  PathMap map_;
  FileView view_;
  DiskQuota& quota_;
  FileHistory& history_;
  FilesRead& reads_;
  std::string working_folder_;
};

}  // namespace bulkhead
