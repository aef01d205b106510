/* The csv format, with the columns that the user has picked. */
#ifndef MP_REPORT_DUMP_PICKED_H
#define MP_REPORT_DUMP_PICKED_H

#include "report/dump/format.h"

/* It needs the dump's `columns`, and for that of objects its `owners`. */
extern const struct format picked_csv_format;

#endif
