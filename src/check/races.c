/* Races among the threads of a team, the teams of a league, and the iterations of a loop. */
#include "check/openmp.h"

/* The budget is in looks at an event. */
enum { BUDGET = 2000000, COST_OF_MEETING = 200 };

static const Leaf leaves_of_one_thread = LEAF_SECTION | LEAF_SINGLE | LEAF_WORKSHARE;

Race race_new(void)
{
    return (Race){.budget = BUDGET};
}

bool race_is_settled(const Race *race)
{
    return race->certainty == MEET_PROVEN || race->budget <= 0;
}

bool race_affords(Race *race, const Trace *trace)
{
    race->budget -= trace->events.count;
    return !race_is_settled(race);
}

static bool stores_one_value(const Access *access)
{
    const Expr *value =
        access->writes && access->stmt->kind == STMT_ASSIGN ? access->stmt->value : NULL;
    int64_t constant;

    if (value && (value->kind == EXPR_CALL || value->kind == EXPR_INTRINSIC))
        return name_is(value->name, "omp_get_num_threads") ||
               name_is(value->name, "omp_get_max_threads");
    return value && (value->kind <= EXPR_COMPLEX || constant_integer(value, &constant));
}

/* Threads that all store one value, as in raising a flag, seldom do harm. */
void race_consider(Race *race, const Meeting *meeting)
{
    Certainty certainty = race_is_settled(race) ? MEET_UNPROVEN : meeting_certainty(meeting);

    race->budget -= COST_OF_MEETING;
    bool is_flag =
        certainty == MEET_LIKELY && meeting->first->object->leaf->type->base == TYPE_LOGICAL;
    if (certainty && (is_flag || meeting->first->stmt->source == meeting->second->stmt->source) &&
        (stores_one_value(meeting->first) || stores_one_value(meeting->second)))
        certainty--;
    if (certainty > race->certainty) {
        race->certainty = certainty;
        race->meeting = *meeting;
    }
}

/* The bounds of a shared-out loop are worked out before it begins. */
static bool reads_bounds(const Access *access)
{
    const Construct *construct = access->region->construct;

    return construct && access->stmt == construct->loop;
}

AccessList accesses_shared_in(const Trace *trace, const Object *object, const Region *region)
{
    AccessList accesses = {0};
    bool written = false;

    if (!object->written || region_contains(region, object->owner) || object->root->is_volatile ||
        object_is_threadprivate(object))
        return accesses;
    VEC_EACH (access, object->accesses)
        if ((*access)->certain && region_contains(region, (*access)->region) &&
            !reads_bounds(*access)) {
            VEC_PUSH(trace->arena, &accesses, *access);
            written |= (*access)->writes;
        }
    return written ? accesses : (AccessList){0};
}

/* The region that decides which member of the team makes the access; NULL if each does. */
static const Region *work_of(const Access *access, const Region *team)
{
    Leaf leaves = team->leaf == LEAF_TEAMS ? LEAF_DISTRIBUTE | LEAF_DO
                                           : LEAF_DO | LEAF_MASTER | leaves_of_one_thread;
    const Region *work = NULL;

    for (const Region *region = access->region; region != team; region = region->parent)
        work = region->leaf & LEAVES_OF_TEAM ? NULL : region->leaf & leaves ? region : work;
    return work;
}

static void tie_condition(Meeting *meeting, const Region *region)
{
    if (region->condition)
        VEC_PUSH(meeting->trace->arena, &meeting->all,
                 ((Tie){region->condition, TIE_EQUAL, value_constant(meeting->trace->values, 1)}));
}

static void show_work(Meeting *meeting, const Region *work)
{
    VEC_EACH (loop, work->loops) {
        VEC_PUSH(meeting->trace->arena, &meeting->shown, *loop);
        VEC_PUSH(meeting->trace->arena, &meeting->agreed, *loop);
    }
}

