/* The statements of a block, in the order of the text. */
#include "dialect/ol2_lowering.h"

#include <inttypes.h>
#include <string.h>

enum { LONG_KIND = 8, LABEL_DIGITS = 5, SMALL = 1 << 30 };

static void fail(const Ol2Block *block, const char *before, const char *after)
{
    ol2_report(block, SEVERITY_ERROR, block->statement->offset, "%s%s%s", before,
               ol2_upper(block, block->statement->name), after);
}

/* Gives the name of the current statement its meaning, and returns its number. */
static int define(Ol2Block *block, Ol2Type type, Known *known)
{
    Name spelling = block->statement->name;
    Ol2Name *name = g_hash_table_lookup(block->names, spelling);

    if (!name) {
        name = ARENA_NEW(block->arena, Ol2Name);
        *name = (Ol2Name){.name = spelling, .number = block->numbered.count, .type = type};
        g_hash_table_insert(block->names, (void *)spelling, name);
        VEC_PUSH(block->arena, &block->numbered, name);
    }
    if (name->type != type)
        fail(block, "", " already names an array of another type or kind in this block");
    name->known = known;
    return name->number;
}

/* LET */

static const Symbol *fortran_array(const Ol2Block *block, Name name)
{
    const Symbol *symbol = scope_lookup(block->scope, name);

    return symbol && symbol->rank > 0 && symbol->kind != SYMBOL_PROCEDURE ? symbol : NULL;
}

/* Arrays that the block allocates are as wide as any that it binds. */
static Ol2Type default_type(const Ol2Block *block)
{
    const SourceOptions *options = block->file->source->options;
    Ol2Type type = OL2_NO_TYPE;

    VEC_EACH (statement, block->statements) {
        const Symbol *array =
            statement->kind == OL2_LET ? fortran_array(block, statement->name) : NULL;

        if (array)
            type = ol2_wider_type(type, ol2_type_of(array->type));
    }
    if (type != OL2_NO_TYPE)
        return type;
    return options->real_8 ? ol2_type_of(type_intrinsic(TYPE_REAL, options->real_8)) : OL2_DOUBLE;
}

static Ol2Type in_mode(Ol2Type type, Ol2Mode mode)
{
    if (mode == OL2_MODE_UNSAID)
        return type;
    return type % OL2_COMPLEX + (mode == OL2_MODE_COMPLEX ? OL2_COMPLEX : 0);
}

/* An extent of a LET: what is known of it, and its text as an argument. */
typedef struct Size {
    int64_t known;
    const char *text;
} Size;

typedef struct Layout {
    KapokShape shape;
    Size rows, columns;
} Layout;

static Size size_of(Ol2Block *block, const Ol2Expr *expr)
{
    Size size = {.text = ol2_long(block, expr)};

    if (!ol2_constant(block, expr, &size.known))
        return (Size){EXTENT_UNKNOWN, size.text};
    if (size.known < 0)
        ol2_report(block, SEVERITY_ERROR, expr->offset, "this size is negative: %" PRId64,
                   size.known);
    return (Size){MAX(size.known, EXTENT_UNKNOWN), size.text};
}

static Layout layout_of(Ol2Block *block, const Ol2Attributes *attributes)
{
    const Size one = {1, "1_8"};
    Ol2Degeneracy degeneracy = attributes->degeneracy;
    bool thin = degeneracy != OL2_ANY || attributes->shape == KAPOK_VECTOR;

    if (!attributes->rows) {
        if (degeneracy != OL2_SCALAR)
            fail(block, "the LET of ", " needs an ORDER, or a size such as (M BY N)");
        return (Layout){KAPOK_RECTANGULAR, one, one};
    }
    if (thin &&
        (attributes->columns || degeneracy == OL2_SCALAR || !shape_is_full(attributes->shape)))
        fail(block, "the attributes of ", " contradict each other");

    Size order = size_of(block, attributes->rows);
    if (degeneracy == OL2_ROW)
        return (Layout){KAPOK_RECTANGULAR, one, order};
    if (thin)
        return (Layout){KAPOK_VECTOR, order, one};
    return (Layout){attributes->shape, order,
                    attributes->columns ? size_of(block, attributes->columns) : order};
}

