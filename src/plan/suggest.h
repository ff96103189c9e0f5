/* The directives that would answer everything that keeps a loop serial. */
#ifndef KAPOK_PLAN_SUGGEST_H
#define KAPOK_PLAN_SUGGEST_H

#include "analysis/facts.h"
#include "plan/plan.h"

/* If the suggestion has directives, `supposed` is set to what the loop's advice would then be. */
Suggestion suggest_directives(Analysis *analysis, Arena *arena, const LoopPlan *plan,
                              FactOptions options, Advice *supposed);

#endif
