/* The rules for programs that use BOS banks, and those of them that judge one call at a time. */
#include "check/bank.h"
#include "kapok/bank.h"

static const Rule rules[] = {
    {"bos-work-index-local", "The index of a work bank is not in COMMON"},
    {"bos-work-index-argument", "The index of a work bank is an argument"},
    {"bos-work-not-dropped", "A routine can return without dropping its work bank"},
    {"bos-work-index-unset", "The index of a work bank is never set to zero"},
    {"bos-work-index-changed", "The index of a work bank can change while the bank exists"},
    {"bos-work-unnamed", "A work bank that several routines use has no name"},
    {"bos-stale-index", "An index is used after a call that may move or drop its bank"},
    {"bos-no-format", "A bank is created but given no format"},
    {"bos-bad-format", "A bank format is not valid"},
    {"bos-bad-list", "A list or a list operation is not valid"},
    {"bos-without-aubos", "A bank is created without AUBOS"},
    {"bos-system-list", "The S list is used"},
    {0},
};

static KapokText text_of(const Expr *literal)
{
    return (KapokText){literal->text, (size_t)literal->value};
}

static void check_format(Checker *checker, const BankCall *call)
{
    const Expr *format = bank_literal(bank_argument(call->expr, 'F'));

    if (format && !kapok_bank_format_valid(text_of(format)))
        check_report(checker, "bos-bad-format", SEVERITY_ERROR, stmt_position(call->stmt),
                     "BKFMT ignores '%s': a format is B08, B16, B32, or items such as 2I,(F,A)",
                     format->text);
}

static void check_letter(Checker *checker, const BankCall *call, char letter)
{
    if (letter == 'S')
        check_report(checker, "bos-system-list", SEVERITY_NOTE, stmt_position(call->stmt),
                     "the S list is reserved for the system; use T for temporary banks");
}

static void check_operation(Checker *checker, const BankCall *call)
{
    const Expr *operation = bank_literal(bank_argument(call->expr, 'O'));

    if (operation && kapok_bank_list_operation_valid(text_of(operation)))
        check_letter(checker, call, operation->text[0]);
    else if (operation)
        check_report(checker, "bos-bad-list", SEVERITY_ERROR, stmt_position(call->stmt),
                     "BLIST stops the program: '%s' is not C, E, R, S or T followed by =, + or -",
                     operation->text);
}

static void check_list(Checker *checker, const BankCall *call)
{
    const Expr *list = bank_literal(bank_argument(call->expr, 'L'));

    if (!list || (list->value == 1 && strchr("0 ", list->text[0])))
        return;
    if (list->value == 1 && kapok_bank_list_letter_valid(list->text[0])) {
        check_letter(checker, call, list->text[0]);
        return;
    }
    const char *rest = list->text + (list->value - list->value % (int64_t)sizeof(KapokName));
    if (rest[strspn(rest, " ")])
        check_report(checker, "bos-bad-list", SEVERITY_WARNING, stmt_position(call->stmt),
                     "'%s' is ignored: a list is one of C, E, R, S, T and 0, or names of four "
                     "characters each",
                     rest);
}

/* The names that have formats; 0 is among them if a name is not a constant. */
static GHashTable *formatted_names(const BankUse *use)
{
    GHashTable *names = g_hash_table_new(NULL, NULL);

    VEC_EACH (call, use->calls)
        if (bank_argument(call->expr, 'F'))
            g_hash_table_add(names, GINT_TO_POINTER(bank_name(bank_argument(call->expr, 'N'))));
    return names;
}

static void check_creation(Checker *checker, const BankCall *call, GHashTable *formatted)
{
    const Expr *name = bank_literal(bank_argument(call->expr, 'N'));
    bool defines_aubos = name_is(call->unit->name, "aubos") || name_is(call->unit->name, "albos");

    if (name && !g_hash_table_contains(formatted, NULL) &&
        !g_hash_table_contains(formatted, GINT_TO_POINTER(bank_name(name))))
        check_report(checker, "bos-no-format", SEVERITY_WARNING, stmt_position(call->stmt),
                     "no BKFMT in these files gives bank '%.4s' a format", name->text);
    if (name_is(call->routine->name, "nbank") && !defines_aubos)
        check_report(checker, "bos-without-aubos", SEVERITY_NOTE, stmt_position(call->stmt),
                     "NBANK fails where AUBOS would compact the store and succeed");
}

static void check_banks(Checker *checker)
{
    BankUse use = bank_use_of(checker);

    if (!use.calls.count)
        return;
    g_autoptr(GHashTable) formatted = formatted_names(&use);
    VEC_EACH (call, use.calls) {
        check_format(checker, call);
        check_operation(checker, call);
        check_list(checker, call);
        if (call->routine->effects & BANK_CREATES)
            check_creation(checker, call, formatted);
    }
    bank_check_work_banks(&use);
    bank_check_stale_indices(&use);
}

const RuleFamily bank_rules = {rules, check_banks, NULL};
