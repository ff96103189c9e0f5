/* Small square drawings with a caption, in HTML. */
#ifndef KAPOK_REPORT_FIGURE_H
#define KAPOK_REPORT_FIGURE_H

#include <glib.h>
#include <stdint.h>

enum { FIGURE_SIZE = 120, UNCOLOURED = -1 };

typedef struct Box {
    double x, y, width, height;
} Box;

void figure_open(GString *html, const char *title);
/* Boxes with one number have one colour. The label, which may be NULL, is shown if it fits. */
void figure_box(GString *html, Box box, int64_t colour, const char *label);
void figure_numbered_box(GString *html, Box box, int64_t number);
/* The caption is `subject`, which may hold the user's text, and then `key`. */
void figure_close(GString *html, const char *subject, const char *key);

#endif
