cmake_minimum_required(VERSION 3.16)
project(MyMod LANGUAGES C)

find_package(BulkheadSDK REQUIRED)

# Makes mymod/game.so in the build directory. Add `FOLDER path` to have it elsewhere.
bulkhead_add_mod(mymod game.c)
target_compile_options(mymod PRIVATE -Wall -Wextra)
