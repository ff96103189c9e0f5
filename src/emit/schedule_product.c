/* A product as Fortran: operands are packed block by block, and a routine of its own keeps each
 * tile of the result in registers. Short tiles repeat their last row or column, so they make no
 * operation that the user's loops would not. What no whole tile covers is left to plain loops. */
#include "emit/schedule.h"

#include <string.h>

/* Keeps the columns of a packed operand from sharing cache sets. */
enum { PADDING = 8 };
/* Columns that are read side by side while rows are packed. */
enum { STREAMS = 8 };

static const char *const starts[] = {"kapok_i0", "kapok_j0", "kapok_k0"};
static const char *const ends[] = {"kapok_i1", "kapok_j1", "kapok_k1"};
static const char *const offsets[] = {"kapok_i", "kapok_j", "kapok_k"};

/* Complex rows are kept as their real parts followed by their imaginary ones, which suits vectors.
 */
static int parts_of(const Type *type)
{
    return type->base == TYPE_COMPLEX ? 2 : 1;
}

static const Type *part_type(const Type *type)
{
    return type->base == TYPE_COMPLEX ? type_intrinsic(TYPE_REAL, type->kind) : type;
}

/* Where a value lies in a matrix of such rows. */
typedef struct Slot {
    const Type *type;
    const char *array, *row, *column;
} Slot;

static const char *slot_part(const Writer *writer, const Product *product, Slot slot, int part)
{
    const char *row =
        part ? arena_printf(writer->arena, "%s + %d", slot.row, product->tile[SIDE_ROW]) : slot.row;

    return arena_printf(writer->arena, "%s(%s, %s)", slot.array, row, slot.column);
}

static const char *slot_value(const Writer *writer, const Product *product, Slot slot)
{
    const char *first = slot_part(writer, product, slot, 0);

    return parts_of(slot.type) == 1
               ? first
               : arena_printf(writer->arena, "cmplx(%s, %s, %d)", first,
                              slot_part(writer, product, slot, 1), slot.type->kind);
}

static void slot_store(Writer *writer, const Product *product, Slot slot, const char *value)
{
    if (parts_of(slot.type) == 1) {
        lines_add(writer->lines, "%s = %s", slot_part(writer, product, slot, 0), value);
        return;
    }
    lines_add(writer->lines, "%s = real(%s)", slot_part(writer, product, slot, 0), value);
    lines_add(writer->lines, "%s = aimag(%s)", slot_part(writer, product, slot, 1), value);
}

static void slot_move(Writer *writer, const Product *product, Slot slot, const char *variable,
                      bool fills)
{
    if (fills)
        slot_store(writer, product, slot, variable);
    else
        lines_add(writer->lines, "%s = %s", variable, slot_value(writer, product, slot));
}

static Buffer buffer_of(Arena *arena, const Product *product, const Operand *pack)
{
    const Type *type = pack->expr->type;
    int64_t terms = product->blocks[SIDE_SUM].width.most,
            extent = product->blocks[pack->side].width.most;
    int64_t tile = product->tile[pack->side];
    Buffer buffer = {NULL, type, terms + PADDING, extent};

    if (pack->side == SIDE_ROW)
        buffer = (Buffer){NULL, part_type(type), tile * parts_of(type), terms * (extent / tile)};
    buffer.name = arena_printf(arena, "kapok_pack%d_%d_%d_%dx%d", pack->pack, (int)type->base,
                               type->kind, (int)buffer.rows, (int)buffer.columns);
    return buffer;
}

void product_add_buffers(Arena *arena, const Product *product, BufferList *buffers)
{
    if (product->gemm)
        return;
    VEC_EACH (pack, product->packs) {
        Buffer buffer = buffer_of(arena, product, pack);
        bool known = false;
        VEC_EACH (other, *buffers)
            known |= strcmp(other->name, buffer.name) == 0;
        if (!known)
            VEC_PUSH(arena, buffers, buffer);
    }
}

/* The routine for one tile */

static const char *register_name(Arena *arena, int accumulator, int row, int column)
{
    return arena_printf(arena, "kapok_r%d_%d_%d", accumulator, row, column);
}