/* The number of an iteration, or of its chunk. */
static const Value *turn_in(Values *values, const Region *work, const Loop *loop)
{
    const Value *done = value_subtract(values, value_of_atom(values, loop->index), loop->low);

    return work->number && !work->number->count && work->number->constant > 1 &&
                   work->loops.count == 1
               ? value_quotient(values, done, work->number)
               : done;
}

static bool has_unknown_chunks(const Region *work)
{
    return work->number && (work->number->count || work->loops.count > 1);
}

/* What an iteration does up to the end of ORDERED precedes what later ones do from its start. */
static void tie_ordered(Meeting *meeting, const Region *work)
{
    const Loop *loop = work->loops.items[0];

    VEC_EACH (event, meeting->trace->events) {
        const Region *ordered = event->region;
        if (event->kind != EVENT_REGION || ordered->leaf != LEAF_ORDERED ||
            !region_contains(work, ordered))
            continue;
        if (meeting->first->order < ordered->end && meeting->second->order >= ordered->begin)
            meeting_tie(meeting, &meeting->all, loop, TIE_GREATER);
        if (meeting->second->order < ordered->end && meeting->first->order >= ordered->begin)
            meeting_tie(meeting, &meeting->all, loop, TIE_LESS);
    }
}

/* Returns false if it cannot be told that the two iterations may go to different threads. */
static bool tie_iterations(Meeting *meeting, const Region *one, const Region *other)
{
    Values *values = meeting->trace->values;

    if (!one->loops.count || one->loops.count != other->loops.count ||
        ((has_unknown_chunks(one) || has_unknown_chunks(other)) &&
         !meeting_is_at_fixed_place(meeting)))
        return false;
    if (one == other && construct_clause(one->construct, "ordered"))
        tie_ordered(meeting, one);
    for (int i = 0; i < one->loops.count; i++) {
        if (one == other && !one->number)
            meeting_tie(meeting, &meeting->any, one->loops.items[i], TIE_UNEQUAL);
        else
            VEC_PUSH(meeting->trace->arena, &meeting->any,
                     ((Tie){turn_in(values, one, one->loops.items[i]), TIE_UNEQUAL,
                            turn_in(values, other, other->loops.items[i])}));
    }
    return true;
}

/* A loop without SCHEDULE is static under gfortran; ORDER may make any other repeat itself. */
static bool is_static_loop(const Region *work)
{
    const Expr *kind = work ? construct_argument(work->construct, "schedule") : NULL;

    return work && work->leaf & (LEAF_DO | LEAF_DISTRIBUTE) &&
           (!kind || work->leaf == LEAF_DISTRIBUTE || construct_clause(work->construct, "order") ||
            (kind->kind == EXPR_NAME && name_is(kind->name, "static")));
}

static void tie_master(Meeting *meeting, const Region *work, bool is_first)
{
    const Value *thread = value_of_atom(meeting->trace->values, meeting->team->index);

    if (work && work->leaf == LEAF_MASTER)
        VEC_PUSH(
            meeting->trace->arena, &meeting->all,
            ((Tie){is_first ? thread : work->number, TIE_EQUAL, is_first ? work->number : thread}));
}

/* The master runs the first iteration of a static loop, and that begins any ORDERED sequence. */
static bool tie_master_to_loop(Meeting *meeting, const Region *loop, bool loop_is_first)
{
    const Loop *outermost = loop->loops.items[0];
    const Value *index = value_of_atom(meeting->trace->values, outermost->index);
    Tie later = loop_is_first ? (Tie){index, TIE_GREATER, outermost->low}
                              : (Tie){outermost->low, TIE_LESS, index};

    if (loop->loops.count == 1)
        VEC_PUSH(meeting->trace->arena, &meeting->all, later);
    return loop_is_first || !region_find(meeting->second->region, LEAF_ORDERED, loop);
}

