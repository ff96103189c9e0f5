/* Has isl generate the loops of a scan, and turns them into Fortran expressions. */
#include "schedule/steps.h"

#include <isl/aff.h>
#include <isl/ast_build.h>
#include <isl/id.h>
#include <isl/schedule.h>
#include <isl/union_map.h>
#include <isl/union_set.h>
#include <isl/val.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_UNROLLED = 16, JAMMED = 4 };

#define TIME_PREFIX "kapok_c"

typedef struct Converter {
    Scheduler *scheduler;
    Arena *arena;
    const Step *scan;
    int *independent; /* by piece: the depth of the loop that counts its independent time, or 0 */
    unsigned times;   /* that the expressions so far have mentioned */
} Converter;

/* What the pieces below a loop have in common. */
typedef struct Content {
    int independent; /* -1 until a piece is seen; 0 if they differ */
    bool has_loops, has_lanes, divides;
} Content;

static const char *convert_expr(Converter *converter, __isl_take isl_ast_expr *expr);

static const char *infix_of(enum isl_ast_expr_op_type type)
{
    static const char *const infixes[] = {
        [isl_ast_expr_op_and] = ".and.", [isl_ast_expr_op_and_then] = ".and.",
        [isl_ast_expr_op_or] = ".or.",   [isl_ast_expr_op_or_else] = ".or.",
        [isl_ast_expr_op_add] = "+",     [isl_ast_expr_op_sub] = "-",
        [isl_ast_expr_op_mul] = "*",     [isl_ast_expr_op_div] = "/",
        [isl_ast_expr_op_pdiv_q] = "/",  [isl_ast_expr_op_eq] = ".eq.",
        [isl_ast_expr_op_le] = ".le.",   [isl_ast_expr_op_lt] = ".lt.",
        [isl_ast_expr_op_ge] = ".ge.",   [isl_ast_expr_op_gt] = ".gt.",
    };

    return type >= 0 && (size_t)type < G_N_ELEMENTS(infixes) ? infixes[type] : NULL;
}

static const char *apply_operation(Converter *converter, enum isl_ast_expr_op_type type,
                                   const StringList *args)
{
    Arena *arena = converter->arena;
    const char *a = args->items[0], *b = args->items[args->count > 1];

    if (infix_of(type))
        return arena_printf(arena, "(%s%s%s)", a, infix_of(type), b);
    switch (type) {
    case isl_ast_expr_op_max:
        return linear_extreme(arena, "max", args);
    case isl_ast_expr_op_min:
        return linear_extreme(arena, "min", args);
    case isl_ast_expr_op_minus:
        return arena_printf(arena, "(-%s)", a);
    case isl_ast_expr_op_fdiv_q:
        return arena_printf(arena, "((%s-modulo(%s,%s))/%s)", a, a, b, b);
    case isl_ast_expr_op_pdiv_r:
    case isl_ast_expr_op_zdiv_r:
        return arena_printf(arena, "mod(%s,%s)", a, b);
    case isl_ast_expr_op_cond:
    case isl_ast_expr_op_select:
        return arena_printf(arena, "merge(%s,%s,%s)", b, args->items[2], a);
    default:
        converter->scheduler->failed = true;
        return a;
    }
}

static const char *take_name(Converter *converter, __isl_take isl_id *id)
{
    const char *name = arena_strdup(converter->arena, id ? isl_id_get_name(id) : "0");

    isl_id_free(id);
    return name;
}

static int time_of(const char *name)
{
    return g_str_has_prefix(name, TIME_PREFIX) ? (int)strtol(name + strlen(TIME_PREFIX), NULL, 10)
                                               : -1;
}

/* Returns a primary. */
static const char *convert_expr(Converter *converter, __isl_take isl_ast_expr *expr)
{
    enum isl_ast_expr_type type = isl_ast_expr_get_type(expr);
    const char *text = "0";

    if (type == isl_ast_expr_id) {
        text = take_name(converter, isl_ast_expr_id_get_id(expr));
        int time = time_of(text);
        converter->times |= time < 0 ? 0 : 1U << time;
    } else if (type == isl_ast_expr_int) {
        isl_val *value = isl_ast_expr_int_get_val(expr);
        long number = isl_val_get_num_si(value);
        text = arena_printf(converter->arena, number < 0 ? "(%ld_8)" : "%ld_8", number);
        isl_val_free(value);
    } else if (type == isl_ast_expr_op) {
        StringList args = {0};
        for (int i = 0; i < isl_ast_expr_op_get_n_arg(expr); i++)
            VEC_PUSH(converter->arena, &args,
                     convert_expr(converter, isl_ast_expr_op_get_arg(expr, i)));
        if (args.count)
            text = apply_operation(converter, isl_ast_expr_op_get_type(expr), &args);
    }
    isl_ast_expr_free(expr);
    return text;
}

/* isl writes a condition that always holds as the integer 1. */
static const char *convert_condition(Converter *converter, __isl_take isl_ast_expr *expr)
{
    bool numeric = isl_ast_expr_get_type(expr) != isl_ast_expr_op;
    const char *text = convert_expr(converter, expr);

    return numeric ? arena_printf(converter->arena, "(%s.ne.0)", text) : text;
}