static int64_t declared_extent(const Symbol *array, int dimension)
{
    int64_t lower, upper;

    return constant_bounds(array, dimension, &lower, &upper) ? MAX(upper - lower + 1, 0)
                                                             : EXTENT_UNKNOWN;
}

static bool is_open_ended(const Symbol *array)
{
    return array->shape == SHAPE_ASSUMED_SIZE ||
           (array->dummy && declared_extent(array, array->rank - 1) == 1);
}

static bool exceeds(const Symbol *array, int dimension, int64_t needed)
{
    int64_t extent = declared_extent(array, dimension);

    return extent >= 0 && needed > extent &&
           !(dimension == array->rank - 1 && is_open_ended(array));
}

static void check_fit(const Ol2Block *block, const Symbol *array, KapokShape shape, Extents extents)
{
    if (extents.rows < 0 || extents.columns < 0)
        return;
    int64_t count = shape_count(shape, extents.rows, extents.columns, 1);
    const char *fault = NULL;

    if (!shape_allows(shape, extents.rows, extents.columns))
        fault = "that shape is square";
    else if (count < 0)
        fault = "that is too large to address";
    else if (array && count > 0 && array->rank == 1 && exceeds(array, 0, count))
        fault = arena_printf(block->arena,
                             "that takes %" PRId64 " elements, and the Fortran array has %" PRId64,
                             count, declared_extent(array, 0));
    else if (array && count > 0 && array->rank == 2 &&
             (exceeds(array, 0, extents.rows) || exceeds(array, 1, extents.columns)))
        fault = arena_printf(block->arena, "the Fortran array is %s",
                             ol2_extents_text(block, (Extents){declared_extent(array, 0),
                                                               declared_extent(array, 1)}));
    if (fault)
        fail(block, "",
             arena_printf(block->arena, " cannot be a %s %s: %s", ol2_extents_text(block, extents),
                          shape_name(shape), fault));
}

/* The type of the array that a LET binds or allocates. */
static Ol2Type declared_type(const Ol2Block *block, const Symbol *array)
{
    const Symbol *symbol = scope_lookup(block->scope, block->statement->name);
    Ol2Mode mode = block->statement->attributes.mode;
    Ol2Type type = array ? ol2_type_of(array->type) : OL2_NO_TYPE;

    if (symbol ? symbol->rank == RANK_UNKNOWN : block->scope->uses_unknown_module)
        fail(block, "there is no telling what Fortran array ",
             " is: it has no fixed rank, or may come from a module that Kapok did not compile");
    else if (array && (array->kind == SYMBOL_CONSTANT || type == OL2_NO_TYPE || array->rank > 2))
        fail(block, "the Fortran array ", " must be a real or complex variable of rank one or two");
    else if (array && in_mode(type, mode) != type)
        fail(block, "the Fortran array ", type < OL2_COMPLEX ? " is real" : " is complex");
    return type == OL2_NO_TYPE ? in_mode(block->default_type, mode) : type;
}

static void note_bound(Ol2Block *block, Name name)
{
    VEC_EACH (bound, block->bound)
        if (*bound == name)
            return;
    VEC_PUSH(block->arena, &block->bound, name);
}

static bool is_fortran_scalar(const Ol2Block *block, const Ol2Stmt *let)
{
    const Symbol *symbol = scope_lookup(block->scope, let->name);

    return let->attributes.degeneracy == OL2_SCALAR && symbol && symbol->kind == SYMBOL_VARIABLE &&
           symbol->rank == 0 && !g_hash_table_contains(block->names, let->name);
}

