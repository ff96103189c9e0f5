/* What AUBOS and ALBOS call on failure. They are apart from their callers so that the linker
 * takes them only if nothing else, not even a shared library, defines them. */
#include "fortran.h"
#include "store.h"

FORTRAN_ENTRY void usbos_(const char *name, In number, In length, int32_t *index, int32_t *room,
                          size_t name_length)
{
    (void)name, (void)number, (void)length, (void)index, (void)room, (void)name_length;
}

FORTRAN_ENTRY void altell_(const char *message, In code, const char *action, size_t message_length,
                           size_t action_length)
{
    KapokName verb = kapok_text_name((KapokText){action, action_length});
    if (verb == kapok_name("STOP") || verb == kapok_name("END"))
        kapok_store_fatal("%.*s (code %d)", (int)message_length, message, *code);
    kapok_store_say("%.*s (code %d)", (int)message_length, message, *code);
}
