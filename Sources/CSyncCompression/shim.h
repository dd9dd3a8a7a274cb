#define ZLIB_CONST
#include <brotli/decode.h>
#include <zlib.h>
#include <zstd.h>

// Swift cannot call macros.
static inline int sync_inflate_init(z_stream *stream, int window_bits) { return inflateInit2(stream, window_bits); }