static void lower_let(Ol2Block *block, const Ol2Stmt *let)
{
    if (is_fortran_scalar(block, let))
        return;
    const Symbol *array = fortran_array(block, let->name);
    Ol2Type type = declared_type(block, array);
    Layout layout = layout_of(block, &let->attributes);
    Extents extents = {layout.rows.known, layout.columns.known};
    int number = define(block, type, known_array(block, layout.shape, extents, array));
    const char *arguments = arena_printf(block->arena, "%d_8, %d_8, %d_8, %s, %s", number, type,
                                         layout.shape, layout.rows.text, layout.columns.text);

    check_fit(block, array && array->rank <= 2 ? array : NULL, layout.shape, extents);
    block->has_bands |= !shape_is_full(layout.shape);
    if (array) {
        note_bound(block, let->name);
        ol2_call(block, CALL_BIND, "%s, %s, %d_8", arguments, let->name, is_open_ended(array));
    } else {
        ol2_call(block, CALL_ALLOCATE, "%s", arguments);
    }
}

/* SET, PARTITION and INTERCHANGE */

static void lower_set_block(Ol2Block *block, const Ol2Stmt *set, const Ol2Name *array)
{
    const char *subscripts = ol2_subscripts(block, set->value);

    known_check_fresh(block, array->known, set->value->left);
    Known *known = known_set(block, known_block(block, array->known, set->value));
    ol2_call(block, CALL_SET_BLOCK, "%d_8, %s, %d_8, %d_8", array->number, subscripts,
             define(block, array->type, known), set->attributes.degeneracy);
}

static void lower_set(Ol2Block *block, const Ol2Stmt *set)
{
    const Ol2Name *array =
        set->value->left ? g_hash_table_lookup(block->names, set->value->left->name) : NULL;

    if (array && set->attributes.shape == KAPOK_RECTANGULAR) {
        lower_set_block(block, set, array);
        return;
    }
    Known *known = known_set(block, ol2_push_array(block, set->value));

    if (set->attributes.shape != KAPOK_RECTANGULAR) {
        block->has_bands = true;
        ol2_call(block, CALL_PART, "%d_8", set->attributes.shape);
    }
    ol2_call(block, CALL_SET, "%d_8, %d_8", define(block, ol2_array_type(block, set->value), known),
             set->attributes.degeneracy);
}

/* The lines are computed once, into consecutive temporaries, and then drawn in each array. */
static void lower_partition(Ol2Block *block, const Ol2Stmt *partition)
{
    const Ol2ExprList *lists = partition->lines;
    StringList lines = {0};
    const char *first = NULL;

    for (KapokAxis axis = KAPOK_ROWS; axis <= KAPOK_COLUMNS; axis++)
        VEC_EACH (line, lists[axis])
            VEC_PUSH(block->arena, &lines, ol2_scalar(block, *line));
    VEC_EACH (line, lines) {
        const char *temporary = ol2_temporary_holding(block, TEMPORARY_LONG, *line);

        first = first ? first : temporary;
    }
    VEC_EACH (reference, partition->items) {
        known_partition(block, ol2_push_array(block, *reference), *reference);
        ol2_call(block, CALL_PARTITION, "%s, %d_8, %d_8", first, lists[KAPOK_ROWS].count,
                 lists[KAPOK_COLUMNS].count);
    }
}

static void lower_interchange(Ol2Block *block, const Ol2Stmt *interchange)
{
    KapokAxis axis = interchange->lines[KAPOK_ROWS].count ? KAPOK_ROWS : KAPOK_COLUMNS;
    const char *first = ol2_long(block, interchange->lines[axis].items[0]);
    const char *second = ol2_long(block, interchange->lines[axis].items[1]);
    const Known *array = ol2_push_array(block, interchange->target);

    known_check_writable(block, array, interchange->target);
    known_check_interchange(block, array, axis);
    ol2_call(block, CALL_INTERCHANGE, "%d_8, %s, %s", axis, first, second);
}

/* FOR */