static const char *in_registers(Writer *writer, const Expr *expr)
{
    const Product *product = writer->product;
    const Mention *mention = action_mention(writer->action, expr);

    VEC_EACH (operand, product->operands) {
        if (operand->expr != expr || operand->action != writer->action)
            continue;
        const char *name = arena_printf(writer->arena, "kapok_x%d", operand->pack);
        if (operand->side == SIDE_COLUMN)
            return arena_printf(writer->arena, "%s(kapok_k, %d)", name, writer->column);
        return slot_value(
            writer, product,
            (Slot){expr->type, name, arena_printf(writer->arena, "%d", writer->row), "kapok_k"});
    }
    VEC_EACH (accumulator, product->accumulators)
        if (mention &&
            mention_same_element(mention, action_mention(accumulator->action, accumulator->expr)))
            return register_name(writer->arena, accumulator->pack, writer->row, writer->column);
    if (!mention || !mention->datum)
        return NULL;
    return writer_variable(writer, scribe_type(&writer->scribe, expr->type),
                           arena_printf(writer->arena, "kapok_s%d", mention->datum->id), "");
}

static const char *declare_tile(Writer *writer, const Product *product, const Operand *accumulator)
{
    Arena *arena = writer->arena;
    int rows = product->tile[SIDE_ROW], columns = product->tile[SIDE_COLUMN];
    const Type *type = accumulator->expr->type;

    return writer_variable(writer, scribe_type(&writer->scribe, part_type(type)),
                           arena_printf(arena, "kapok_tile%d_%d_%d_%dx%d", accumulator->pack,
                                        (int)type->base, type->kind, rows, columns),
                           writer->product ? "0:kapok_height - 1, 0:*"
                                           : arena_printf(arena, "0:%d, 0:%d",
                                                          rows * parts_of(type) - 1, columns - 1));
}

static void move_registers(Writer *writer, const Operand *accumulator, bool loads)
{
    const Product *product = writer->product;
    const char *tile = declare_tile(writer, product, accumulator),
               *type = scribe_type(&writer->scribe, accumulator->expr->type);

    for (int column = 0; column < product->tile[SIDE_COLUMN]; column++)
        for (int row = 0; row < product->tile[SIDE_ROW]; row++) {
            const char *name = writer_variable(
                writer, type, register_name(writer->arena, accumulator->pack, row, column), "");
            Slot slot = {accumulator->expr->type, tile, arena_printf(writer->arena, "%d", row),
                         arena_printf(writer->arena, "%d", column)};
            slot_move(writer, product, slot, name, !loads);
        }
}

static void write_terms(Writer *writer)
{
    const Product *product = writer->product;

    lines_directive(writer->lines, "gcc$", "novector");
    lines_open(writer->lines, "do %s = 1, kapok_count", writer_integer(writer, "kapok_k"));
    for (writer->column = 0; writer->column < product->tile[SIDE_COLUMN]; writer->column++)
        for (writer->row = 0; writer->row < product->tile[SIDE_ROW]; writer->row++)
            ACTION_EACH (action, writer->nest, product->actions) {
                const char *value = writer_expr(writer, action, NULL, action->stmt->value);
                lines_add(writer->lines, "%s = %s",
                          writer_expr(writer, action, NULL, action->stmt->target), value);
            }
    lines_close(writer->lines, "end do");
}

/* The compiler must not know the strides between columns. It then makes vectors of each column by
 * itself, which is the one arrangement that fits in the registers. */
static const char *write_tile_routine(const Writer *caller, const Product *product)
{
    Arena *arena = caller->arena;
    const char *name =
        arena_printf(arena, "%s_tile%d", caller->scribe.generator->name, ++*caller->serial);
    Writer writer;

    writer_begin(&writer, caller->scribe.generator, caller);
    writer.product = product;
    writer.substitute = in_registers;
    const char *dummies = "kapok_count, kapok_stride, kapok_height";
    lines_add(writer.declarations, "integer(8) :: %s", dummies);
    VEC_EACH (pack, product->packs) {
        Buffer buffer = buffer_of(arena, product, pack);
        dummies =
            comma_joined(arena, dummies,
                         writer_variable(&writer, scribe_type(&writer.scribe, buffer.type),
                                         arena_printf(arena, "kapok_x%d", pack->pack),
                                         pack->side == SIDE_ROW
                                             ? arena_printf(arena, "0:%d, *", (int)buffer.rows - 1)
                                             : "kapok_stride, 0:*"));
    }
    VEC_EACH (accumulator, product->accumulators) {
        dummies = comma_joined(arena, dummies, declare_tile(&writer, product, accumulator));
        move_registers(&writer, accumulator, true);
    }
    write_terms(&writer);
    VEC_EACH (accumulator, product->accumulators)
        move_registers(&writer, accumulator, false);
    writer_end(&writer, name, dummies);
    return name;
}

