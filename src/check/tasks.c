/* Races between a task and what its thread goes on to do or to start. */
#include "check/openmp.h"

static const Leaf leaves_that_wait = LEAF_TASKGROUP | LEAF_TASKLOOP | LEAVES_OF_TEAM;

/* The task, explicit or not, that runs a region's statements. */
static const Region *running_task(const Region *region)
{
    const Region *task = region_find(region, LEAVES_OF_TASK | LEAVES_OF_TEAM, NULL);

    return task ? task : region_team(region);
}

static bool is_deferred(const Region *task)
{
    return !task->condition || !value_is(task->condition, 0);
}

static bool is_wait_of(const Event *event, const Region *task)
{
    return (event->kind == EVENT_TASKWAIT || event->kind == EVENT_UNSEEN) &&
           running_task(event->region) == task;
}

static bool starts_child_of(const Event *event, const Region *task)
{
    return event->kind == EVENT_REGION && event->region->leaf == LEAF_TASK &&
           running_task(event->region->parent) == task;
}

/* Whether its parent, which is a task too, may wait for it before ending. */
static bool is_awaited(const Span *span, const Region *task)
{
    const Region *parent = running_task(task->parent);
    const Trace *trace = span->trace;

    for (const Event *event = trace->events.items + span->from->epoch;
         event < trace->events.items + trace->events.count; event++)
        if (is_wait_of(event, parent) ||
            (starts_child_of(event, parent) && !is_deferred(event->region)))
            return true;
    return !is_deferred(task) || construct_clause(parent->construct, "final");
}

/* The later item is of the next iteration of `carrier`, if that is given. */
static bool may_conflict(Values *values, const Dependence *earlier, const Dependence *later,
                         const Loop *carrier)
{
    if (!earlier->object || !later->object)
        return true;
    if (earlier->object != later->object || (!earlier->writes && !later->writes))
        return false;
    for (int d = 0; d < MIN(earlier->subscripts.count, later->subscripts.count); d++) {
        const Value *subscript = later->subscripts.items[d];
        if (carrier && !value_is_affine(subscript, carrier->depth - 1))
            continue;
        if (carrier)
            subscript =
                value_substitute(values, subscript, carrier->index,
                                 value_offset(values, value_of_atom(values, carrier->index), 1));
        const Value *distance = value_subtract(values, subscript, earlier->subscripts.items[d]);
        if (!distance->count && distance->constant)
            return false;
    }
    return true;
}

/* A task that cannot begin before the first one has ended, and the lap that starts it. */
typedef struct Follower {
    const Region *task;
    int lap;
} Follower;
typedef VEC(Follower) FollowerList;

static bool must_follow(const Span *span, FollowerList followers, Follower next)
{
    VEC_EACH (follower, followers)
        VEC_EACH (earlier, follower->task->dependences)
            VEC_EACH (later, next.task->dependences) {
                /* In a loop that is not at a known iteration, subscripts tell nothing. */
                bool comparable =
                    context_depth(follower->task->context) == context_depth(next.task->context) &&
                    context_depth(context_common(follower->task->context, next.task->context)) ==
                        context_depth(next.task->context) &&
                    (!span->carrier || span->carrier == next.task->context->loop);
                Dependence whole = {later->object, .writes = later->writes};
                if (may_conflict(span->trace->values, earlier, comparable ? later : &whole,
                                 next.lap > follower->lap ? span->carrier : NULL))
                    return true;
            }
    return false;
}

/* Whether a TASKWAIT or a chain of dependences may end the task before the later access. */
static bool ends_in_time(const Span *span, const Region *task)
{
    const Region *parent = running_task(task->parent);
    FollowerList followers = {0};

    VEC_PUSH(span->trace->arena, &followers, ((Follower){task, 0}));
    for (int lap = 0; lap < 2; lap++)
        VEC_EACH (event, span->trace->events) {
            if (!span_holds(span, event, lap))
                continue;
            if (is_wait_of(event, parent))
                return true;
            Follower next = {event->region, lap};
            if (!starts_child_of(event, parent) || !must_follow(span, followers, next))
                continue;
            if (!is_deferred(next.task) || region_contains(next.task, span->to->region))
                return true;
            VEC_PUSH(span->trace->arena, &followers, next);
        }
    return !is_deferred(task) ||
           (parent->construct && construct_clause(parent->construct, "final"));
}

