/* Helpers for reports in JSON. */
#ifndef KAPOK_REPORT_JSON_H
#define KAPOK_REPORT_JSON_H

#include "base/diagnostics.h"

#include <glib.h>
#include <jansson.h>

/* Null for NULL. Bytes that are not UTF-8 are taken for Latin-1. */
json_t *report_json_string(const char *text);

/* {"file", "line"} */
json_t *report_json_place(Position position);

/* Consumes the value. */
GString *report_json_text(json_t *value);

#endif
