cmake_minimum_required(VERSION 3.16)
project(Speedometer LANGUAGES C)

find_package(BulkheadSDK REQUIRED)

# Makes speedometer/cgame.so in the build directory. Copy it into a mod's folder, or name that with `FOLDER path`.
bulkhead_add_cgame(speedometer cgame.c)
target_compile_options(speedometer PRIVATE -Wall -Wextra)
