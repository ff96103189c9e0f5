#include "check/fix.h"

#include "syntax/directive.h"

#include <string.h>

typedef VEC(const Fix *) FixList;

typedef struct Mending {
    Arena *arena;
    const SourceFile *source;
    bool *dropped;         /* by byte of the saved text */
    const char **inserted; /* before each byte, and at the end */
} Mending;

/* Of one of the statement's lines, in the saved text. */
static const char *line_start(const SourceFile *source, const SourceStatement *statement, int line)
{
    const char *at = source->saved + statement->origin.saved_begin;

    for (; line > statement->origin.position.line && at < source->saved + source->saved_length;
         at++)
        line -= *at == '\n' || (*at == '\r' && at[1] != '\n');
    return at;
}

/* Where a character of a directive is in the saved text; -1 if it is not there as it was read. */
static int saved_offset(const SourceFile *source, const SourceStatement *statement, int offset)
{
    Position position = source_position(statement, offset);
    const char *line = line_start(source, statement, position.line);

    if (!g_str_equal(position.file, source->path) || position.column < 1 ||
        (size_t)position.column > strcspn(line, "\r\n") ||
        line[position.column - 1] != statement->text[offset])
        return -1;
    return (int)(line - source->saved) + position.column - 1;
}

static bool can_make(const Fix *fix)
{
    const SourceFile *source = fix->unit->tree->source;
    const SourceStatement *statement = fix->directive->source;

    if (!source->saved || source->needs_expansion || statement->origin.included ||
        !statement->origin.in_saved)
        return false;
    for (int offset = 0; offset < statement->length; offset++)
        if (!g_ascii_isspace(statement->text[offset]) &&
            saved_offset(source, statement, offset) < 0)
            return false;
    return true;
}

/* In the case of the directive's first letter. */
static const char *spell(Arena *arena, const Fix *fix)
{
    const char *text = fix->directive->source->text;
    char *clause = arena_printf(arena, "%s%s)", fix->clause, fix->variable);

    for (char *at = clause; g_ascii_isupper(text[strspn(text, " \t")]) && *at; at++)
        *at = g_ascii_toupper(*at);
    return clause;
}

void fixes_announce(Checker *checker, FindingList findings)
{
    VEC_EACH (finding, findings) {
        Fix *fix = &(*finding)->fix;
        if (!fix->directive)
            continue;
        bool possible = can_make(fix);
        check_note(checker, *finding, stmt_position(fix->directive), "%s mends it%s",
                   spell(checker->arena, fix), possible ? " (--fix)" : "");
        fix->directive = possible ? fix->directive : NULL;
    }
}

static void drop(const Mending *mending, const SourceStatement *statement, int begin, int end)
{
    for (int offset = begin; offset < end; offset++) {
        int place = saved_offset(mending->source, statement, offset);
        if (place >= 0)
            mending->dropped[place] = true;
    }
}

/* The offset of the blanks, with one comma among them, that come before an offset. */
static int separator_before(const char *text, int offset)
{
    while (offset > 0 && (text[offset - 1] == ' ' || text[offset - 1] == ','))
        offset--;
    return offset;
}

static bool is_moved(const Expr *item, FixList fixes)
{
    VEC_EACH (fix, fixes)
        if (item && item->kind == EXPR_NAME && item->name == (*fix)->variable)
            return true;
    return false;
}

static void drop_moved_items(const Mending *mending, const SourceStatement *statement,
                             const Clause *clause, FixList fixes)
{
    const char *text = statement->text;
    int kept = 0, moved = 0;

    VEC_EACH (item, clause->items) {
        if (!is_moved(*item, fixes)) {
            kept++;
            continue;
        }
        int begin = (*item)->offset, end = begin + (int)strcspn(text + begin, ",)");
        moved++;
        if (kept)
            begin = separator_before(text, begin);
        else
            end += (int)strspn(text + end, ", ");
        drop(mending, statement, begin, end);
    }
    if (moved && !kept)
        drop(mending, statement, separator_before(text, clause->offset),
             clause->offset + (int)strcspn(text + clause->offset, ")") + 1);
}