static Code *add_code(Converter *converter, CodeList *list, CodeKind kind)
{
    Code *code = ARENA_NEW(converter->arena, Code);

    code->kind = kind;
    VEC_PUSH(converter->arena, list, code);
    return code;
}

static void convert_user(Converter *converter, __isl_keep isl_ast_node *node, CodeList *list,
                         Content *content)
{
    isl_ast_expr *call = isl_ast_node_user_get_expr(node);
    const char *name = convert_expr(converter, isl_ast_expr_op_get_arg(call, 0));
    long number = strtol(name + 1, NULL, 10);
    const Piece *piece = &converter->scan->pieces.items[number];
    Code *code = add_code(converter, list, CODE_ACTION);

    code->action = piece->action;
    for (int level = 0; level < piece->action->depth; level++) {
        converter->times = 0;
        code->indices[level] = convert_expr(converter, isl_ast_expr_op_get_arg(call, level + 1));
        code->times[level] = converter->times;
    }
    bool agrees =
        content->independent < 0 || content->independent == converter->independent[number];
    content->independent = agrees ? converter->independent[number] : 0;
    content->divides |= piece->action->divides;
    isl_ast_expr_free(call);
}

static void convert_node(Converter *converter, __isl_take isl_ast_node *node, CodeList *list,
                         Content *content);

static LoopHint hint_for(const Step *scan, const Code *loop, const Content *content)
{
    char *end;
    long last = strtol(loop->last, &end, 10);
    bool is_short = !strcmp(loop->first, "0_8") && !strcmp(end, "_8") &&
                    last < (scan->panel ? scan->panel->lanes : MOST_UNROLLED);

    if (content->has_loops)
        return content->has_lanes ? HINT_SCALAR : HINT_NONE;
    if (content->independent != loop->time)
        return HINT_NONE;
    return is_short && !content->divides ? HINT_UNROLL : HINT_VECTOR;
}

static bool varies_with(const Code *instance, const Mention *mention, int time)
{
    for (int level = 0; level < instance->action->depth; level++)
        if (mention_levels(mention) >> level & 1 && instance->times[level] >> time & 1)
            return true;
    return false;
}

/* A sum for each lane is loaded and stored only once for several terms. */
static int jam_for(Converter *converter, const Code *loop)
{
    const Code *lanes = loop->body.count == 1 ? loop->body.items[0] : NULL;
    const char *name = code_time_name(converter->arena, loop->time);
    char *end_of_first, *end_of_last;

    if (!converter->scan->has_free_lanes || !lanes || lanes->hint != HINT_VECTOR ||
        lanes->body.count != 1 || strcmp(loop->stride, "1_8") != 0 || strstr(lanes->first, name) ||
        strstr(lanes->last, name))
        return 0;
    const Code *sum = lanes->body.items[0];
    if (sum->kind != CODE_ACTION || sum->action->stmt->kind != STMT_ASSIGN ||
        sum->action->guards.count || sum->action->divides ||
        varies_with(sum, action_target(sum->action), loop->time))
        return 0;
    long trips = strtol(loop->last, &end_of_last, 10) - strtol(loop->first, &end_of_first, 10) + 1;
    bool is_constant = !strcmp(end_of_first, "_8") && !strcmp(end_of_last, "_8");
    return is_constant && trips <= 2L * JAMMED ? (int)trips : JAMMED;
}

static void convert_for(Converter *converter, __isl_keep isl_ast_node *node, CodeList *list,
                        Content *outer)
{
    Code *loop = add_code(converter, list, CODE_LOOP);
    isl_ast_expr *condition = isl_ast_node_for_get_cond(node);
    enum isl_ast_expr_op_type test = isl_ast_expr_op_get_type(condition);
    Content content = {.independent = -1};

    loop->time = time_of(convert_expr(converter, isl_ast_node_for_get_iterator(node)));
    loop->first = convert_expr(converter, isl_ast_node_for_get_init(node));
    loop->stride = convert_expr(converter, isl_ast_node_for_get_inc(node));
    loop->last = convert_expr(converter, isl_ast_expr_op_get_arg(condition, 1));
    if (test == isl_ast_expr_op_lt)
        loop->last = arena_printf(converter->arena, "(%s-1_8)", loop->last);
    converter->scheduler->failed |=
        (test != isl_ast_expr_op_lt && test != isl_ast_expr_op_le) ||
        time_of(convert_expr(converter, isl_ast_expr_op_get_arg(condition, 0))) != loop->time;
    isl_ast_expr_free(condition);
    convert_node(converter, isl_ast_node_for_get_body(node), &loop->body, &content);
    loop->hint = hint_for(converter->scan, loop, &content);
    loop->jammed = jam_for(converter, loop);
    outer->has_loops = true;
    outer->has_lanes |= loop->hint == HINT_VECTOR || loop->hint == HINT_UNROLL;
}

