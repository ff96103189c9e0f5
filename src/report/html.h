/* Helpers for self-contained pages. */
#ifndef KAPOK_REPORT_HTML_H
#define KAPOK_REPORT_HTML_H

#include <glib.h>

/* The page up to its heading, with the style of all reports. */
GString *html_begin(const char *title);
GString *html_end(GString *page);

/* Adds the user's text, which stays text in an element or a quoted attribute. Bytes that are not
 * UTF-8 are taken for Latin-1. `length` may be -1. */
void html_text(GString *page, const char *text, gssize length);

#endif
