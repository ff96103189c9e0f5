#include "report/figure.h"

#include "report/html.h"

#include <inttypes.h>

enum { SMALLEST_LABELLED = 14 };

void figure_box(GString *html, Box box, int64_t colour, const char *label)
{
    g_string_append_printf(html,
                           "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" "
                           "fill=\"hsl(%d,%d%%,80%%)\"/>",
                           box.x, box.y, box.width, box.height, (int)((colour * 67 + 200) % 360),
                           colour == UNCOLOURED ? 0 : 65);
    if (label && MIN(box.width, box.height) >= SMALLEST_LABELLED)
        g_string_append_printf(html, "<text x=\"%.1f\" y=\"%.1f\">%s</text>", box.x + box.width / 2,
                               box.y + box.height / 2 + 4, label);
}

void figure_numbered_box(GString *html, Box box, int64_t number)
{
    g_autofree char *label = g_strdup_printf("%" PRId64, number);

    figure_box(html, box, number, label);
}

void figure_open(GString *html, const char *title)
{
    g_string_append_printf(
        html, "<figure><svg width=\"%d\" height=\"%d\" role=\"img\" aria-label=\"%s\">",
        FIGURE_SIZE, FIGURE_SIZE, title);
}

void figure_close(GString *html, const char *subject, const char *key)
{
    g_string_append(html, "</svg><figcaption>");
    html_text(html, subject, -1);
    g_string_append_printf(html, " %s</figcaption></figure>", key);
}
