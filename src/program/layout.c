/* Reads the CMF$ directives of a program, and answers questions about the layouts they give. */
#include "program/layout_private.h"

/* Bounds beyond this are taken for unknown, so that sums of them cannot overflow. */
static const int64_t largest_bound = (int64_t)1 << 48;

static bool sane_constant(const Expr *bound, int64_t *value)
{
    return constant_integer(bound, value) && *value > -largest_bound && *value < largest_bound;
}

bool layout_lower_bound(const Symbol *array, int dimension, int64_t *lower)
{
    *lower = 1;
    return array->bounds && array->shape != SHAPE_DEFERRED &&
           (!array->bounds[dimension].lower ||
            sane_constant(array->bounds[dimension].lower, lower));
}

int64_t layout_extent(const Symbol *array, int dimension)
{
    int64_t lower, upper;

    if (!layout_lower_bound(array, dimension, &lower) ||
        !sane_constant(array->bounds[dimension].upper, &upper))
        return SIZE_UNKNOWN;
    return MAX(upper - lower + 1, 0);
}

Layout layout_of(const Symbol *array)
{
    Layout canonical = {.array = array, .root = array};

    if (array->layout)
        return *array->layout;
    for (int i = 0; i < array->rank; i++) {
        canonical.axes[i].weight = 1;
        canonical.placements[i].dimension = i;
    }
    return canonical;
}

static int count_axes(const Layout *layout, Ordering ordering)
{
    int count = 0;

    for (int i = 0; i < layout->array->rank; i++)
        count += layout->axes[i].ordering == ordering;
    return count;
}

bool layout_is_assumed(const Layout *layout)
{
    return count_axes(layout, AXIS_ASSUMED) > 0;
}

static Agreement compare_values(const Expr *left, const Expr *right)
{
    int64_t a, b;

    if (!left || !right)
        return left == right ? AGREE : DISAGREE;
    if (constant_integer(left, &a) && constant_integer(right, &b))
        return a == b ? AGREE : DISAGREE;
    return left->kind == EXPR_NAME && right->kind == EXPR_NAME && left->symbol == right->symbol
               ? AGREE
               : MAY_AGREE;
}

/* SEND has the effect of NEWS. A detailed axis may happen to be what a plain one comes to. */
static Agreement compare_axis(const Axis *left, const Axis *right)
{
    if (left->ordering == AXIS_ASSUMED || right->ordering == AXIS_ASSUMED)
        return MAY_AGREE;
    if (!left->block != !right->block)
        return MAY_AGREE;
    if ((left->ordering == AXIS_SERIAL) != (right->ordering == AXIS_SERIAL))
        return DISAGREE;

    Agreement block = compare_values(left->block, right->block);
    Agreement count = !left->procs != !right->procs ? MAY_AGREE
                      : left->procs                 ? compare_values(left->procs, right->procs)
                                                    : compare_values(left->pdesc, right->pdesc);

    return MAX(block, count);
}

static bool is_weighted(const Axis *axis)
{
    return axis->ordering <= AXIS_SEND && !axis->block;
}

Agreement layout_compare_axes(const Axis *left, const Axis *right, int count)
{
    Agreement agreement = AGREE;
    int first = NO_DIMENSION;

    for (int i = 0; i < count; i++) {
        Agreement one = compare_axis(&left[i], &right[i]);

        agreement = MAX(agreement, one);
        if (!is_weighted(&left[i]) || !is_weighted(&right[i]))
            continue;
        if (first == NO_DIMENSION)
            first = i;
        /* Only the ratios of weights count. */
        if (left[i].weight * right[first].weight != right[i].weight * left[first].weight)
            return DISAGREE;
    }
    return agreement;
}

static const CommonBlock *block_of(const Symbol *member)
{
    VEC_EACH (block, member->details->scope->names->commons)
        if ((*block)->storage == member->storage)
            return *block;
    return NULL;
}

Home layout_home(const Symbol *array)
{
    const CommonBlock *block = array->storage ? block_of(array) : NULL;
    Home home = HOME_BY_USE;

    if (block)
        home = block->home ? block->home : array->details->scope->names->options->cm_common_home;
    if (block && !home)
        home = HOME_CM;
    if (!array->layout)
        return home;

    Layout root = layout_of(array->layout->root);

    if (count_axes(&root, AXIS_SERIAL) == root.array->rank)
        return HOME_FRONT_END;
    return home == HOME_INITIALIZED ? home : HOME_CM;
}

bool layout_refuse(const Reading *reading, const char *rule, int offset, const char *format, ...)
{
    LayoutFinding finding = {rule, SEVERITY_ERROR,
                             .position = source_position(reading->stmt->source, offset)};
    va_list arguments;

    va_start(arguments, format);
    finding.message = arena_vprintf(reading->arena, format, arguments);
    va_end(arguments);
    VEC_PUSH(reading->arena, reading->findings, finding);
    return false;
}

void layout_cite(LayoutFindings *findings, Position other, const char *message)
{
    findings->items[findings->count - 1].other = other;
    findings->items[findings->count - 1].other_message = message;
}

static void warn(const Reading *reading, const char *rule, Position position, const char *message)
{
    VEC_PUSH(reading->arena, reading->findings,
             ((LayoutFinding){rule, SEVERITY_WARNING, position, .message = message}));
}

Symbol *layout_find_array(const Reading *reading, Name name, int offset)
{
    Symbol *symbol = scope_lookup(reading->scope, name);

    if (symbol ? symbol->rank == RANK_UNKNOWN : reading->scope->uses_unknown_module)
        return NULL;
    if (symbol && symbol->rank > 0)
        return symbol;
    layout_refuse(reading, "cmf-not-an-array", offset,
                  symbol ? "'%s' is not an array" : "'%s' is not declared", name);
    return NULL;
}