/* Returns false if one thread makes both accesses. */
static bool tie_work(Meeting *meeting, const Span *span, const Region *one, const Region *other)
{
    bool same_run = one == other && !span->carrier;

    for (int side = 0; side < 2; side++) {
        const Region *work = side ? other : one;
        if (!work || (side && work == one) || work->leaf == LEAF_MASTER)
            continue;
        if (work->leaf & LEAVES_OF_LOOP && !work->loops.count)
            return false;
        show_work(meeting, work);
        if (context_is_within(work->context, meeting->settled))
            meeting->settled = work->context;
    }
    tie_master(meeting, one, true);
    tie_master(meeting, other, false);
    if (one && other && (one->leaf | other->leaf) == LEAF_MASTER)
        return !one->number->count && !other->number->count;
    if (one && other && (one->leaf | other->leaf) == (LEAF_MASTER | LEAF_DO) &&
        (is_static_loop(one) || is_static_loop(other)))
        return tie_master_to_loop(meeting, is_static_loop(one) ? one : other, is_static_loop(one));
    if (one && same_run && one->leaf & leaves_of_one_thread)
        return false;
    if (one && other && (same_run || (is_static_loop(one) && is_static_loop(other))))
        return tie_iterations(meeting, one, other);
    return true;
}

/* Of a loop with a barrier, only the last pass overlaps what follows, and the first what leads. */
static void tie_ends(Meeting *meeting, const Region *team, int depth)
{
    Values *values = meeting->trace->values;

    for (int side = 0; side < 2; side++)
        for (const Loop *loop = (side ? meeting->second : meeting->first)->context->loop;
             loop->depth > depth; loop = loop->parent) {
            const Value *index = value_of_atom(values, loop->index);
            if (loop->high && loop->stmt && loop_has_barrier(meeting->trace, loop, team))
                VEC_PUSH(meeting->trace->arena, &meeting->all,
                         ((Tie){side ? loop->low : index, TIE_EQUAL, side ? index : loop->high}));
        }
}

/* `common` is the innermost loop that is at the same iteration for both. */
static void try_span(const Span *span, const Region *team, const Loop *common, Race *race)
{
    const Trace *trace = span->trace;
    const Loop *threads = team->loops.items[0];
    Meeting meeting = {trace,           span->from,
                       span->to,        threads->depth - 1,
                       .team = threads, .settled = threads->context};

    if (span->carrier) {
        const Value *index = value_of_atom(trace->values, span->carrier->index);
        VEC_PUSH(trace->arena, &meeting.all,
                 ((Tie){value_offset(trace->values, index, 1), TIE_EQUAL, index}));
        VEC_PUSH(trace->arena, &meeting.shown, (Loop *)span->carrier);
    }
    for (const Loop *loop = common; loop != threads; loop = loop->parent)
        meeting_tie(&meeting, &meeting.all, loop, TIE_EQUAL);
    if (!tie_work(&meeting, span, work_of(span->from, team), work_of(span->to, team)) ||
        span_has_barrier(span, team))
        return;
    meeting_tie(&meeting, &meeting.all, threads, TIE_UNEQUAL);
    VEC_PUSH(trace->arena, &meeting.shown, (Loop *)threads);
    tie_condition(&meeting, team);
    tie_ends(&meeting, team, span->carrier ? span->carrier->depth : common->depth);
    race_consider(race, &meeting);
}

/* The innermost loop round both that each thread runs through, and that lies outside any work. */
static const Loop *common_loop(const Trace *trace, const Access *first, const Access *second,
                               const Region *team)
{
    const Region *one = work_of(first, team), *other = work_of(second, team);
    const Loop *loop = context_common(one ? one->context : first->context,
                                      other ? other->context : second->context)
                           ->loop;

    /* Where no barrier or construct holds them together, threads drift apart. */
    while (!one && !other && loop != team->loops.items[0] && !loop_has_barrier(trace, loop, team))
        loop = loop->parent;
    return loop;
}

static void try_pair(const Trace *trace, const Region *team, const Access *first,
                     const Access *second, Race *race)
{
    const Loop *common = common_loop(trace, first, second, team);

    try_span(&(Span){trace, first, second, NULL}, team, common, race);
    for (const Loop *loop = common; loop != team->loops.items[0]; loop = loop->parent) {
        try_span(&(Span){trace, first, second, loop}, team, loop->parent, race);
        if (first != second)
            try_span(&(Span){trace, second, first, loop}, team, loop->parent, race);
    }
}