/* Paths join at both ends of a loop, and the names that it sets may then mean anything. */
static void forget_loop(Ol2Block *block, const Ol2Stmt *loop)
{
    block->epoch++;
    for (const Ol2Stmt *inner = loop; inner < block->statements.items + loop->other; inner++) {
        if (inner->kind != OL2_LET && inner->kind != OL2_SET)
            continue;
        Ol2Name *name = g_hash_table_lookup(block->names, inner->name);
        if (name)
            name->known = known_nothing(block);
        else
            g_hash_table_add(block->coming, (void *)inner->name);
    }
}

static void add_stop(Ol2Block *block, const char *message)
{
    ol2_call(block, CALL_STOP, "%s", ol2_string(block, message));
}

/* The first value and the step, as text. */
static const char *progression(Ol2Block *block, const Ol2Stmt *loop, const char **step)
{
    const char *message = "the first two values of this FOR are equal";
    const Ol2Expr *const *values = loop->items.items;
    const Symbol *variable = scope_lookup(block->scope, loop->name);
    int kind = variable && variable->type->kind == LONG_KIND ? TEMPORARY_LONG : TEMPORARY_INTEGER;
    int64_t a, b;

    if (ol2_constant(block, values[0], &a) && ol2_constant(block, values[1], &b) &&
        MIN(a, b) > -SMALL && MAX(a, b) < SMALL) {
        if (a == b)
            ol2_report(block, SEVERITY_ERROR, values[1]->offset, "%s", message);
        *step = arena_printf(block->arena, "%" PRId64, b - a);
        return ol2_scalar(block, values[0]);
    }
    const char *first = ol2_temporary_holding(block, kind, ol2_scalar(block, values[0]));
    const char *second = ol2_temporary_holding(block, kind, ol2_scalar(block, values[1]));
    lines_open(block->lines, "if (%s == %s) then", first, second);
    add_stop(block, message);
    lines_close(block->lines, "end if");
    *step = arena_printf(block->arena, "%s - %s", second, first);
    return first;
}

static void open_progression(Ol2Block *block, const Ol2Stmt *loop)
{
    const char *step = "1";
    const char *first = loop->items.count == 3 ? ol2_scalar(block, loop->items.items[0])
                                               : progression(block, loop, &step);
    const char *last = ol2_scalar(block, loop->items.items[loop->items.count - 1]);

    lines_open(block->lines, "do %s = %s, %s, %s", loop->name, first, last, step);
    forget_loop(block, loop);
}

/* Each value is computed when its turn comes. */
static void open_list(Ol2Block *block, const Ol2Stmt *loop)
{
    forget_loop(block, loop);
    block->listed_at_depth[loop->depth] = true;
    lines_open(block->lines, "do kapok_turn%d = 1, %d", loop->depth, loop->items.count);
    ol2_begin_statement(block);
    lines_open(block->lines, "select case (kapok_turn%d)", loop->depth);
    for (int i = 0; i < loop->items.count; i++) {
        lines_divide(block->lines, "case (%d)", i + 1);
        lines_add(block->lines, "%s = %s", loop->name, ol2_scalar(block, loop->items.items[i]));
    }
    lines_close(block->lines, "end select");
}

static void lower_for(Ol2Block *block, const Ol2Stmt *loop)
{
    const Symbol *variable = scope_lookup(block->scope, loop->name);
    int count = loop->items.count;
    bool listed = count < 3 || loop->items.items[count - 2]->kind != OL2_EXPR_ELLIPSIS;

    if (g_hash_table_contains(block->names, loop->name) ||
        (variable && (variable->rank > 0 || (!listed && variable->type->base != TYPE_INTEGER &&
                                             variable->type->base != TYPE_UNKNOWN))))
        fail(block, "the variable of a FOR must be a Fortran integer, which ", " is not");
    if (listed)
        open_list(block, loop);
    else
        open_progression(block, loop);
}

/* Labels and ON ZERODIVIDE */

