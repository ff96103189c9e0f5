/* A copy of a nest with IF constructs in place of CYCLE and forward jumps. */
#include "schedule/nest.h"

#include "arrays/make.h"

typedef struct Rewriter {
    int budget; /* of statements; negative after a failure */
    bool changed;
} Rewriter;

/* The jump that ends the only branch of an IF, or NULL. */
static const Stmt *closing_jump(const Stmt *stmt)
{
    const Stmt *last = stmt->otherwise ? NULL : stmt->body;

    while (last && last->next)
        last = last->next;
    return last && (last->kind == STMT_GOTO || last->kind == STMT_CYCLE) ? last : NULL;
}

/* Finds the later sibling, up to `stop`, at which the jump lands. NULL is the end of the block. */
static bool find_landing(const Stmt *stmt, const Stmt *jump, const Stmt *stop, const Stmt **landing)
{
    for (*landing = stmt->next; *landing; *landing = (*landing)->next) {
        if (jump->kind == STMT_GOTO && (*landing)->label == jump->jumps.items[0])
            return true;
        if (*landing == stop)
            return false;
    }
    return jump->kind == STMT_CYCLE && jump->construct == stmt->parent;
}

static void rewrite_block(Rewriter *rewriter, Sequence *sequence, const Stmt *first,
                          const Stmt *stop);

/* Returns the statement to go on with. */
static const Stmt *rewrite_if(Rewriter *rewriter, Sequence *sequence, const Stmt *stmt,
                              const Stmt *stop)
{
    const Stmt *jump = closing_jump(stmt), *landing = stmt->next;
    Sequence taken = sequence_open(sequence, STMT_IF, stmt->value);
    Sequence other = sequence_otherwise(&taken);

    if (jump && !find_landing(stmt, jump, stop, &landing))
        rewriter->budget = -1;
    rewriter->changed |= jump != NULL;
    rewrite_block(rewriter, &taken, stmt->body, jump);
    rewrite_block(rewriter, &other, jump ? stmt->next : stmt->otherwise, jump ? landing : NULL);
    return landing;
}

static void rewrite_block(Rewriter *rewriter, Sequence *sequence, const Stmt *first,
                          const Stmt *stop)
{
    for (const Stmt *stmt = first, *next; stmt != stop && --rewriter->budget >= 0; stmt = next) {
        next = stmt->next;
        sequence->origin = stmt;
        if (stmt->kind == STMT_ASSIGN || (stmt->kind == STMT_CALL && !stmt->jumps.count)) {
            sequence_add(sequence, stmt->kind, stmt->target, stmt->value);
        } else if (stmt->kind == STMT_IF) {
            next = rewrite_if(rewriter, sequence, stmt, stop);
        } else if (stmt->kind == STMT_DO) {
            Sequence body = sequence_open(sequence, STMT_DO, stmt->value);
            rewrite_block(rewriter, &body, stmt->body, NULL);
        } else if (stmt->kind != STMT_CONTINUE && stmt->kind != STMT_END &&
                   stmt->kind != STMT_FORMAT) {
            rewriter->budget = -1;
        }
    }
}

const Stmt *nest_rewrite(Arena *arena, const Unit *unit, const Stmt *first, const Stmt *last)
{
    Rewriter rewriter = {MOST_STATEMENTS, first != last};
    const Maker *maker = &(Maker){arena, unit};
    Stmt *loop = NULL;
    Sequence sequence = {maker, first, first->parent, &loop};

    if (first != last)
        sequence = sequence_loop(&sequence, make_local(maker, "once", make_index_type()),
                                 make_index(maker, 1), make_index(maker, 1));
    rewrite_block(&rewriter, &sequence, first, last->next);
    if (rewriter.budget < 0 || !loop)
        return NULL;
    loop->next = last->next;
    loop->last_index = last->last_index;
    return rewriter.changed ? loop : first;
}
