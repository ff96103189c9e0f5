#include "team/team.h"

Floating kapok_floating_state(void)
{
    Floating state = {.flags = fetestexcept(FE_ALL_EXCEPT)};

    fegetmode(&state.mode);
    return state;
}

Floating kapok_floating_adopt(const Floating *caller)
{
    Floating own = kapok_floating_state();

    if (own.flags & ~caller->flags)
        feclearexcept(own.flags & ~caller->flags);
    fesetmode(&caller->mode);
    return own;
}

int kapok_floating_restore(const Floating *own)
{
    int flags = fetestexcept(FE_ALL_EXCEPT);

    fesetmode(&own->mode);
    return flags;
}
