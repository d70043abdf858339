set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -g1 -DNDEBUG")

# A fused multiply-add rounds once where the real engines round twice, and clients would mispredict.
add_compile_options(-Wall -Wextra -Werror -ffp-contract=off -fno-math-errno)

if(BULKHEAD_I386)
  # SSE rounds as the 64-bit build does. Old mods keep the stack aligned to 4 bytes only, and enter the engine by
  # imports, by the C functions that it defines and by signals, so every function aligns the stack for itself.
  add_compile_options(-msse2 -mfpmath=sse $<IF:$<CXX_COMPILER_ID:GNU>,-mincoming-stack-boundary=2,-mstackrealign>)
  add_compile_definitions(_FILE_OFFSET_BITS=64)
  # For a source that needs tail calls, which a function that has aligned the stack cannot make.
  set(BULKHEAD_TAIL_CALLS $<IF:$<CXX_COMPILER_ID:GNU>,-mpreferred-stack-boundary=2,-mno-stackrealign>)
endif()

if(BULKHEAD_SANITIZE)
  add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
  # The sanitizers make GCC see this where it is not, in KJ. Other builds still check for it.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endif()

if(BULKHEAD_FUZZ)
  add_compile_options(-g1 -fsanitize=fuzzer-no-link)
endif()

# bulkhead_batch(TARGET) compiles a dozen of its sources at a time if BULKHEAD_UNITY is on, since most of a compiler's
# time goes on headers. Names that are local to a file must therefore differ within a target.
function(bulkhead_batch target)
  if(BULKHEAD_UNITY)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
    # GCC takes a batch's members for headers. The linter keeps anonymous namespaces out of the real ones.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  endif()
endfunction()
