#include "report/html.h"

#include <string.h>

static const char style[] =
    ":root{color-scheme:light dark;--parallel:light-dark(#17702f,#63d083);"
    "--nested:light-dark(#1d62b4,#7db4f5);--serial:light-dark(#a84300,#f5a55e);"
    "--faint:#80808026;--mark:#e6c20040}"
    "body{font:15px/1.45 system-ui,sans-serif;margin:1.5rem}"
    "h2{font-size:1.15rem;margin:1.6rem 0 .4rem;overflow-wrap:anywhere}"
    "table{border-collapse:collapse}"
    "th,td{text-align:left;vertical-align:top;padding:.15rem .9rem .15rem 0;"
    "border-bottom:1px solid var(--faint)}"
    "label{margin:0 1rem 0 .2rem}"
    ".parallel{--status:var(--parallel)}.nested{--status:var(--nested)}"
    ".serial{--status:var(--serial)}b{color:var(--status)}"
    "#parallel:not(:checked)~table .parallel,#nested:not(:checked)~table .nested,"
    "#serial:not(:checked)~table .serial{display:none}"
    "section{content-visibility:auto;contain-intrinsic-size:auto 3000px}"
    ".panes{display:flex;gap:1rem;align-items:flex-start}"
    ".code{flex:1;min-width:0;overflow:auto;font:13px/1.4 ui-monospace,monospace;"
    "border:1px solid var(--faint)}"
    ".generated{position:sticky;top:0;max-height:98vh}"
    ".code "
    "p{margin:0;white-space:pre-wrap;overflow-wrap:anywhere;padding-left:6ch;text-indent:-6ch;"
    "min-height:1.4em;scroll-margin:20vh}"
    ".code p::before{content:attr(data-n);display:inline-block;width:5ch;margin-right:1ch;"
    "text-align:right;text-indent:0;opacity:.6}"
    ".added{background:var(--faint)}:target{background:var(--mark)}"
    ".loop{position:relative}"
    ".loop::before{content:'';position:absolute;inset:2px auto 2px calc(2px + var(--depth)*5px);"
    "margin-left:-40px;width:3px;border:2px solid var(--status);border-right:0}"
    ".code:not(.generated){padding-left:40px}"
    "aside{font:13px/1.4 system-ui,sans-serif;padding:.2rem .6rem;background:var(--faint);"
    "scroll-margin:20vh}"
    ".number{text-align:right;font-variant-numeric:tabular-nums}"
    ".share{min-width:5rem;background:linear-gradient(90deg,var(--status) var(--share),"
    "var(--faint) 0) 0 1.4rem/calc(100% - .9rem) 3px no-repeat}"
    ".ask{margin:.3rem 0;padding:.2rem .6rem;background:var(--mark)}"
    "pre{margin:.2rem 0;user-select:all;font-weight:bold}"
    "figure{display:inline-block;vertical-align:top;margin:.4rem 1.2rem .4rem 0;max-width:15rem}"
    "figcaption{font-size:13px}svg{display:block;font:11px system-ui,sans-serif}"
    "svg rect{stroke:#333;stroke-width:.6}svg text{text-anchor:middle;fill:#111}"
    "@media(max-width:900px){.panes{display:block}}";

void html_text(GString *page, const char *text, gssize length)
{
    const char *end = text + (length < 0 ? strlen(text) : (size_t)length);

    while (text < end) {
        gunichar c = *text ? g_utf8_get_char_validated(text, end - text) : 0;
        gboolean valid = g_unichar_validate(c);
        c = valid ? c : (guchar)*text;
        text = valid ? g_utf8_next_char(text) : text + 1;
        if (c != '\t' && g_unichar_iscntrl(c))
            g_string_append_c(page, '?');
        else if (c < 0x80 && strchr("<>&\"'", (int)c))
            g_string_append_printf(page, "&#%u;", c);
        else
            g_string_append_unichar(page, c);
    }
}

GString *html_begin(const char *title)
{
    GString *page = g_string_new(NULL);

    g_string_printf(page,
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width\">\n"
                    "<title>%s</title>\n<style>%s</style>\n<h1 id=\"top\">%s</h1>\n",
                    title, style, title);
    return page;
}

GString *html_end(GString *page)
{
    return g_string_append(page, "</html>\n");
}
