/* A seek loses the calls that were made in the chunks that it passes over. Owners and users' lines
 * seldom need them: only if a function that was entered back then is a library's or a wrapper. So
 * the reader watches for that, and only then goes back and follows all calls. */
#ifndef MP_READER_CATCH_UP_H
#define MP_READER_CATCH_UP_H

#include "reader/stream.h"

/* Between decoding a row group and expanding it, if its stream has lost calls to a seek. */
bool mp_catch_up_if_needed(struct mp_stream *stream, struct memprof_error *error);

#endif
