/* What keeps two accesses from happening at the same time. */
#include "check/openmp.h"

const Region *region_team(const Region *region)
{
    while (region->parent && !(region->leaf & LEAVES_OF_TEAM))
        region = region->parent;
    return region;
}

bool span_holds(const Span *span, const Event *event, int lap)
{
    int number = (int)(event - span->trace->events.items);
    bool after = number >= span->from->epoch, before = number < span->to->epoch;

    if (!span->carrier)
        return !lap && after && before;
    return (lap ? before : after) && context_is_within(event->context, span->carrier->context);
}

/* No barrier can stand inside another construct, and a league has none. */
static bool is_barrier(const Event *event, const Region *team)
{
    const Region *inner = region_find(event->region, ~(LEAF_TASKGROUP | LEAF_SCOPE), team);

    return (event->kind == EVENT_BARRIER || event->kind == EVENT_UNSEEN) && !inner &&
           team->leaf != LEAF_TEAMS && region_contains(team, event->region);
}

bool span_has_barrier(const Span *span, const Region *team)
{
    VEC_EACH (event, span->trace->events)
        if (is_barrier(event, team) && (span_holds(span, event, 0) || span_holds(span, event, 1)))
            return true;
    return false;
}

bool loop_has_barrier(const Trace *trace, const Loop *loop, const Region *team)
{
    VEC_EACH (event, trace->events)
        if (is_barrier(event, team) && context_is_within(event->context, loop->context))
            return true;
    return false;
}

bool access_is_ordered_by_hand(const Trace *trace, const Access *access, const Region *region)
{
    const Region *work = region_find(access->region, LEAF_DO | LEAF_SIMD, region->parent);

    VEC_EACH (event, trace->events)
        if ((event->kind == EVENT_POLL && region_contains(region, event->region)) ||
            (event->kind == EVENT_DOACROSS && work && region_contains(work, event->region)))
            return true;
    return false;
}

typedef struct Locks {
    int count;
    const Object *last;
} Locks;

/* A lock that only some paths give up is taken to be held. */
static Locks locks_held(const Trace *trace, const Access *access, const Region *region)
{
    Locks locks = {0};

    for (const Event *event = trace->events.items; event < trace->events.items + access->epoch;
         event++) {
        if (event->kind < EVENT_LOCK || !region_contains(region, event->region))
            continue;
        if (event->kind == EVENT_LOCK)
            locks = (Locks){locks.count + 1, locks.count ? NULL : event->lock};
        else if (locks.count && context_is_within(access->context, event->context))
            locks.count--;
    }
    return locks;
}

static bool may_share_lock(const Trace *trace, Locks one, Locks other)
{
    return one.count && other.count &&
           (!one.last || !other.last || one.last == other.last || one.last->owner ||
            other.last->owner || objects_may_overlap(trace, one.last, other.last));
}

static Name critical_name(const Region *critical)
{
    const Expr *name = construct_argument(critical->construct, "critical");

    return name ? name->name : NULL;
}

static bool share_critical(const Access *first, const Access *second, const Region *region)
{
    for (const Region *one = first->region; one != region; one = one->parent)
        for (const Region *other = second->region; one->leaf == LEAF_CRITICAL && other != region;
             other = other->parent)
            if (other->leaf == LEAF_CRITICAL && critical_name(one) == critical_name(other))
                return true;
    return false;
}

/* The library combines the copies of one team's construct in turn. */
static bool is_combining(const Access *access)
{
    const Directive *directive = access->stmt->directive;

    return directive && !g_str_has_prefix(directive->name, "simd") &&
           !g_str_has_prefix(directive->name, "parallel");
}

static bool both_are_in(const Access *first, const Access *second, Leaf leaf, const Region *region)
{
    return region_find(first->region, leaf, region) && region_find(second->region, leaf, region);
}

/* Only ATOMIC reaches from one team of a league to another. */
bool accesses_exclude(const Trace *trace, const Access *first, const Access *second,
                      const Region *region)
{
    if ((is_combining(first) && is_combining(second)) ||
        both_are_in(first, second, LEAF_ATOMIC, region))
        return true;
    return region->leaf != LEAF_TEAMS && (both_are_in(first, second, LEAF_ORDERED, region) ||
                                          share_critical(first, second, region) ||
                                          may_share_lock(trace, locks_held(trace, first, region),
                                                         locks_held(trace, second, region)));
}