static bool may_race(const Trace *trace, const Access *first, const Access *second,
                     const Region *region)
{
    return (first->writes || second->writes) && !accesses_exclude(trace, first, second, region) &&
           !access_is_ordered_by_hand(trace, first, region);
}

/* A routine that is not known may make threads wait for each other round a loop with NOWAIT. */
static bool may_be_pipelined(const Trace *trace, const Access *access, const Region *work)
{
    bool called = false;

    if (!work || work->leaf != LEAF_DO || !construct_clause(work->construct, "nowait") ||
        !access->subscripts.count)
        return false;
    for (const Event *event = trace->events.items; event->region != work; event++)
        if (event->region == work->parent)
            called = event->kind == EVENT_UNSEEN || (called && event->kind != EVENT_BARRIER);
    return called;
}

static void try_pairs(const Trace *trace, const Region *team, AccessList accesses, bool two_writes,
                      Race *race)
{
    for (int j = 0; j < accesses.count && !race_is_settled(race); j++) {
        const Access *second = accesses.items[j];
        const Region *work = work_of(second, team);
        const Region *master = work && work->leaf == LEAF_MASTER ? work : NULL;
        if ((master && accesses.items[0]->order >= master->begin) ||
            may_be_pipelined(trace, second, work))
            continue;
        for (int i = 0; i <= j && !race_is_settled(race); i++) {
            const Access *first = accesses.items[i];
            if (first->writes + second->writes == 1 + two_writes &&
                (!master || first->order < master->begin) && race_affords(race, trace) &&
                may_race(trace, first, second, team))
                try_pair(trace, team, first, second, race);
        }
    }
}

/* A pair with a read makes the better example. */
void race_among_threads(const Trace *trace, const Region *team, AccessList accesses, Race *race)
{
    try_pairs(trace, team, accesses, false, race);
    try_pairs(trace, team, accesses, true, race);
}

void race_among_iterations(const Trace *trace, const Region *work, AccessList accesses, Race *race)
{
    for (int j = 0; work->loops.count && j < accesses.count; j++)
        for (int i = 0; i <= j && !race_is_settled(race); i++) {
            Meeting meeting = {trace,
                               accesses.items[i],
                               accesses.items[j],
                               work->loops.items[0]->depth - 1,
                               .settled = work->context,
                               .arguments_vary = work->leaf != LEAF_TASKLOOP};
            show_work(&meeting, work);
            tie_condition(&meeting, work);
            /* An argument may be each thread's own work space. */
            bool may_be_own = meeting.arguments_vary && !meeting.first->object->root->is_static &&
                              meeting_is_at_fixed_place(&meeting);
            if (!may_be_own && race_affords(race, trace) &&
                may_race(trace, meeting.first, meeting.second, work) &&
                !may_be_pipelined(trace, meeting.second, work) &&
                tie_iterations(&meeting, work, work))
                race_consider(race, &meeting);
        }
}

void race_among_lanes(const Trace *trace, const Region *simd, const Object *object, Race *race)
{
    const Loop *loop = simd->loops.count ? simd->loops.items[simd->loops.count - 1] : NULL;

    if (!loop || (simd->number && simd->number->count))
        return;
    VEC_EACH (access, object->accesses)
        if (region_contains(simd, (*access)->region) &&
            (region_find((*access)->region, LEAF_ORDERED | LEAF_ATOMIC, simd) ||
             access_is_ordered_by_hand(trace, *access, simd)))
            return;
    Meeting pattern = meeting_across(trace, loop, NULL, NULL);
    const Value *index = value_of_atom(trace->values, loop->index);
    if (simd->number)
        VEC_PUSH(trace->arena, &pattern.all,
                 ((Tie){value_add(trace->values, index, simd->number), TIE_GREATER, index}));
    tie_condition(&pattern, simd);
    race->certainty = meeting_against_vector_order(trace, object, &pattern, &race->meeting);
}
