/* Gathers the statements of a file into units, interfaces, types and enumerations. After an error
 * only those are still followed, so that the next unit is found. */
#include "syntax/constructs.h"
#include "syntax/grammar.h"
#include "syntax/parser.h"

/* An interface block, type, structure, union, map or enumeration that is still open. */
typedef struct Group {
    Declaration *declaration;
    Name word;
    bool bindings; /* its CONTAINS has passed */
    struct Group *outer;
} Group;

typedef struct Frame {
    Unit *unit;
    Constructs constructs;
    Group *group;
    Stmt *contains;
    struct Frame *outer;
} Frame;

typedef struct Builder {
    Arena *arena;
    Diagnostics *diagnostics;
    Tree *tree;
    Parser parser;
    const SourceStatement *source;
    Frame *frame;
    int depth;   /* of frames and groups */
    int leading; /* how many of the loose directives came since the last unit */
} Builder;

static const char *const unit_words[] = {
    [UNIT_PROGRAM] = "program",       [UNIT_SUBROUTINE] = "subroutine",
    [UNIT_FUNCTION] = "function",     [UNIT_MODULE] = "module",
    [UNIT_SUBMODULE] = "submodule",   [UNIT_MODULE_PROCEDURE] = "procedure",
    [UNIT_BLOCK_DATA] = "block data",
};

static UnitKind unit_kind(Name word)
{
    UnitKind kind = UNIT_PROGRAM;

    while (kind < UNIT_BLOCK_DATA && !name_is(word, unit_words[kind]))
        kind++;
    return kind;
}

/* A host cannot be understood without its internal procedures and interfaces, but a module can be
 * without one of its procedures. */
static void fail_at(Builder *builder, Position position, const char *message)
{
    Unit *unit = builder->frame->unit;

    if (!message || unit->unreadable)
        return;
    diagnostics_add(builder->diagnostics, SEVERITY_ERROR, position, "%s", message);
    for (; unit && !unit->unreadable; unit = unit->host) {
        unit->unreadable = message;
        unit->unreadable_at = position;
        if (unit->host && !unit->interface_body &&
            (unit->host->kind == UNIT_MODULE || unit->host->kind == UNIT_SUBMODULE))
            break;
    }
}

static void fail(Builder *builder, const char *message)
{
    fail_at(builder, builder->source->origin.position, message);
}

static bool is_sound(const Builder *builder)
{
    return !builder->frame->unit->unreadable;
}

static Context context_of(const Frame *frame)
{
    if (!frame)
        return CONTEXT_FILE;
    if (frame->group && frame->group->declaration->kind == DECLARATION_INTERFACE)
        return CONTEXT_INTERFACE;
    if (frame->group)
        return frame->group->bindings ? CONTEXT_BINDINGS : CONTEXT_COMPONENTS;
    if (frame->contains)
        return CONTEXT_CONTAINS;
    const Stmt *construct = constructs_innermost(&frame->constructs);
    bool guards = frame->unit->unreadable || (construct && construct->kind == STMT_SELECT_TYPE);
    return guards ? CONTEXT_GUARDS : CONTEXT_UNIT;
}

static void add(Builder *builder, Stmt *stmt)
{
    if (is_sound(builder))
        fail(builder,
             constructs_add(&builder->frame->constructs, stmt, builder->parser.loop_label));
}

static void open_unit(Builder *builder, UnitKind kind, Name name, Declaration *heading)
{
    Frame *frame = ARENA_NEW(builder->arena, Frame), *outer = builder->frame;
    Unit *unit = ARENA_NEW(builder->arena, Unit);
    UnitList *list = &builder->tree->units;

    *unit = (Unit){.kind = kind, .name = name, .tree = builder->tree, .heading = heading};
    unit->first = unit->last = builder->source;
    if (outer) {
        unit->host = outer->unit;
        unit->interface_body = outer->group != NULL;
        list = outer->group ? &outer->group->declaration->bodies : &outer->unit->contained;
    }
    VEC_PUSH(builder->arena, list, unit);
    *frame = (Frame){.unit = unit, .outer = outer};
    constructs_start(&frame->constructs, builder->arena, unit);
    builder->frame = frame;
    builder->depth++;
}

static void open_main_program(Builder *builder)
{
    StmtList *loose = &builder->tree->loose_directives;

    open_unit(builder, UNIT_PROGRAM, name_of("main"), NULL);
    loose->count -= builder->leading;
    if (builder->leading)
        builder->frame->unit->first = loose->items[loose->count]->source;
    for (int i = 0; i < builder->leading; i++)
        add(builder, loose->items[loose->count + i]);
}

static void spoil_contained(const Unit *host)
{
    VEC_EACH (unit, host->contained) {
        if ((*unit)->unreadable)
            continue;
        (*unit)->unreadable = host->unreadable;
        (*unit)->unreadable_at = host->unreadable_at;
        spoil_contained(*unit);
    }
}