/* The loops round it */

static const char *block_end(Writer *writer, const Product *product, Side side, bool high)
{
    return writer_window(writer, product->blocks[side].window, high);
}

static const char **indices_at(const Writer *writer, const Product *product, const char *row,
                               const char *column, const char *term)
{
    const char **indices = ARENA_ARRAY(writer->arena, const char *, MAX_DEPTH);

    memcpy(indices, product->outer, sizeof product->outer);
    indices[product->levels[SIDE_ROW]] = row;
    indices[product->levels[SIDE_COLUMN]] = column;
    indices[product->levels[SIDE_SUM]] = term;
    return indices;
}

static void open_tiles(Writer *writer, const Product *product, Side side)
{
    const char *last = block_end(writer, product, side, true);

    writer_integer(writer, offsets[side]);
    lines_open(writer->lines, "do %s = %s, %s, %d", writer_integer(writer, starts[side]),
               block_end(writer, product, side, false), last, product->tile[side]);
    lines_add(writer->lines, "%s = min(%s + %d, %s)", writer_integer(writer, ends[side]),
              starts[side], product->tile[side] - 1, last);
}

/* Sets the range of terms for which the whole tile is within the bounds. They are convex, so each
 * need only hold at the corner that is worst for it. */
static void write_term_range(Writer *writer, const Product *product, const LinearList *bounds,
                             Range within)
{
    Arena *arena = writer->arena;
    const char *first = writer_integer(writer, starts[SIDE_SUM]),
               *last = writer_integer(writer, ends[SIDE_SUM]);

    lines_add(writer->lines, "%s = %s", first, within.first);
    lines_add(writer->lines, "%s = %s", last, within.last);
    VEC_EACH (bound, *bounds) {
        const char *corner[SIDE_SUM];
        for (int side = 0; side < SIDE_SUM; side++)
            corner[side] = bound->index[product->levels[side]] > 0 ? starts[side] : ends[side];
        int64_t sign = bound->index[product->levels[SIDE_SUM]];
        Linear rest = linear_substitute(*bound, product->levels[SIDE_SUM], linear_constant(0));
        const char *text = linear_text(
            arena, &rest, indices_at(writer, product, corner[SIDE_ROW], corner[SIDE_COLUMN], NULL));
        if (sign > 0)
            lines_add(writer->lines, "%s = max(%s, -(%s))", first, first, text);
        else if (sign < 0)
            lines_add(writer->lines, "%s = min(%s, %s)", last, last, text);
        else
            lines_add(writer->lines, "if (%s < 0) %s = %s - 1", text, last, first);
    }
}

/* The packed element of a term, at that offset in the current tile. */
static Slot packed_slot(Writer *writer, const Product *product, const Operand *pack,
                        const char *offset, const char *term)
{
    Arena *arena = writer->arena;
    const char *name = buffer_of(arena, product, pack).name;
    const char *place =
        arena_printf(arena, "%s - %s + 1", term, block_end(writer, product, SIDE_SUM, false));
    const char *before = arena_printf(arena, "%s - %s", starts[pack->side],
                                      block_end(writer, product, pack->side, false));

    if (pack->side == SIDE_COLUMN)
        return (Slot){part_type(pack->expr->type), name, place,
                      arena_printf(arena, "%s + %s + 1", before, offset)};
    return (Slot){pack->expr->type, name, arena_printf(arena, "%s + 1", offset),
                  arena_printf(arena, "(%s)/%d*%d + %s", before, product->tile[SIDE_ROW],
                               product->blocks[SIDE_SUM].width.most, place)};
}

static const char *index_in_tile(Arena *arena, Side side, bool is_short)
{
    return is_short
               ? arena_printf(arena, "min(%s + %s, %s)", starts[side], offsets[side], ends[side])
               : arena_printf(arena, "(%s + %s)", starts[side], offsets[side]);
}

static void open_offsets(Writer *writer, const Product *product, Side side)
{
    if (side == SIDE_ROW)
        lines_directive(writer->lines, "gcc$",
                        arena_printf(writer->arena, "unroll %d", product->tile[side]));
    lines_open(writer->lines, "do %s = 0, %d", offsets[side], product->tile[side] - 1);
}