static void convert_node(Converter *converter, __isl_take isl_ast_node *node, CodeList *list,
                         Content *content)
{
    enum isl_ast_node_type type = isl_ast_node_get_type(node);

    if (type == isl_ast_node_user) {
        convert_user(converter, node, list, content);
    } else if (type == isl_ast_node_for) {
        convert_for(converter, node, list, content);
    } else if (type == isl_ast_node_if) {
        Code *code = add_code(converter, list, CODE_IF);
        code->condition = convert_condition(converter, isl_ast_node_if_get_cond(node));
        convert_node(converter, isl_ast_node_if_get_then_node(node), &code->body, content);
        if (isl_ast_node_if_has_else_node(node) == isl_bool_true)
            convert_node(converter, isl_ast_node_if_get_else_node(node), &code->otherwise, content);
    } else if (type == isl_ast_node_block) {
        isl_ast_node_list *children = isl_ast_node_block_get_children(node);
        for (int i = 0; i < isl_ast_node_list_size(children); i++)
            convert_node(converter, isl_ast_node_list_get_at(children, i), list, content);
        isl_ast_node_list_free(children);
    } else {
        converter->scheduler->failed = true;
    }
    isl_ast_node_free(node);
}

typedef VEC(int) NumberList;

static __isl_give isl_map *named_for(const Converter *converter, int number,
                                     __isl_take isl_map *map)
{
    return isl_map_set_tuple_name(isl_map_drop_unused_params(map), isl_dim_in,
                                  arena_printf(converter->arena, "P%d", number));
}

static __isl_give isl_schedule *leaf_for(const Converter *converter, int number)
{
    isl_map *instances = isl_map_from_domain(
        scan_instances(converter->scan, &converter->scan->pieces.items[number]));

    return isl_schedule_from_domain(
        isl_union_set_from_set(isl_map_domain(named_for(converter, number, instances))));
}

static const Linear *time_at(const Converter *converter, int number, int time)
{
    return &converter->scan->pieces.items[number].times[time];
}

static __isl_give isl_schedule *tree_for(Converter *converter, NumberList numbers, int time,
                                         int depth);

static __isl_give isl_schedule *band_for(Converter *converter, NumberList numbers, int time,
                                         int depth)
{
    isl_union_map *times = isl_union_map_empty_ctx(converter->scheduler->isl);

    VEC_EACH (number, numbers) {
        isl_map *map = scheduler_map(converter->scheduler, time_at(converter, *number, time), 1);
        times = isl_union_map_add_map(times, named_for(converter, *number, map));
        if (converter->scan->pieces.items[*number].independent == time)
            converter->independent[*number] = depth;
    }
    return isl_schedule_insert_partial_schedule(tree_for(converter, numbers, time + 1, depth + 1),
                                                isl_multi_union_pw_aff_from_union_map(times));
}

/* isl is several times faster on a tree than on times that include the constants. */
static __isl_give isl_schedule *tree_for(Converter *converter, NumberList numbers, int time,
                                         int depth)
{
    NumberList earliest = {0}, later = {0};
    int64_t least = INT64_MAX;

    if (time == MAX_TIME) {
        converter->scheduler->failed |= numbers.count != 1;
        return numbers.count ? leaf_for(converter, numbers.items[0]) : NULL;
    }
    VEC_EACH (number, numbers) {
        if (!linear_is_constant(time_at(converter, *number, time)))
            return band_for(converter, numbers, time, depth);
        least = MIN(least, time_at(converter, *number, time)->constant);
    }
    VEC_EACH (number, numbers) {
        NumberList *list =
            time_at(converter, *number, time)->constant == least ? &earliest : &later;
        VEC_PUSH(converter->arena, list, *number);
    }
    isl_schedule *first = tree_for(converter, earliest, time + 1, depth);
    return later.count ? isl_schedule_sequence(first, tree_for(converter, later, time, depth))
                       : first;
}

CodeList code_generate(const Step *scan)
{
    Scheduler *scheduler = scan->part->scheduler;
    Arena *arena = scheduler->arena;
    Converter converter = {scheduler, arena, scan, ARENA_ARRAY(arena, int, scan->pieces.count), 0};
    isl_set *context = isl_set_params(scheduler_set(scheduler, &scan->part->context));
    isl_ast_build *build = isl_ast_build_from_context(isl_set_drop_unused_params(context));
    isl_id_list *names = isl_id_list_alloc(scheduler->isl, MAX_TIME);
    NumberList numbers = {0};
    CodeList list = {0};

    for (int depth = 1; depth <= MAX_DEPTH + 1; depth++)
        names = isl_id_list_add(names,
                                isl_id_alloc(scheduler->isl, code_time_name(arena, depth), NULL));
    for (int number = 0; number < scan->pieces.count; number++)
        VEC_PUSH(arena, &numbers, number);
    build = isl_ast_build_set_iterators(build, names);
    isl_schedule *tree = tree_for(&converter, numbers, 0, 1);
    convert_node(&converter, isl_ast_build_node_from_schedule(build, tree), &list,
                 &(Content){.independent = -1});
    isl_ast_build_free(build);
    return list;
}

const char *code_time_name(Arena *arena, int time)
{
    return arena_printf(arena, TIME_PREFIX "%d", time);
}