static const char *continuation(Arena *arena, const SourceFile *source, const Stmt *directive)
{
    const char *line = line_start(source, directive->source, stmt_position(directive).line);
    const char *ending = line + strcspn(line, "\r\n");
    const char *newline = *ending != '\r' ? "\n" : ending[1] == '\n' ? "\r\n" : "\r";
    Dialect dialect = directive->directive->dialect;
    int indent = (int)strspn(line, " \t");
    int sentinel = (int)strlen(dialect_name(dialect));

    return arena_printf(arena, "%s%s%.*s&", source->form == FORM_FREE ? " &" : "", newline,
                        indent + sentinel, line);
}

static void append_clauses(const Mending *mending, FixList fixes)
{
    const SourceFile *source = mending->source;
    const Stmt *directive = fixes.items[0]->directive;
    const SourceStatement *statement = directive->source;
    int last = statement->length - 1, limit = source->form == FORM_FREE ? 98 : 72;
    bool needs_commas =
        directive->directive->dialect == DIALECT_HPF ||
        (directive->directive->dialect == DIALECT_SGI && directive->directive->clauses.count);
    const char *added = "", *turn = continuation(mending->arena, source, directive);

    while (g_ascii_isspace(statement->text[last]))
        last--;
    int column = source_position(statement, last).column;
    int place = saved_offset(source, statement, last) + 1;
    /* What follows in fixed form, such as a card's number, must keep its columns. */
    int rest = (int)strcspn(source->saved + place, "\r\n");
    if (source->form == FORM_FIXED && rest > (int)strspn(source->saved + place, " ")) {
        place += rest;
        column = limit;
    }
    VEC_EACH (fix, fixes) {
        const char *clause = spell(mending->arena, *fix);
        bool fits = column + 2 + (int)strlen(clause) <= limit;
        column = (fits ? column : (int)strlen(turn)) + 2 + (int)strlen(clause);
        added = arena_printf(mending->arena, "%s%s%s %s", added, fits ? "" : turn,
                             needs_commas ? "," : "", clause);
    }
    mending->inserted[place] = added;
}

static void mend_directive(const Mending *mending, FixList fixes)
{
    static const char *const lists[] = {"private", "shared", "share", "local", NULL};
    const Stmt *directive = fixes.items[0]->directive;

    VEC_EACH (clause, directive->directive->clauses)
        if (g_strv_contains(lists, clause->name))
            drop_moved_items(mending, directive->source, clause, fixes);
    append_clauses(mending, fixes);
}

static FixList fixes_of(Arena *arena, const Stmt *directive, FindingList findings)
{
    FixList fixes = {0};

    VEC_EACH (finding, findings) {
        const Fix *fix = &(*finding)->fix;
        if (fix->directive == directive &&
            !is_moved(&(Expr){.kind = EXPR_NAME, .name = fix->variable}, fixes))
            VEC_PUSH(arena, &fixes, fix);
    }
    return fixes;
}

GString *fixes_apply(Arena *arena, const SourceFile *source, FindingList findings)
{
    Mending mending = {.arena = arena, .source = source};

    VEC_EACH (finding, findings) {
        const Fix *fix = &(*finding)->fix;
        if (!fix->directive || fix->unit->tree->source != source)
            continue;
        if (!mending.dropped) {
            mending.dropped = ARENA_ARRAY(arena, bool, source->saved_length);
            mending.inserted = ARENA_ARRAY(arena, const char *, source->saved_length + 1);
        }
        FixList fixes = fixes_of(arena, fix->directive, findings);
        if (fixes.count && fixes.items[0] == fix)
            mend_directive(&mending, fixes);
    }
    GString *text = mending.dropped ? g_string_new(NULL) : NULL;
    for (size_t place = 0; text && place <= source->saved_length; place++) {
        g_string_append(text, mending.inserted[place] ? mending.inserted[place] : "");
        if (place < source->saved_length && !mending.dropped[place])
            g_string_append_c(text, source->saved[place]);
    }
    return text;
}