static void pack_tile(Writer *writer, const Product *product, Side side, bool is_short)
{
    const char *index = index_in_tile(writer->arena, side, is_short),
               *term = writer_integer(writer, offsets[SIDE_SUM]);

    if (side == SIDE_COLUMN)
        open_offsets(writer, product, side);
    lines_directive(writer->lines, "gcc$", side == SIDE_COLUMN ? "vector" : "novector");
    lines_open(writer->lines, "do %s = %s, %s", term, starts[SIDE_SUM], ends[SIDE_SUM]);
    if (side == SIDE_ROW)
        open_offsets(writer, product, side);
    VEC_EACH (pack, product->packs)
        if (pack->side == side)
            slot_store(writer, product, packed_slot(writer, product, pack, offsets[side], term),
                       writer_expr(writer, pack->action,
                                   indices_at(writer, product, index, index, term), pack->expr));
    lines_close(writer->lines, "end do");
    lines_close(writer->lines, "end do");
}

static void open_if_rows_are_full(Writer *writer, const Product *product)
{
    lines_open(writer->lines, "if (%s - %s == %d) then", ends[SIDE_ROW], starts[SIDE_ROW],
               product->tile[SIDE_ROW] - 1);
}

static bool reads_along_terms(const Product *product, Side side)
{
    int sum = product->levels[SIDE_SUM],
        other = product->levels[side == SIDE_ROW ? SIDE_COLUMN : SIDE_ROW];

    VEC_EACH (pack, product->packs)
        VEC_EACH (mention, pack->action->mentions)
            if (mention->datum && mention->datum->rank && !(mention_levels(mention) >> other & 1) &&
                mention->subscripts[0].index[sum])
                return true;
    return false;
}

static void pack_terms(Writer *writer, const Product *product, Side side, Range terms)
{
    open_tiles(writer, product, side);
    write_term_range(writer, product, &product->used[side], terms);
    if (side == SIDE_ROW) {
        open_if_rows_are_full(writer, product);
        pack_tile(writer, product, side, false);
        lines_divide(writer->lines, "else");
    }
    pack_tile(writer, product, side, true);
    if (side == SIDE_ROW)
        lines_close(writer->lines, "end if");
    lines_close(writer->lines, "end do");
}

/* An operand whose terms lie in different columns is read a few columns at a time. */
static void pack_side(Writer *writer, const Product *product, Side side)
{
    Range terms = {block_end(writer, product, SIDE_SUM, false),
                   block_end(writer, product, SIDE_SUM, true)};

    if (reads_along_terms(product, side) || side == SIDE_COLUMN) {
        pack_terms(writer, product, side, terms);
        return;
    }
    const char *first = writer_integer(writer, "kapok_e0");
    lines_open(writer->lines, "do %s = %s, %s, %d", first, terms.first, terms.last, STREAMS);
    pack_terms(writer, product, side,
               (Range){first, arena_printf(writer->arena, "min(%s + %d, %s)", first, STREAMS - 1,
                                           terms.last)});
    lines_close(writer->lines, "end do");
}

/* Repeated rows and columns hold equal values, so they may be stored back like the others. */
static void move_tile(Writer *writer, const Product *product, bool loads, bool is_short)
{
    Arena *arena = writer->arena;
    const char **indices = indices_at(writer, product, index_in_tile(arena, SIDE_ROW, is_short),
                                      index_in_tile(arena, SIDE_COLUMN, true), NULL);

    open_offsets(writer, product, SIDE_COLUMN);
    open_offsets(writer, product, SIDE_ROW);
    VEC_EACH (accumulator, product->accumulators) {
        Slot copy = {accumulator->expr->type, declare_tile(writer, product, accumulator), "kapok_i",
                     "kapok_j"};
        const char *element = writer_expr(writer, accumulator->action, indices, accumulator->expr);
        slot_move(writer, product, copy, element, loads);
    }
    lines_close(writer->lines, "end do");
    lines_close(writer->lines, "end do");
}

static void move_any_tile(Writer *writer, const Product *product, bool loads, bool is_rare)
{
    if (is_rare) {
        move_tile(writer, product, loads, true);
        return;
    }
    open_if_rows_are_full(writer, product);
    move_tile(writer, product, loads, false);
    lines_divide(writer->lines, "else");
    move_tile(writer, product, loads, true);
    lines_close(writer->lines, "end if");
}