bool layout_is_free(const Reading *reading, const Symbol *array, int offset, bool aligning)
{
    const Layout *earlier = array->layout;

    if (array->details->scope != reading->scope)
        return layout_refuse(reading, "cmf-not-an-array", offset,
                             "'%s' is declared elsewhere, and its layout must be given there",
                             array->name);
    if (!earlier)
        return true;
    if (aligning != (earlier->target != NULL))
        layout_refuse(reading, "cmf-align-with-layout", offset,
                      "'%s' cannot both have a LAYOUT and be aligned", array->name);
    else if (aligning)
        layout_refuse(reading, "cmf-align-twice", offset, "'%s' is already aligned with '%s'",
                      array->name, earlier->target->name);
    else
        layout_refuse(reading, "cmf-layout-twice", offset, "'%s' already has a LAYOUT",
                      array->name);
    layout_cite(reading->findings, stmt_position(earlier->directive), "the earlier directive");
    return false;
}

static void read_common(const Reading *reading, const Clause *clause, const Expr *item)
{
    CommonBlock *block = scope_common(reading->scope, name_of(item->name));
    Home home = name_is(clause->modifier, "feonly")        ? HOME_FRONT_END
                : name_is(clause->modifier, "initialized") ? HOME_INITIALIZED
                                                           : HOME_CM;

    if (!block) {
        layout_refuse(reading, "cmf-common-unknown", item->offset,
                      "this unit declares no COMMON block /%s/", item->name);
    } else if (block->home && block->home != home) {
        layout_refuse(reading, "cmf-common-home", item->offset, "/%s/ already has another home",
                      item->name);
        layout_cite(reading->findings, stmt_position(block->directive), "the earlier directive");
    } else {
        block->home = home;
        block->directive = reading->stmt;
    }
}

static bool is_read(const Stmt *stmt, const SourceOptions *options)
{
    return stmt->kind == STMT_DIRECTIVE && stmt->directive->dialect == DIALECT_CMF &&
           !options->cm_no_directives;
}

static void read_directive(const Reading *reading, bool well_placed)
{
    const Directive *directive = reading->stmt->directive;

    if (directive->error) {
        warn(reading, "cmf-syntax", directive->error_at, directive->error);
        return;
    }
    if (directive->has_comment)
        warn(reading, "cmf-comment", stmt_position(reading->stmt),
             "a comment stands in a directive");
    if (!well_placed) {
        layout_refuse(reading, "cmf-placement", 0,
                      "this directive must stand among the declarations of a unit");
    } else if (name_is(directive->name, "align")) {
        layout_read_alignment(reading);
    } else {
        VEC_EACH (clause, directive->clauses)
            if (name_is(directive->name, "layout"))
                layout_read_array(reading, clause);
            else
                VEC_EACH (item, clause->items)
                    read_common(reading, clause, *item);
    }
}

static Layouts *layouts_of(Program *program)
{
    if (!program->globals->layouts)
        program->globals->layouts = ARENA_NEW(program->arena, Layouts);
    return program->globals->layouts;
}

static void read_unit(Program *program, Unit *unit)
{
    bool specifying = true, found = false;

    if (unit->unreadable || !unit->scope)
        return;
    VEC_EACH (each, unit->statements) {
        const Stmt *stmt = *each;

        specifying &= stmt->kind >= STMT_ENTRY;
        if (stmt->kind == STMT_DECLARATION)
            VEC_EACH (body, stmt->declaration->bodies)
                read_unit(program, *body);
        if (!is_read(stmt, unit->scope->names->options))
            continue;
        found = true;
        directive_resolve(unit->scope, stmt);
        read_directive(
            &(Reading){program->arena, &layouts_of(program)->findings, unit->scope, stmt},
            specifying);
    }
    if (found)
        VEC_EACH (symbol, unit->scope->symbols)
            layout_follow_chain((Layout *)(*symbol)->layout);
}

void layouts_read(Program *program)
{
    VEC_EACH (unit, program->units)
        read_unit(program, *unit);
    VEC_EACH (tree, program->trees)
        VEC_EACH (stmt, (*tree)->loose_directives)
            if (is_read(*stmt, (*tree)->source->options))
                read_directive(
                    &(Reading){program->arena, &layouts_of(program)->findings, NULL, *stmt}, false);
}

static void describe_value(GString *text, const char *keyword, const Expr *value)
{
    if (value && value->kind == EXPR_NAME)
        g_string_append_printf(text, ":%s=%s", keyword, value->name);
    else if (value)
        g_string_append_printf(text, ":%s=%" G_GINT64_FORMAT, keyword, value->value);
}

const char *layout_describe(Arena *arena, const Layout *layout)
{
    static const char *const orderings[] = {":NEWS", ":SEND", ":SERIAL", ":"};
    g_autoptr(GString) text = g_string_new(NULL);

    for (int i = 0; i < layout->array->rank; i++) {
        const Axis *axis = &layout->axes[i];

        g_string_append_c(text, i ? ',' : '(');
        if (axis->weight != 1)
            g_string_append_printf(text, "%" G_GINT64_FORMAT, axis->weight);
        if (!axis->block)
            g_string_append(text, orderings[axis->ordering]);
        describe_value(text, "BLOCK", axis->block);
        describe_value(text, "PROCS", axis->procs);
        describe_value(text, "PDESC", axis->pdesc);
    }
    return arena_printf(arena, "%s)", text->str);
}
