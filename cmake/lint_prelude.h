// Goes before each file that clang-tidy reads. Cap'n Proto 0.9's headers count on a reversed operator== that
// C++20 has since ruled out, and that Clang 16 and later no longer find.
#if defined(__cplusplus) && __clang_major__ >= 16
#include <capnp/common.h>
#if CAPNP_VERSION < 10000
namespace kj {
inline bool operator==(const char* a, const StringPtr& b) { return b == StringPtr(a); }
inline bool operator!=(const char* a, const StringPtr& b) { return b != StringPtr(a); }
}  // namespace kj
#endif
#endif