static void close_group(Builder *builder)
{
    Frame *frame = builder->frame;

    frame->group->declaration->last = builder->source;
    frame->group = frame->group->outer;
    builder->depth--;
}

static void abandon_groups(Builder *builder)
{
    for (const Group *group; (group = builder->frame->group); close_group(builder)) {
        g_autofree char *word = g_ascii_strup(group->word, -1);
        fail(builder, arena_printf(builder->arena, "the %s on line %d is not closed", word,
                                   group->declaration->source->origin.position.line));
    }
}

static void close_unit(Builder *builder)
{
    Frame *frame = builder->frame;

    abandon_groups(builder);
    frame->unit->last = builder->source;
    if (frame->unit->unreadable)
        spoil_contained(frame->unit);
    builder->frame = frame->outer;
    builder->depth--;
}

static void finish_body(Builder *builder, Stmt *end)
{
    const Stmt *culprit;

    abandon_groups(builder);
    if (is_sound(builder))
        fail(builder, constructs_finish(&builder->frame->constructs, end, &culprit));
}

static void end_unit(Builder *builder, Stmt *end)
{
    Frame *frame = builder->frame;
    Unit *unit = frame->unit;
    const Stmt *culprit;

    if (end && !name_is(end->keyword, "end") && unit_kind(end->keyword) != unit->kind)
        fail(builder, "this END does not match the unit that it closes");
    if (is_sound(builder) && !frame->contains) {
        end->keyword = name_of("end");
        finish_body(builder, end);
    } else if (is_sound(builder) && end->label && !frame->contains->label) {
        /* A jump to the END does what reaching CONTAINS does. */
        frame->contains->label = end->label;
        VEC_PUSH(builder->arena, &unit->labelled, frame->contains);
    }
    const char *fault =
        is_sound(builder) ? constructs_check_labels(&frame->constructs, &culprit) : NULL;
    if (fault)
        fail_at(builder, stmt_position(culprit), fault);
    close_unit(builder);
}

static void begin_unit(Builder *builder, Token keyword, const Stmt *stmt)
{
    UnitKind kind = unit_kind(keyword.name);
    Name name = parser_unit_name(&builder->parser);
    bool may_nest =
        kind == UNIT_SUBROUTINE || kind == UNIT_FUNCTION || kind == UNIT_MODULE_PROCEDURE;

    while (builder->frame && !(may_nest && (context_of(builder->frame) == CONTEXT_CONTAINS ||
                                            context_of(builder->frame) == CONTEXT_INTERFACE))) {
        fail(builder, "an END is missing before this statement");
        close_unit(builder);
    }
    open_unit(builder, kind, name ? name : name_of(""), stmt ? stmt->declaration : NULL);
    if (stmt && !name && kind != UNIT_BLOCK_DATA)
        fail(builder, "syntax error: this unit needs a name");
}

static void open_group(Builder *builder, Token keyword, Declaration *declaration)
{
    Group *group = ARENA_NEW(builder->arena, Group);

    *group = (Group){declaration, keyword.name, false, builder->frame->group};
    builder->frame->group = group;
    builder->depth++;
}

static bool opens_group(Token keyword)
{
    return keyword.kind == TOKEN_INTERFACE || keyword.kind == TOKEN_ABSTRACT_INTERFACE ||
           keyword.kind == TOKEN_TYPE || keyword.kind == TOKEN_STRUCTURE ||
           keyword.kind == TOKEN_UNION || keyword.kind == TOKEN_MAP || keyword.kind == TOKEN_ENUM;
}

static bool is_member(const Group *group, Token keyword, const Declaration *declaration)
{
    if (group->declaration->kind == DECLARATION_UNION)
        return keyword.kind == TOKEN_MAP;
    if (group->declaration->kind != DECLARATION_TYPE)
        return false;
    if (group->bindings)
        return declaration->kind == DECLARATION_BINDING;
    return declaration->kind == DECLARATION_ENTITIES || keyword.kind == TOKEN_STRUCTURE ||
           keyword.kind == TOKEN_UNION;
}

static void add_to_group(Builder *builder, Token keyword, const Stmt *stmt)
{
    const Group *group = builder->frame->group;
    Declaration *block = group->declaration;

    if (keyword.kind == TOKEN_PROCEDURES ||
        (keyword.kind == TOKEN_ENUMERATOR && block->kind == DECLARATION_ENUM)) {
        VEC_EACH (entity, stmt->declaration->entities) {
            (*entity)->offset = 0;
            VEC_PUSH(builder->arena, &block->entities, *entity);
        }
    } else if (stmt->kind == STMT_DECLARATION && is_member(group, keyword, stmt->declaration)) {
        VEC_PUSH(builder->arena, &block->members, stmt->declaration);
    } else {
        abandon_groups(builder);
    }
}