static int new_label(const Ol2Block *block)
{
    do
        block->file->last_label--;
    while (unit_find_label(block->unit, block->file->last_label));
    return block->file->last_label;
}

static void number_labels(Ol2Block *block)
{
    VEC_EACH (statement, block->statements)
        if (statement->kind == OL2_ON_ZERODIVIDE && statement->value->kind == OL2_EXPR_NAME)
            g_hash_table_insert(block->labels, (void *)statement->value->name,
                                ARENA_NEW(block->arena, Ol2Jump));
    VEC_EACH (statement, block->statements) {
        Ol2Jump *jump = statement->kind == OL2_LABEL
                            ? g_hash_table_lookup(block->labels, statement->name)
                            : NULL;

        block->statement = statement;
        if (jump && (jump->label || statement->depth))
            fail(block, "a jump goes to ", ", so it must label one statement, outside any FOR");
        else if (jump)
            jump->label = new_label(block);
    }
}

static void lower_label(Ol2Block *block, const Ol2Stmt *label)
{
    const Ol2Jump *jump = g_hash_table_lookup(block->labels, label->name);

    if (!jump || !jump->label)
        return;
    lines_label(block->lines, jump->label);
    lines_add(block->lines, "continue");
    block->epoch++;
    VEC_EACH (name, block->numbered)
        (*name)->known = known_nothing(block);
}

static void lower_on(Ol2Block *block, const Ol2Expr *handler)
{
    const Ol2Jump *jump = g_hash_table_lookup(block->labels, handler->name);
    int64_t number;

    block->handler = handler;
    if (jump && !jump->label)
        ol2_report(block, SEVERITY_WARNING, handler->offset,
                   "this block has no label %s, so a zero divisor will stop the program",
                   ol2_upper(block, handler->name));
    if (!jump && (strlen(handler->name) > LABEL_DIGITS || !ol2_constant(block, handler, &number) ||
                  !unit_find_label(block->unit, (int)number)))
        ol2_report(block, SEVERITY_ERROR, handler->offset, "no statement has the label %s",
                   handler->name);
}

void ol2_check_divisor(Ol2Block *block, const char *divisor)
{
    if (!block->handler)
        return;
    const Ol2Jump *jump = g_hash_table_lookup(block->labels, block->handler->name);

    lines_open(block->lines, "if (%s == 0) then", divisor);
    if (!jump) {
        ol2_leave(block);
        lines_add(block->lines, "go to %s", block->handler->name);
    } else if (jump->label) {
        lines_add(block->lines, "go to %d", jump->label);
    } else {
        add_stop(block, arena_printf(block->arena, "division by zero: %s",
                                     ol2_upper(block, block->handler->name)));
    }
    lines_close(block->lines, "end if");
}

static void lower_statement(Ol2Block *block, const Ol2Stmt *statement)
{
    block->statement = statement;
    if (statement->kind <= OL2_FOR)
        ol2_begin_statement(block);
    switch (statement->kind) {
    case OL2_LET:
        lower_let(block, statement);
        break;
    case OL2_SET:
        lower_set(block, statement);
        break;
    case OL2_PARTITION:
        lower_partition(block, statement);
        break;
    case OL2_ASSIGN:
        ol2_lower_assignment(block, statement->target, statement->value);
        break;
    case OL2_INTERCHANGE:
        lower_interchange(block, statement);
        break;
    case OL2_FOR:
        lower_for(block, statement);
        break;
    case OL2_END_FOR:
        lines_close(block->lines, "end do");
        forget_loop(block, &block->statements.items[statement->other]);
        break;
    case OL2_LABEL:
        lower_label(block, statement);
        break;
    case OL2_ON_ZERODIVIDE:
        lower_on(block, statement->value);
        break;
    }
}

void ol2_lower_statements(Ol2Block *block)
{
    block->default_type = default_type(block);
    number_labels(block);
    VEC_EACH (statement, block->statements)
        lower_statement(block, statement);
}