/* Whether the first access can still be to come when the second is made. */
static bool is_outstanding(const Span *span, const Region *common)
{
    const Region *task = NULL;
    bool escapes = false;

    for (const Region *region = span->from->region; region != common; region = region->parent) {
        if (region->leaf & leaves_that_wait) {
            task = NULL;
            escapes = false;
        } else if (region->leaf == LEAF_TASK) {
            escapes |= task && !is_awaited(span, task);
            task = region;
        }
    }
    return task && (escapes || !ends_in_time(span, task));
}

/* The innermost region that one and the same run of holds both. */
static const Region *common_region(const Span *span)
{
    const Region *region = span->from->region;

    while (!region_contains(region, span->to->region) ||
           (span->carrier && region->parent &&
            context_is_within(region->context, span->carrier->context)))
        region = region->parent;
    return region;
}

/* Returns whether the two may run at the same time. */
static bool try_span(const Span *span, const Region *team, Race *race)
{
    const Trace *trace = span->trace;
    const Region *common = common_region(span), *owner = span->from->object->owner;
    const Context *context = context_common(span->from->context, span->to->context);
    Meeting meeting = {trace, span->from, span->to, context_depth(context), .settled = context};

    if (region_team(common) != team || (owner && !region_contains(owner, common)) ||
        !is_outstanding(span, common) || span_has_barrier(span, team) ||
        accesses_exclude(trace, span->from, span->to, common) ||
        access_is_ordered_by_hand(trace, span->from, team))
        return false;
    if (span->carrier) {
        meeting = meeting_across(trace, span->carrier, span->from, span->to);
        const Value *index = value_of_atom(trace->values, span->carrier->index);
        VEC_PUSH(trace->arena, &meeting.all,
                 ((Tie){value_offset(trace->values, index, 1), TIE_EQUAL, index}));
    }
    race_consider(race, &meeting);
    return true;
}

static bool try_pair(const Trace *trace, const Region *team, const Access *first,
                     const Access *second, Race *race)
{
    const Context *context = context_common(first->context, second->context);
    bool overlap =
        first->order < second->order && try_span(&(Span){trace, first, second, NULL}, team, race);

    for (const Loop *loop = context ? context->loop : NULL; loop; loop = loop->parent)
        if (loop->stmt && race_affords(race, trace))
            overlap |= try_span(&(Span){trace, first, second, loop}, team, race);
    return overlap;
}

/* Whether enough is known of what it touches within its task for any proof. */
static bool is_clear(const Trace *trace, const Access *access, const Region *task)
{
    return !task ||
           meeting_is_conceivable(&(Meeting){trace, access, access, context_depth(task->context),
                                             .settled = task->context});
}

/* A run is the accesses of a task between two events; what orders one of them orders all. */
static int end_of_run(AccessList accesses, int first)
{
    const Access *head = accesses.items[first];
    int end = first + 1;

    while (end < accesses.count && head->region->leaf == LEAF_TASK &&
           accesses.items[end]->epoch == head->epoch)
        end++;
    return end;
}

static void try_runs(const Trace *trace, const Region *team, AccessList firsts, AccessList seconds,
                     Race *race)
{
    VEC_EACH (first, firsts)
        VEC_EACH (second, seconds)
            if (((*first)->writes || (*second)->writes) &&
                (!race_affords(race, trace) || !try_pair(trace, team, *first, *second, race)))
                return;
}

void race_among_tasks(const Trace *trace, const Region *team, const Object *object, Race *race)
{
    AccessList all = {0}, in_tasks = {0};

    VEC_EACH (access, object->accesses) {
        const Region *task = region_find((*access)->region, LEAF_TASK, team);
        if (!(*access)->certain || !region_contains(team, (*access)->region) ||
            !is_clear(trace, *access, task))
            continue;
        VEC_PUSH(trace->arena, &all, *access);
        if (task)
            VEC_PUSH(trace->arena, &in_tasks, *access);
    }
    for (int i = 0, i_end; i < in_tasks.count; i = i_end) {
        i_end = end_of_run(in_tasks, i);
        for (int j = 0, j_end; j < all.count && !race_is_settled(race); j = j_end) {
            j_end = end_of_run(all, j);
            try_runs(trace, team, (AccessList){in_tasks.items + i, i_end - i, 0},
                     (AccessList){all.items + j, j_end - j, 0}, race);
        }
    }
}