/* The distance between the columns of a tile, if it can be worked on where it lies; else NULL. */
static const char *height_in_place(Writer *writer, const Product *product)
{
    const Mention *target = action_target(product->accumulators.items[0].action);
    const Holder *holder = &writer->holders[target->datum->id];
    int row = product->levels[SIDE_ROW], column = product->levels[SIDE_COLUMN];
    int rank = holder->name ? holder->rank : target->datum->rank;

    if (product->accumulators.count > 1 || parts_of(target->datum->type) > 1 || rank < 2 ||
        (holder->name && target->datum->rank))
        return NULL;
    for (int d = 0; d < rank; d++) {
        Linear subscript = holder->name ? linear_index(holder->placement->expansions.items[d].level)
                                        : target->subscripts[d];
        if (subscript.index[row] != (d == 0) || subscript.index[column] != (d == 1))
            return NULL;
    }
    return arena_printf(writer->arena, "size(%s, 1, 8)", writer_datum(writer, target->datum));
}

static void call_tile_routine(Writer *writer, const Product *product)
{
    Arena *arena = writer->arena;
    const char *name = write_tile_routine(writer, product),
               *height = height_in_place(writer, product);
    const char *call = arena_printf(
                   arena, "call %s(kapok_k1 - kapok_k0 + 1, (kapok_stride), (kapok_height)", name),
               *tiles = "";
    const Operand *first = product->accumulators.items;

    VEC_EACH (pack, product->packs)
        call =
            comma_joined(arena, call,
                         slot_part(writer, product,
                                   packed_slot(writer, product, pack, "0", starts[SIDE_SUM]), 0));
    VEC_EACH (accumulator, product->accumulators)
        tiles = comma_joined(arena, tiles, declare_tile(writer, product, accumulator));
    if (height) {
        lines_open(writer->lines,
                   "if (kapok_i1 - kapok_i0 == %d .and. kapok_j1 - kapok_j0 == %d) then",
                   product->tile[SIDE_ROW] - 1, product->tile[SIDE_COLUMN] - 1);
        lines_add(writer->lines, "kapok_height = %s", height);
        lines_add(
            writer->lines, "%s, %s)", call,
            writer_expr(writer, first->action,
                        indices_at(writer, product, starts[SIDE_ROW], starts[SIDE_COLUMN], NULL),
                        first->expr));
        lines_divide(writer->lines, "else");
    }
    move_any_tile(writer, product, true, height);
    lines_add(writer->lines, "kapok_height = %d",
              product->tile[SIDE_ROW] * parts_of(first->expr->type));
    lines_add(writer->lines, "%s, %s)", call, tiles);
    move_any_tile(writer, product, false, height);
    if (height)
        lines_close(writer->lines, "end if");
}

/* Runs the plain loops for the current tile and those terms, in the block's own windows. */
static void write_edge(Writer *writer, const Step *step, const char *first, const char *last)
{
    const char *values[SIDE_COUNT][2] = {{starts[SIDE_ROW], ends[SIDE_ROW]},
                                         {starts[SIDE_COLUMN], ends[SIDE_COLUMN]},
                                         {first, last}};
    Lines *restore = lines_new(writer->arena);

    lines_open(writer->lines, "if (%s <= %s) then", first, last);
    for (int side = 0; side < SIDE_COUNT; side++)
        for (int high = 0; high < 2; high++) {
            const char *end = block_end(writer, step->product, side, high);
            const char *saved =
                writer_integer(writer, arena_printf(writer->arena, "%s_saved", end));
            lines_add(writer->lines, "%s = %s", saved, end);
            lines_add(writer->lines, "%s = %s", end, values[side][high]);
            lines_add(restore, "%s = %s", end, saved);
        }
    write_code(writer, &step->children.items[PRODUCT_EDGE]->code);
    lines_append(writer->lines, restore);
    lines_close(writer->lines, "end if");
}

/* Each element takes the terms before the range, those in it, and those after it, in turn. */
static void write_tile(Writer *writer, const Step *step)
{
    const Product *product = step->product;
    const char *low = block_end(writer, product, SIDE_SUM, false),
               *high = block_end(writer, product, SIDE_SUM, true);

    write_term_range(writer, product, &product->domain, (Range){low, high});
    lines_open(writer->lines, "if (kapok_k0 > kapok_k1) then");
    lines_add(writer->lines, "kapok_k0 = %s + 1", high);
    lines_add(writer->lines, "kapok_k1 = %s", high);
    lines_close(writer->lines, "end if");
    lines_open(writer->lines, "do %s = 1, 2", writer_integer(writer, "kapok_turn"));
    lines_add(writer->lines, "%s = merge(%s, kapok_k1 + 1, kapok_turn == 1)",
              writer_integer(writer, "kapok_e0"), low);
    lines_add(writer->lines, "%s = merge(kapok_k0 - 1, %s, kapok_turn == 1)",
              writer_integer(writer, "kapok_e1"), high);
    write_edge(writer, step, "kapok_e0", "kapok_e1");
    lines_open(writer->lines, "if (kapok_turn == 1 .and. kapok_k0 <= kapok_k1) then");
    call_tile_routine(writer, product);
    lines_close(writer->lines, "end if");
    lines_close(writer->lines, "end do");
}

