/* Fixed form: the columns of one line. */
#include "source/reader.h"

typedef struct Fields {
    const char *code, *end;
    int label;
    bool labelled, continuation;
    const char *stray; /* the first character in the label field that cannot be there */
    int padding;       /* columns from the end of the line to the limit */
} Fields;

/* A tab in the margin leads to column 7, or to column 6 if a digit other than 0 follows. */
static Fields split(const Line *line, const char *at, int line_length)
{
    Fields fields = {.end = line->end};
    const char *mark = line->begin + MIN(FIXED_MARGIN - 1, line->end - line->begin);

    for (; at < mark && *at != '\t'; at++) {
        if (g_ascii_isdigit(*at)) {
            fields.label = 10 * fields.label + (*at - '0');
            fields.labelled = true;
        } else if (!is_blank(*at) && !fields.stray) {
            fields.stray = at;
        }
    }
    if (at < line->end && *at == '\t') {
        at++;
        fields.continuation = at < line->end && *at >= '1' && *at <= '9';
        at += fields.continuation;
    } else if (at < line->end) {
        fields.continuation = !is_blank(*at) && *at != '0';
        at++;
    }
    fields.code = at;
    if (line_length != UNLIMITED) {
        int width = MAX(0, line_length - FIXED_MARGIN);
        fields.end = at + MIN(width, line->end - at);
        fields.padding = width - (int)(fields.end - at);
    }
    return fields;
}

static void read_comment(Reader *reader, const Line *line, const char *at)
{
    if (*at == '!')
        sentinel_read(reader, line, at);
}

static void read_code(Reader *reader, const Line *line, const Fields *fields)
{
    Draft *code = &reader->code;
    const char *first = skip_blanks(fields->code, fields->end);

    if (fields->stray && *fields->stray == '!' && !fields->labelled) {
        read_comment(reader, line, fields->stray);
        return;
    }
    if (!fields->labelled && !fields->continuation && !fields->stray) {
        if (first == fields->end || reader_include(reader, line, first, fields->end))
            return;
        if (*first == '!') {
            read_comment(reader, line, first);
            return;
        }
    }
    /* gfortran lets INCLUDE begin in the margin. */
    if ((fields->stray || fields->continuation) &&
        reader_include(reader, line, line->begin, fields->end))
        return;
    if (fields->stray || (fields->continuation && fields->labelled)) {
        reader_begin(reader, line);
        draft_add(code, line, fields->stray ? fields->stray : line->begin, fields->code);
        code->statement.error = fields->stray ? "columns 1 to 5 may hold only a label"
                                              : "a continuation line cannot have a label";
        return;
    }
    if (fields->continuation) {
        reader_continue(reader, line);
    } else {
        reader_begin(reader, line);
        code->statement.label = fields->label;
    }
    bool commented = reader_add(reader, line, fields->code, fields->end) < fields->end;
    if (!commented && !reader->source->options->no_pad_source)
        draft_pad(code, fields->padding);
}

/* Under OpenMP "C$" stands for two blanks if the rest of the margin is in order. */
static void read_conditional(Reader *reader, const Line *line)
{
    Fields fields = split(line, line->begin + 2, reader->source->line_length);

    if (fields.stray || (fields.continuation && fields.labelled))
        return;
    if (skip_blanks(fields.code, fields.end) < fields.end && reader_conditional(reader))
        read_code(reader, line, &fields);
}

void fixed_form_read(Reader *reader, const Line *line)
{
    const char *at = line->begin;

    if (at == line->end)
        return;
    if (*at == 'c' || *at == 'C' || *at == '*' || *at == '!') {
        if (!sentinel_read(reader, line, at) && at + 1 < line->end && at[1] == '$')
            read_conditional(reader, line);
        return;
    }
    if (*at == 'd' || *at == 'D') {
        if (reader->source->options->d_lines_as_code != CHOICE_YES)
            return;
        at++;
    }
    Fields fields = split(line, at, reader->source->line_length);
    read_code(reader, line, &fields);
}