static void add_to_body(Builder *builder, Token keyword, Stmt *stmt)
{
    Constructs *constructs = &builder->frame->constructs;

    switch (keyword.kind) {
    case TOKEN_ELSE:
    case TOKEN_ELSE_IF:
    case TOKEN_ELSE_WHERE:
    case TOKEN_CASE:
    case TOKEN_DEFAULT:
    case TOKEN_GUARD:
        fail(builder, constructs_divide(constructs, stmt));
        break;
    case TOKEN_END_CONSTRUCT:
        fail(builder, constructs_close(constructs, stmt));
        break;
    case TOKEN_BINDING:
    case TOKEN_ENUMERATOR:
    case TOKEN_UNION:
    case TOKEN_MAP:
        fail(builder, "this statement is outside the block that it belongs in");
        break;
    case TOKEN_GENERIC:
        stmt->declaration->kind = DECLARATION_INTERFACE;
        add(builder, stmt);
        break;
    default:
        add(builder, stmt);
    }
}

static void take_contains(Builder *builder, Stmt *stmt)
{
    Frame *frame = builder->frame;

    if (frame->group && frame->group->declaration->kind == DECLARATION_TYPE) {
        frame->group->bindings = true;
    } else if (frame->contains) {
        fail(builder, "this unit already has a CONTAINS");
    } else {
        finish_body(builder, stmt);
        frame->contains = stmt;
    }
}

static void end_group(Builder *builder, Token keyword)
{
    const Group *group = builder->frame->group;

    if (!group)
        fail(builder, "this END closes no open block");
    else if (group->word == keyword.name)
        close_group(builder);
    else
        abandon_groups(builder);
}

static void take_other(Builder *builder, Token keyword, Stmt *stmt)
{
    const Frame *frame = builder->frame;

    if (stmt && frame->group)
        add_to_group(builder, keyword, stmt);
    else if (frame->contains)
        fail(builder, "only procedures can follow CONTAINS");
    else if (is_sound(builder))
        add_to_body(builder, keyword, stmt);
    if (stmt && opens_group(keyword))
        open_group(builder, keyword, stmt->declaration);
}

/* In fixed form END BLOCK DATA may close a BLOCK whose name begins with "data". */
static void settle_end_block(const Builder *builder, Token *keyword, Stmt *end)
{
    const Stmt *construct = constructs_innermost(&builder->frame->constructs);

    if (end && name_is(keyword->name, "block data") && construct && construct->kind == STMT_BLOCK) {
        keyword->kind = TOKEN_END_CONSTRUCT;
        end->keyword = name_of("block");
    }
}

static void take_statement(Builder *builder)
{
    const Scanner *scanner = &builder->parser.scanner;
    Stmt *stmt = parser_statement(&builder->parser, builder->source, context_of(builder->frame));
    Token keyword = parser_keyword(&builder->parser);

    if (keyword.kind == TOKEN_HEADING)
        begin_unit(builder, keyword, stmt);
    else if (!builder->frame)
        open_main_program(builder);
    builder->leading = 0;
    if (!stmt)
        fail_at(builder, source_position(builder->source, scanner->error_offset), scanner->error);
    if (keyword.kind == TOKEN_END)
        settle_end_block(builder, &keyword, stmt);
    if (keyword.kind == TOKEN_END)
        end_unit(builder, stmt);
    else if (keyword.kind == TOKEN_END_GROUP)
        end_group(builder, keyword);
    else if (keyword.kind == TOKEN_CONTAINS && stmt)
        take_contains(builder, stmt);
    else if (keyword.kind != TOKEN_HEADING)
        take_other(builder, keyword, stmt);
}

static void take_directive(Builder *builder)
{
    Stmt *stmt = parser_directive(&builder->parser, builder->source);
    const Frame *frame = builder->frame;
    const Stmt *construct = frame ? constructs_innermost(&frame->constructs) : NULL;
    bool before_case = construct && !construct->body &&
                       (construct->kind == STMT_SELECT_CASE || construct->kind == STMT_SELECT_TYPE);

    if (!frame || frame->contains || before_case) {
        VEC_PUSH(builder->arena, &builder->tree->loose_directives, stmt);
        builder->leading += !frame;
    } else {
        add(builder, stmt);
    }
}

Tree *tree_parse(Arena *arena, const SourceFile *source, Diagnostics *diagnostics)
{
    Builder builder = {.arena = arena, .diagnostics = diagnostics, .tree = ARENA_NEW(arena, Tree)};

    builder.tree->source = source;
    parser_init(&builder.parser, arena, source);
    VEC_EACH (statement, source->statements) {
        builder.source = statement;
        if (statement->sentinel)
            take_directive(&builder);
        else
            take_statement(&builder);
        if (builder.depth > SYNTAX_MAX_NESTING) {
            fail(&builder,
                 arena_printf(arena, "units, interfaces and structures nest more than %d deep",
                              SYNTAX_MAX_NESTING));
            break;
        }
    }
    while (builder.frame) {
        fail(&builder, "the file ends before the END of this unit");
        close_unit(&builder);
    }
    parser_clear(&builder.parser);
    return builder.tree;
}