static void write_packed_block(Writer *writer, const Step *step)
{
    const Product *product = step->product;

    lines_add(writer->lines, "%s = %d",
              writer_variable(writer, "integer(8), volatile", "kapok_stride", ""),
              product->blocks[SIDE_SUM].width.most + PADDING);
    writer_variable(writer, "integer(8), volatile", "kapok_height", "");
    pack_side(writer, product, SIDE_COLUMN);
    open_strips(writer, &product->blocks[SIDE_ROW]);
    pack_side(writer, product, SIDE_ROW);
    open_tiles(writer, product, SIDE_COLUMN);
    open_tiles(writer, product, SIDE_ROW);
    write_tile(writer, step);
    for (int loop = 0; loop < 3; loop++)
        lines_close(writer->lines, "end do");
}

/* The BLAS are called through a pointer, as the runtime is, and with integers of kind 4. */
void write_gemm(Writer *writer, const Product *product)
{
    Arena *arena = writer->arena;
    const Gemm *gemm = product->gemm;
    const Action *action = product->accumulators.items[0].action;
    const char *corner[SIDE_COUNT], *sizes[SIDE_COUNT], *matrices[SIDE_COUNT], *condition = "";
    int kind = action->stmt->target->type->kind;

    for (int side = 0; side < SIDE_COUNT; side++) {
        corner[side] = arena_printf(arena, "(%s)", gemm->ranges[side].first);
        sizes[side] =
            arena_printf(arena, "int(%s - %s + 1, 4)", gemm->ranges[side].last, corner[side]);
        condition =
            arena_printf(arena, "%s%s%s > 0", condition, side ? " .and. " : "", sizes[side]);
    }
    const char **indices =
        indices_at(writer, product, corner[SIDE_ROW], corner[SIDE_COLUMN], corner[SIDE_SUM]);
    const char *factor = arena_printf(arena, "%s1.0_%d", gemm->subtracts ? "-" : "", kind);
    VEC_EACH (bound, product->domain)
        condition =
            arena_printf(arena, "%s .and. %s >= 0", condition, linear_text(arena, bound, indices));
    VEC_EACH (expr, gemm->factors)
        factor =
            arena_printf(arena, "%s*(%s)", factor, writer_expr(writer, action, indices, *expr));
    for (int side = 0; side < SIDE_COUNT; side++)
        matrices[side] =
            arena_printf(arena, "%s, size(%s, 1, 4)",
                         writer_expr(writer, action, indices, gemm->matrices[side]->expr),
                         writer_datum(writer, gemm->matrices[side]->datum));
    lines_open(writer->lines, "if (%s) then", condition);
    lines_add(writer->lines, "%s => %s",
              writer_variable(writer, "procedure(), pointer", "kapok_gemm", ""),
              writer_variable(writer, "external", kind == 4 ? "sgemm" : "dgemm", ""));
    lines_add(writer->lines, "call kapok_gemm('%c', '%c', %s, %s, %s, %s, %s, %s, 1.0_%d, %s)",
              "NT"[gemm->transposed[SIDE_ROW]], "NT"[gemm->transposed[SIDE_COLUMN]],
              sizes[SIDE_ROW], sizes[SIDE_COLUMN], sizes[SIDE_SUM], factor, matrices[SIDE_ROW],
              matrices[SIDE_COLUMN], kind, matrices[SIDE_SUM]);
    lines_close(writer->lines, "end if");
}

void write_product(Writer *writer, const Step *step)
{
    const Product *product = step->product;

    open_strips(writer, &product->blocks[SIDE_COLUMN]);
    open_strips(writer, &product->blocks[SIDE_SUM]);
    write_test(writer, product->pays, step->test);
    lines_open(writer->lines, "if (kapok_packs) then");
    write_packed_block(writer, step);
    lines_divide(writer->lines, "else");
    write_code(writer, &step->children.items[PRODUCT_PLAIN]->code);
    lines_close(writer->lines, "end if");
    lines_close(writer->lines, "end do");
    lines_close(writer->lines, "end do");
}
