// Swift cannot call macros.
#define ZLIB_CONST
#include <zlib.h>

static inline int sync_inflate_init(z_stream *stream, int window_bits) { return inflateInit2(stream, window_bits); }
